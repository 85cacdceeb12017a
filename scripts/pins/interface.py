"""The released interface: names, signatures, enumerated values and the command line.

It is read from the live objects, so re-exports, aliases and inherited members count as they do for a caller.
Only names that the user docs or the examples show are pinned. Whatever was pinned must still be there,
and anything may be added.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import pkgutil
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import gymnasium
import typer
from pydantic import BaseModel

from scripts.pins.signatures import refused_calls, signature_text
from tool_envs import cli

ROOT = Path(__file__).parents[2]
PATH = ROOT / "tests" / "pins" / "interface.json"
PUBLIC_MODULES = (
    "orgos_env",
    "orgos_env.audit",
    "orgos_env.core",
    "orgos_env.domains",
    "orgos_env.engine",
    "orgos_env.enterprise",
    "orgos_env.trial_audit",
    "orgos_env.workload",
    "tool_envs",
    "tool_envs.adapters.inspect_task",
    "tool_envs.cli",
    "tool_envs.data",
    "tool_envs.evaluation",
    "tool_envs.models",
    "tool_envs.training",
    "tool_envs.training.curriculum",
)
RETURNED = (
    "tool_envs.records.EpisodeRecord",
    "tool_envs.records.RunSummary",
    "tool_envs.records.Summary",
)
"""Classes that public functions return, whose fields the docs teach."""

_CODE = re.compile(r"```.*?```|`[^`]+`", re.DOTALL)

Interface = dict[str, dict[str, Any]]


def read() -> Interface:
    return json.loads(PATH.read_text()) if PATH.exists() else {"names": {}, "commands": {}}


def write(interface: Interface) -> None:
    PATH.write_text(json.dumps(interface, indent=0) + "\n")


def snapshot() -> Interface:
    seen: set[type] = set()
    paths = [
        path for module in PUBLIC_MODULES for path in _paths(module, importlib.import_module(module), seen)
    ]
    paths += [path for name in RETURNED for path in _paths(name, pkgutil.resolve_name(name), seen)]
    names = [*read()["names"], *documented(paths, ROOT)]
    return {"names": {path: _describe(path) for path in names}, "commands": _commands()}


def documented(paths: Iterable[str], root: Path) -> list[str]:
    """The paths whose every part stands as code in the user docs or the examples."""
    pages = [page for page in [root / "README.md", *root.glob("docs/*.md")] if page.name != "architecture.md"]
    programs = [*root.glob("examples/**/*.py"), *root.glob("train/*.py")]
    code = [match for page in pages for match in _CODE.findall(page.read_text(encoding="utf-8"))]
    code += [example.read_text(encoding="utf-8") for example in programs]
    words = set(re.findall(r"\w+", " ".join([*code, *RETURNED])))
    return [path for path in paths if words.issuperset(path.split("."))]


def breaks(pinned: Interface) -> list[str]:
    """How a program written against the pinned interface could fail."""
    problems = []
    for path, was in pinned["names"].items():
        try:
            now = _describe(path)
        except (ImportError, AttributeError):
            problems.append(f"{path} is gone.")
            continue
        if was.startswith("("):
            calls = refused_calls(was, now) if now.startswith("(") else ["cannot be called as it was"]
            problems += [f"{path} {problem}." for problem in calls]
        elif lost := set(was.split("|")) - {"", *now.split("|")}:
            problems.append(f"{path} has lost {', '.join(sorted(lost))}.")
    commands = _commands()
    for name, was in pinned["commands"].items():
        if name not in commands:
            problems.append(f"{name} is gone.")
        elif was not in (commands[name], "required"):
            problems.append(f"{name} has changed from {was} to {commands[name]}.")
    known = {" ".join(name.split()[:2]) for name in pinned["commands"]}
    for name, now in commands.items():
        if now == "required" and name not in pinned["commands"] and " ".join(name.split()[:2]) in known:
            problems.append(f"{name} is new, and required.")
    return problems


def _is_ours(thing: object) -> bool:
    return getattr(thing, "__module__", "").startswith(("orgos_env", "tool_envs"))


def _fields(owner: object) -> list[str]:
    if isinstance(owner, type) and issubclass(owner, BaseModel):
        return list(owner.model_fields)
    return [field.name for field in dataclasses.fields(owner)] if dataclasses.is_dataclass(owner) else []


def _exports(module: ModuleType) -> list[str]:
    """Its `__all__`, or else the classes and functions that it defines."""
    own = [name for name, each in vars(module).items() if getattr(each, "__module__", "") == module.__name__]
    return getattr(module, "__all__", [name for name in own if not name.startswith("_")])


def _paths(path: str, value: Any, seen: set[type]) -> Iterator[str]:
    yield path
    if inspect.ismodule(value):
        for name in _exports(value):
            yield from _paths(f"{path}.{name}", getattr(value, name), seen)
    elif inspect.isclass(value) and _is_ours(value) and value not in seen:
        # What it inherits from a class that is pinned already is not listed again.
        own = [base for base in value.__mro__ if _is_ours(base) and base not in seen]
        seen.add(value)
        names = {*_fields(value), *(name for base in own for name in vars(base))}
        yield from (f"{path}.{name}" for name in sorted(names) if not name.startswith(("_", "model_")))


def _describe(path: str) -> str:
    """A signature, or enumerated values with `|` between them, or nothing more than that it exists."""
    parent, _, name = path.rpartition(".")
    owner = pkgutil.resolve_name(parent) if parent else None
    if name in _fields(owner):
        return "|".join(getattr(owner, "choices", {}).get(name, ()))
    value = getattr(owner, name) if inspect.isclass(owner) else pkgutil.resolve_name(path)
    if isinstance(value, enum.Enum):
        return repr(value.value)
    if inspect.isclass(value) and issubclass(value, BaseModel):
        fields = value.model_fields.items()
        return f"(*, {', '.join(key if field.is_required() else f'{key}=...' for key, field in fields)})".replace(
            "*, )", ")"
        )
    is_built = inspect.isclass(value) and not inspect.isclass(owner) and not issubclass(value, enum.Enum)
    if is_built and (issubclass(value, tuple) or _is_ours(value.__init__) or dataclasses.is_dataclass(value)):
        return signature_text(value)
    return signature_text(value) if inspect.isroutine(value) and _is_ours(value) else ""


def _commands() -> dict[str, str]:
    """Each flag, each argument by its position, and each Gymnasium id."""
    root: Any = typer.main.get_command(cli._app)
    found = {f"gymnasium.make {name}": "" for name in gymnasium.registry if name.startswith("orgos_env/")}
    for name, command in {
        "orgos": root,
        **{f"orgos {key}": each for key, each in root.commands.items()},
    }.items():
        found[name], position = "", 0
        for option in command.params:
            flags = [flag for flag in (*option.opts, *option.secondary_opts) if flag.startswith("-")]
            position += not flags
            for flag in flags or [f"argument {position}"]:
                found[f"{name} {flag}"] = "required" if option.required else f"default {option.default!r}"
    return found
