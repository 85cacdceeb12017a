"""The recipe: what a run does, read from YAML and checked before anything loads."""

import copy
import re
from collections.abc import Collection, Hashable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from orgos_env.core.result import echo, suggest
from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from tool_envs.errors import UsageError
from tool_envs.records import FORMAT, read_text

DEFAULT_RECIPE = Path(__file__).with_name("default.yaml")
TINY = "tiny"


def _no_switch(value: Any) -> Any:
    if isinstance(value, bool):
        raise PydanticCustomError("switch", "It should be a number")
    return value


_Count = Annotated[int, BeforeValidator(_no_switch), Field(gt=0)]
_Weight = Annotated[float, Field(gt=0)]
_Mix = Annotated[
    dict[str, _Weight],
    BeforeValidator(lambda value: {value: 1} if isinstance(value, str) else value),
    Field(min_length=1),
]
_Names = Annotated[
    list[str],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(min_length=1),
]
_Options = Annotated[dict[str, Any], BeforeValidator(lambda value: {} if value is None else value)]


def check_keys(given: Collection[Any], valid: Collection[str]) -> None:
    """Raise a `ValueError` that names the first unknown key and the nearest valid one."""
    for key in map(str, given):
        if key not in valid:
            advice = suggest(key, valid)
            # A library's options are too many to list.
            raise ValueError(f"unknown key {echo(key)}. {advice if len(advice) < 200 else ''}".strip())


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            check_keys(data, cls.model_fields)
        return data


class Stage(_Section):
    """A part of the curriculum. `share` is of the GRPO steps, and of the demonstrations."""

    share: _Weight = 1
    difficulty: _Mix


class WarmStart(_Section):
    """Imitation of the reference solution, before GRPO."""

    episodes: _Count = 200
    careless: Annotated[float, Field(ge=0, le=1)] = 0
    stop_at_loss: _Weight | None = None
    sft: _Options = Field(default_factory=dict)


class Evaluation(_Section):
    """The held-out evaluations. `episodes` counts per task."""

    episodes: _Count = 50
    trials: _Count = 1
    every: _Count | None = None
    difficulty: _Mix | None = None
    temperature: Annotated[float, Field(ge=0)] = 1
    batch_size: _Count = 16


class Recipe(_Section):
    """Everything that decides a run. `docs/training.md` describes each key."""

    format: Annotated[int, Field(ge=1, le=FORMAT)] = FORMAT
    env: _Mix = Field(default_factory=lambda: {"orgos": 1.0})
    tasks: _Names | None = None
    tools: Annotated[Literal["all", "tasks"] | _Names, Field(union_mode="left_to_right")] = "tasks"
    model: Annotated[str, Field(min_length=1)]
    backend: Literal["transformers", "unsloth"] = "transformers"
    load_in_4bit: bool = False
    lora: dict[str, Any] | None = None
    max_turn_tokens: _Count | None = None
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    dataset_size: _Count | None = None
    curriculum: Annotated[list[Stage], Field(min_length=1)] = Field(
        default_factory=lambda: [Stage(difficulty={DEFAULT_DIFFICULTY: 1})]
    )
    warm_start: WarmStart | None = None
    grpo: _Options = Field(default_factory=dict)
    eval: Evaluation = Field(default_factory=Evaluation)

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if self.lora is None and self.load_in_4bit:
            raise ValueError("4-bit weights cannot be trained. Add lora: {r: 16}, or drop load_in_4bit")
        if self.backend == "unsloth" and (self.lora is None or self.model == TINY):
            raise ValueError("the unsloth backend needs a pretrained model, and lora: {r: 16} or the like")
        return self

    @property
    def uses_vllm(self) -> bool:
        return str(self.grpo.get("use_vllm")).lower() in ("true", "yes", "on", "1")

    def to_yaml(self) -> str:
        """The recipe with every default spelled out."""
        return yaml.dump(self.model_dump(), Dumper=_Dumper, sort_keys=False)

    def changes_from(self, earlier: "Recipe") -> list[str]:
        """Each key that differs, with both its values."""
        return list(_changes(earlier.model_dump(), self.model_dump()))


