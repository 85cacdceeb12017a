"""Random actions that pass validation."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from orgos_env.core.action import Action
from orgos_env.core.draw import Draw
from orgos_env.core.sampling.values import samplers

_ATTEMPTS = 100


def sample_action(action_type: type[Action], draw: Draw, options: Mapping[str, Sequence[Any]]) -> Action:
    """Fill each required argument, and about half of the others, from `options` or from the schema.

    The options of a list are its items, or whole lists. An action whose own validators refuse what its schema
    allows can give values that pass as `Field(examples=...)`.
    """
    for _ in range(_ATTEMPTS):
        arguments = {}
        for name, sampler in samplers(action_type).items():
            pool = sampler.allowed(options.get(name) or ()) or sampler.choices
            if sampler.required or (pool and (name in options or draw.chance(0.5))):
                arguments[name] = sampler.draw(draw, pool)
        try:
            return action_type.model_validate(arguments)
        except ValidationError as error:
            problem = error
    raise ValueError(
        f"No random {action_type.operation} is valid. Give its arguments values with Field(examples=...)."
    ) from problem
