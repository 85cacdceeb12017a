"""Random actions that pass validation."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from orgos_env.core.action import Action
from orgos_env.core.draw import Draw
from orgos_env.core.sampling.given import draw_given
from orgos_env.core.sampling.values import draw_members, samplers

_ATTEMPTS = 100


def sample_action(action_type: type[Action], draw: Draw, options: Mapping[str, Sequence[Any]]) -> Action:
    """Fill each required argument, and about half of the others, from `options` or from the schema.

    The options of a list are its items, or whole lists. Those of a member go by a name such as `lines.quantity`. An
    action whose own validators refuse what its schema allows can give values that pass as `Field(examples=...)`.
    """
    for _ in range(_ATTEMPTS):
        if exact := action_type.exact_schema:
            arguments = draw_given(exact.parameters, draw, options)
        else:
            arguments = draw_members(samplers(action_type), draw, options)
        try:
            return action_type.model_validate(arguments)
        except ValidationError as error:
            problem = error
    raise ValueError(
        f"No random {action_type.operation} is valid. Give its arguments values with Field(examples=...)."
    ) from problem
