"""Building a library's config from a recipe's section, which is checked against the config's fields."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError
from transformers import TrainingArguments

from orgos_env.core.result import echo, suggest
from tool_envs.errors import UsageError
from tool_envs.training.recipe.values import check_keys

CHOICES_IN_HELP = (
    "importance_sampling_level",
    "loss_type",
    "multi_objective_aggregation",
    "scale_rewards",
    "vllm_importance_sampling_mode",
    "vllm_mode",
)
"""The fields of `GRPOConfig` that declare no choices, but quote each one in their help."""

_CHECKPOINTING = ("activation_checkpointing", "gradient_checkpointing")
CHECKPOINTING = next(name for name in _CHECKPOINTING if hasattr(TrainingArguments, name))
"""The installed name of an option that has had two. A recipe may use either."""


def build(
    kind: Any, section: str, options: dict[str, Any], given: Mapping[str, Any], fixed: Mapping[str, str]
) -> Any:
    """A `kind` with `given` over `options`. `fixed` has the keys that may not be given, each with the reason."""
    fields = {field.name: field for field in dataclasses.fields(kind) if field.init}
    given = {CHECKPOINTING if key in _CHECKPOINTING else key: value for key, value in given.items()}
    try:
        for key in given.keys() & fixed.keys():
            raise ValueError(f"{key} cannot be set. {fixed[key]}.")
        check_keys(given, fields)
        given = {key: _convert(key, value, fields[key].type) for key, value in given.items()}
        for key, value in given.items():
            _check_choice(fields[key], value)
        if given.get("fp16"):
            options["bf16"] = False
        return kind(**options | given)
    except (ValueError, TypeError, ZeroDivisionError) as error:
        advice = ""
        if "generation_batch_size" in str(error):
            advice = " That batch is per_device_train_batch_size x gradient_accumulation_steps x processes."
        raise UsageError(f"In {section}: {error}{advice}") from None


def _convert(key: str, value: Any, annotation: Any) -> Any:
    """The libraries' configs check no types, so a quoted number would fail only in mid-run."""
    try:
        adapter = TypeAdapter(annotation)
        # They tell a count of steps from a share of them by its size, so a whole number stays whole.
        return value if annotation is float and type(value) is int else adapter.validate_python(value)
    except PydanticUserError:
        return value
    except ValidationError as error:
        raise ValueError(f"{key} is {value!r:.80}. {error.errors()[0]['msg']}.") from None


def choices_of(field: dataclasses.Field[Any]) -> list[str]:
    if field.name in CHOICES_IN_HELP:
        return list(dict.fromkeys(re.findall(r"(?<!=)'(\w+)'", field.metadata["help"])))
    return list(field.metadata.get("choices") or ())


def _check_choice(field: dataclasses.Field[Any], value: Any) -> None:
    """A trainer would find a misspelt choice only when its turn came."""
    choices = choices_of(field)
    if choices and isinstance(value, str) and value not in choices:
        raise ValueError(f"{field.name} cannot be {echo(value)}. {suggest(value, choices)}")
