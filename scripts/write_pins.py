"""Write the two files that pin what the project has promised: its public interface, and its episodes.

Lines may be added to the interface. A line that changes or goes is a break. A digest may change only along
with its simulator's revision, which this script checks.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from pydantic import BaseModel

from tests.support.conformance import CELLS, digest
from tool_envs import cli

PINS = Path(__file__).parents[1] / "tests" / "pins"
INTERFACE, EPISODES = PINS / "interface.txt", PINS / "episodes.json"

PUBLIC_MODULES = (
    "orgos_env",
    "orgos_env.audit",
    "orgos_env.core",
    "orgos_env.enterprise",
    "orgos_env.trial_audit",
    "orgos_env.workload",
    "tool_envs",
    "tool_envs.evaluation",
    "tool_envs.models",
    "tool_envs.training",
)


def is_ours(thing: object) -> bool:
    return getattr(thing, "__module__", "").startswith(("orgos_env", "tool_envs"))


def parameters(function: Any) -> str:
    """Names, kinds and defaults. Annotations print differently from one Python to the next."""
    bare = [p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()]
    return re.sub(r"<function .*? at 0x\w+>", "<function>", str(inspect.Signature(bare)))


def class_lines(name: str, cls: type) -> Iterator[str]:
    fields: list[str] = []
    if issubclass(cls, BaseModel):
        fields = list(cls.model_fields)
        for key, field in cls.model_fields.items():
            choices = getattr(cls, "choices", {}).get(key, ())
            yield f"{name}.{key}{'' if field.is_required() else '?'} {' '.join(choices)}".strip()
    elif issubclass(cls, enum.Enum):
        fields = list(cls.__members__)
        yield from (f"{name}.{member.name} = {member.value!r}" for member in cls)
    elif dataclasses.is_dataclass(cls) or issubclass(cls, tuple) or is_ours(cls.__init__):
        yield f"{name}{parameters(cls)}"
    members = {
        key: value for base in reversed(cls.__mro__) if is_ours(base) for key, value in vars(base).items()
    }
    for key, value in sorted(members.items()):
        if not key.startswith(("_", "model_")) and key not in fields:
            method = getattr(value, "__func__", value)
            yield f"{name}.{key}{parameters(method) if inspect.isfunction(method) else ''}"


def module_lines(name: str, module: Any, seen: set[int]) -> Iterator[str]:
    for key in module.__all__:
        value, path = getattr(module, key), f"{name}.{key}"
        yield path + (parameters(value) if inspect.isfunction(value) else "")
        if inspect.ismodule(value):
            yield from module_lines(path, value, seen)
        elif inspect.isclass(value) and is_ours(value) and id(value) not in seen:
            seen.add(id(value))
            inherited = set(class_lines(path, value.__base__)) if id(value.__base__) in seen else set()
            yield from (line for line in class_lines(path, value) if line not in inherited)


def command_lines() -> Iterator[str]:
    for name, command in typer.main.get_command(cli._app).commands.items():
        for option in command.params:
            default = "required" if option.required else f"default {option.default!r}"
            yield f"orgos {name} {' '.join(option.opts + option.secondary_opts)}: {default}"


def interface() -> str:
    seen: set[int] = set()
    lines = [
        line for name in PUBLIC_MODULES for line in module_lines(name, importlib.import_module(name), seen)
    ]
    return "\n".join([*lines, *command_lines(), ""])


def episodes() -> dict[str, Any]:
    """By simulator, its revision and a digest of one episode of each task and difficulty."""
    pinned: dict[str, Any] = {}
    for env, task, difficulty in CELLS:
        entry = pinned.setdefault(env.simulator.name, {"revision": env.simulator.revision, "digests": {}})
        entry["digests"][f"{task}/{difficulty}"] = digest((env, task, difficulty), seed=7)[:16]
    return pinned


def main() -> None:
    new = episodes()
    for name, old in (json.loads(EPISODES.read_text()) if EPISODES.exists() else {}).items():
        if (
            new[name]["revision"] == old["revision"]
            and not old["digests"].items() <= new[name]["digests"].items()
        ):
            sys.exit(f"The episodes of {name} have changed. Raise its revision first.")
    EPISODES.write_text(json.dumps(new, indent=2) + "\n")
    INTERFACE.write_text(interface())


if __name__ == "__main__":
    main()
