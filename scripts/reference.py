"""The manual's reference tables, from `--help` and from docstrings."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import typer
from pydantic import BaseModel

from orgos_env import User, enterprise, from_functions
from orgos_env.audit import audit
from orgos_env.core import Bounds, Claims, Traps
from tool_envs import ToolEnv, cli, make_dataset, rollout_limits, suite
from tool_envs.data import demo_rows, pair_rows, sft_rows
from tool_envs.evaluation import HFPolicy, OpenAIPolicy, evaluate
from tool_envs.training.recipe.schema import Evaluation, Recipe, WarmStart

_SECTION = re.compile(r"^(?:Args|Attributes):\n((?: {4}.*\n?)+)", re.MULTILINE)
_ENTRY = re.compile(r"^ {4}(\w[\w, ]*): (.*(?:\n {8}.*)*)", re.MULTILINE)

_TRAINING = (suite, make_dataset, rollout_limits, ToolEnv.configure, demo_rows, pair_rows, sft_rows)
_EVALUATING = (evaluate, HFPolicy, OpenAIPolicy)
_AUTHORING = (from_functions, User.ask, User.confirm, User.decline, User.tell, audit)
_METHODS = {
    enterprise.Scene: "account namesake symptom ticket open_ticket issue employee staff age_in_time "
    "age_in_breach age_at_ease unique",
    enterprise.Case: "want want_some want_new want_note want_acknowledged want_new_issue goal permit "
    "permit_new permit_only near_miss",
    enterprise.Desk: "rows one vet unstopped",
}


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _first_paragraph(text: str | None) -> str:
    return " ".join((text or "").partition("\n\n")[0].split())


def _entries(thing: object) -> dict[str, str]:
    """What a docstring says of each argument or attribute. A subclass's may leave that to its parent's."""
    owners = thing.__mro__ if isinstance(thing, type) else [thing]
    sections = (found[1] for owner in owners if (found := _SECTION.search(inspect.getdoc(owner) or "")))
    return {name: " ".join(text.split()) for name, text in _ENTRY.findall(next(sections, ""))}


def _call(function: Callable[..., object]) -> str:
    """Its signature without annotations. A default is shown only if it is a plain value."""
    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        is_plain = parameter.default is parameter.empty or isinstance(
            parameter.default, str | float | int | None
        )
        if parameter.name != "self":
            default = parameter.default if is_plain else ...
            parameters.append(parameter.replace(annotation=parameter.empty, default=default))
    return f"{function.__name__}{inspect.Signature(parameters)}".replace("Ellipsis", "...")


def _described(thing: Any) -> str:
    opening = [
        f"### `{thing.__qualname__}`",
        _first_paragraph(inspect.getdoc(thing)),
    ]
    if inspect.signature(thing).parameters:
        opening.insert(1, f"`{_call(thing)}`")
    rows = [(f"`{name}`", text) for name, text in _entries(thing).items()]
    return "\n\n".join([*opening, _table(["Name", "Meaning"], rows)] if rows else opening)


def _default(value: object) -> str:
    if isinstance(value, bool):
        return "`true`" if value else ""
    return f"`{value}`" if isinstance(value, str | int | float) else ""


def _leaves(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
    for word, each in getattr(command, "commands", {}).items():
        yield from _leaves(f"{name} {word}", each)


def _option(option: Any) -> tuple[str, str, str]:
    names = [name if name.startswith("-") else name.upper() for name in option.opts + option.secondary_opts]
    default = "required" if option.required else _default(option.default)
    return ", ".join(f"`{name}`" for name in names), default, option.help


def commands() -> str:
    parts = []
    for name, command in _leaves("orgos", typer.main.get_command(cli._app)):
        parts += [f"### `{name}`", " ".join(command.help.split())]
        if shown := [option for option in command.params if not option.hidden]:
            parts.append(_table(["Option", "Default", "Meaning"], map(_option, shown)))
    return "\n\n".join(parts)


def _keys(section: type[BaseModel], prefix: str) -> list[tuple[str, str, str]]:
    meanings = _entries(section)
    return [
        (f"`{prefix}{key}`", _default(field.default), meanings[key])
        for key, field in section.model_fields.items()
    ]


def recipe_keys() -> str:
    rows = [*_keys(Recipe, ""), *_keys(WarmStart, "warm_start."), *_keys(Evaluation, "eval.")]
    return _table(["Key", "Default", "Meaning"], rows)


def functions() -> str:
    return "\n\n".join(map(_described, (*_TRAINING, *_EVALUATING, *_AUTHORING)))


def traps() -> str:
    return "\n\n".join(map(_described, (Traps, Claims, Bounds)))


def subclasses() -> str:
    classes = (enterprise.Workflow, enterprise.App, enterprise.Rule, enterprise.Difficulty)
    parts = list(map(_described, classes))
    for owner, names in _METHODS.items():
        methods = [getattr(owner, name) for name in names.split()]
        rows = [(f"`{_call(method)}`", _first_paragraph(inspect.getdoc(method))) for method in methods]
        parts += [f"### `{owner.__name__}`", _table(["Method", "Meaning"], rows)]
    return "\n\n".join(parts)
