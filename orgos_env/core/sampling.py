"""Random actions that pass validation."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args, get_origin

from orgos_env.core.action import Action
from orgos_env.core.draw import Draw

_FILLERS: Mapping[Any, Sequence[Any]] = {
    str: ("unknown",),
    int: (1, 2, 3),
    float: (1.0,),
    bool: (False, True),
    dict: ({},),
}


def sample_action(action_type: type[Action], draw: Draw, options: Mapping[str, Sequence[Any]]) -> Action:
    """Fill each required argument, and about half of the others, from `options` or from the schema."""
    arguments = {}
    for name, field in action_type.model_fields.items():
        pool = options.get(name) or action_type.choices.get(name)
        if field.is_required():
            kind = get_origin(field.annotation) or field.annotation
            arguments[name] = draw.choice(pool or _FILLERS.get(kind) or get_args(field.annotation))
        elif pool and (name in options or draw.chance(0.5)):
            arguments[name] = draw.choice(pool)
    return action_type.model_validate(arguments)