def _changes(old: Any, new: Any, key: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _changes(old.get(name), new.get(name), f"{key}.{name}" if key else name)
    elif _number(old) != _number(new):
        was, now = ("unset" if value is None else value for value in (old, new))
        yield f"{key} was {was} and is now {now}"


def _number(value: Any) -> Any:
    """A quoted number is the same setting as the bare one."""
    try:
        return float(value)
    except (TypeError, ValueError):
        return value


class _Loader(yaml.SafeLoader):
    """Reads scalars as YAML 1.2 does: `5e-6` is a number, `no` is a word, and a key may not come twice."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, form) for tag, form in forms if not (tag.endswith("bool") and first in "yYnNoO")]
        for first, forms in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        keys = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in keys[:position]:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    """Quotes the words that `_Loader` would take for numbers."""


for _class in (_Loader, _Dumper):
    _class.add_implicit_resolver(
        "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), list("+-.0123456789")
    )


def parse_yaml(text: str, where: str) -> Any:
    """YAML as data, or else one line that says `where` it is broken."""
    try:
        # Text copied from a web page has no-break spaces, and PyYAML refuses a tab at the end of a line.
        return yaml.load("\n".join(map(str.rstrip, text.replace("\xa0", " ").split("\n"))), _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        opened = f", {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
        raise UsageError(f"{where}{line}: not valid YAML ({error.problem}{opened}).") from None
    except Exception:  # PyYAML's constructors let all kinds of errors through.
        raise UsageError(f"{where}: not valid YAML.") from None


def load_recipe(path: Path | str | None = None, overrides: Mapping[str, Any] | None = None) -> Recipe:
    """Read a recipe, or the default one. `overrides` replaces values by dotted keys, such as `grpo.max_steps`."""
    path = path or DEFAULT_RECIPE
    data = parse_yaml(read_text(path), str(path))
    if not isinstance(data, dict):
        raise UsageError(f"{path}: a recipe is a mapping of keys to values, such as `model: tiny`.")
    if re.fullmatch("[0-9]{1,9}", found := str(data.get("format"))) and int(found) > FORMAT:
        raise UsageError(
            f"{path} is format {found}, and this release reads up to {FORMAT}. Upgrade orgos-env."
        )
    if path == DEFAULT_RECIPE:
        overrides = _unfit_defaults(data, overrides or {}) | dict(overrides or {})
    for key, value in (overrides or {}).items():
        data = _override(data, key.split("."), value, key)
    try:
        return Recipe.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{path}{' with its overrides' if overrides else ''}: {_explain(error)}.") from None


def _unfit_defaults(default: dict[str, Any], overrides: Mapping[str, Any]) -> dict[str, None]:
    """The default recipe's task and its limit on calls do not carry over to other episodes."""
    changed = {
        key for key in ("env", "tasks", "curriculum") if overrides.get(key, default[key]) != default[key]
    }
    unfit = ["grpo.max_tool_calling_iterations"] if changed else []
    return dict.fromkeys([*unfit, "tasks"] if "env" in changed else unfit)


def _override(data: Any, path: list[str], value: Any, key: str) -> Any:
    if not path:
        return copy.deepcopy(value)
    if not isinstance(data, dict | None):
        raise UsageError(f"Cannot set {key}: {path[0]} is not inside a mapping. Set the whole value instead.")
    data = data or {}
    return data | {path[0]: _override(data.get(path[0]), path[1:], value, key)}


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    key = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
    if first["type"] == "missing":
        return f"the key {key} is missing"
    if first["type"] == "value_error":
        problem = first["msg"].removeprefix("Value error, ").rstrip(".")
        return f"in {key}, {problem}" if key else problem
    advice = "It should be a mapping" if first["type"] == "model_type" else first["msg"]
    return f"{key} is {first['input']!a:.80}. {advice}"
