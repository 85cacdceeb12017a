"""From a file and its overrides to a recipe, or to one line that says what is wrong."""

import copy
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tool_envs.errors import UsageError
from tool_envs.records import read_text, validate
from tool_envs.records.files import expand
from tool_envs.tools.domains import is_set
from tool_envs.tools.lists import is_tool_list
from tool_envs.training.recipe.schema import Recipe
from tool_envs.training.recipe.text import bare_keys, parse_yaml

DEFAULT_RECIPE = Path(__file__).parents[1] / "default.yaml"
TOOL_LIST_RECIPE = DEFAULT_RECIPE.with_name("tool_list.yaml")

_OPTIONAL_SECTIONS = ("lora", "warm_start")
_TINY_CHAT = "hotel"  # OrgOS has no chat, and the tiny model has room for one domain.


def load_recipe(path: Path | str | None = None, overrides: Mapping[str, Any] | None = None) -> Recipe:
    """Read a recipe, or the default one. `overrides` replaces values by dotted keys, such as `grpo.max_steps`."""
    path = expand(path or DEFAULT_RECIPE)
    text = read_text(path)
    data = parse_yaml(text, str(path))
    if not isinstance(data, dict):
        raise UsageError(f"{path}: a recipe is a mapping of keys to values, such as `model: tiny`.")
    overridden = {key.partition(".")[0] for key in overrides or ()}
    for key in bare_keys(text):
        if key in _OPTIONAL_SECTIONS and key not in overridden:
            raise UsageError(f"{path}: {_ambiguous(key, ': ')}")
    if path == DEFAULT_RECIPE:
        overrides = dict(overrides or {})
        if overrides.get("chat"):
            overrides.setdefault("env", _TINY_CHAT)
        overrides = _unfit_defaults(data, overrides) | overrides
    for key, value in (overrides or {}).items():
        data = _override(data, key.split("."), value, key)
    return validate(Recipe, data, f"{path} with its overrides" if overrides else str(path))


def parse_setting(setting: str) -> tuple[str, Any]:
    """The key and the value of `--set KEY=VALUE`."""
    key, equals, value = map(str.strip, setting.partition("="))
    if not (key and equals):
        raise UsageError(f"--set takes KEY=VALUE, as in grpo.beta=0.02, not {setting!r}.")
    if key in _OPTIONAL_SECTIONS and not value:
        raise UsageError(f"--set {_ambiguous(key, '=')}")
    return key, parse_yaml(value, f"--set {key}")


def _ambiguous(key: str, sign: str) -> str:
    return (
        f"{key} has no value, which is ambiguous. "
        f"Write `{key}{sign}{{}}` to use it with its defaults, or `{key}{sign}null` to do without."
    )


def _unfit_defaults(default: dict[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The default recipe's task, its limit on calls and its size of evaluation do not carry over to other episodes."""
    changed = {
        key for key in ("env", "tasks", "curriculum") if overrides.get(key, default[key]) != default[key]
    }
    unfit = ["grpo.max_tool_calling_iterations"] if changed else []
    # An evaluation's episodes count for each task of each simulator, and a set has hundreds of those.
    names = _names(overrides.get("eval.env") or overrides.get("env"))
    many = any(is_set(name) or is_tool_list(name) for name in names)
    return dict.fromkeys([*unfit, "tasks"] if "env" in changed else unfit) | (
        {"eval.episodes": 1} if many else {}
    )


def _names(mix: object) -> list[str]:
    return [str(name) for name in mix] if isinstance(mix, list | dict) else [str(mix)]


def _override(data: Any, path: list[str], value: Any, key: str) -> Any:
    if not path:
        return copy.deepcopy(value)
    if not isinstance(data, dict | None):
        raise UsageError(f"Cannot set {key}: {path[0]} is not inside a mapping. Set the whole value instead.")
    data = data or {}
    return data | {path[0]: _override(data.get(path[0]), path[1:], value, key)}
