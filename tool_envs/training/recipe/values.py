"""The keys and the kinds of value in a recipe, and how two recipes differ."""

from collections.abc import Collection, Iterator
from os.path import expanduser
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic_core import PydanticCustomError

from orgos_env.core.result import echo, suggest

# Many guides still teach these, and the nearest valid key is not the right one.
REMOVED = {
    "max_prompt_length": "TRL removed it. Delete it: prompts are never cut. Fewer tools make them shorter.",
    "max_seq_length": "TRL removed it. Delete it: the limits are worked out from the tasks.",
    "evaluation_strategy": "transformers removed it. Use eval.every, or warm_start.stop_at_loss.",
    "warmup_ratio": "transformers removed it. Give the same share as warmup_steps.",
}


def check_keys(given: Collection[Any], valid: Collection[str]) -> None:
    """Raise a `ValueError` that names the first unknown key, and its fate or the nearest valid one."""
    for key in map(str, given):
        if key not in valid:
            advice = REMOVED.get(key) or suggest(key, valid)
            # A library's options are too many to list.
            raise ValueError(f"unknown key {echo(key)}. {advice if len(advice) < 250 else ''}".strip())


def switch(value: Any) -> bool | None:
    """What a word such as `yes`, `y` or `off` comes to as one of TRL's switches. `None` if it is no such word."""
    try:
        return TypeAdapter(bool).validate_python(value)
    except ValidationError:
        return None


def _no_switch(value: Any) -> Any:
    if isinstance(value, bool):
        raise PydanticCustomError("switch", "It should be a number")
    return value


def _equal_shares(value: Any) -> Any:
    """A name, or a list of names, as a mix."""
    names = value if isinstance(value, list) else [value]
    return dict.fromkeys(names, 1) if all(isinstance(name, str) for name in names) else value


def _thinking_switches(options: dict[str, Any]) -> dict[str, Any]:
    """To a template the word `no` is true, so it would turn thinking on."""
    switches = {key: switch(value) for key, value in options.items() if key.endswith("thinking")}
    return options | {key: value for key, value in switches.items() if value is not None}


PositiveCount = Annotated[int, BeforeValidator(_no_switch), Field(gt=0)]
Weight = Annotated[float, Field(gt=0)]
Mix = Annotated[dict[str, Weight], BeforeValidator(_equal_shares), Field(min_length=1)]
Names = Annotated[
    list[str],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(min_length=1),
]
Share = Annotated[float, Field(ge=0, le=1)]
Location = Annotated[str, Field(min_length=1), AfterValidator(expanduser)]
Options = Annotated[dict[str, Any], BeforeValidator(lambda value: {} if value is None else value)]
TemplateOptions = Annotated[Options, AfterValidator(_thinking_switches)]


def changes(old: Any, new: Any, key: str = "") -> Iterator[str]:
    """Each dotted key that differs, with both its values."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from changes(old.get(name), new.get(name), f"{key}.{name}" if key else name)
    elif old != new and _meaning(old) != _meaning(new):
        was, now = ("unset" if value is None else value for value in (old, new))
        yield f"{key} was {was} and is now {now}"


def _meaning(value: Any) -> Any:
    """A quoted number is the same setting as the bare one, and `yes` the same as `true`."""
    try:
        return float(value)
    except (TypeError, ValueError):
        return value if switch(value) is None else switch(value)
