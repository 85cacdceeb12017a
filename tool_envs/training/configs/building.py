"""Building a library's config from a recipe's section, which is checked against the config's fields."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import trl
from packaging.version import Version
from pydantic import PydanticUserError, TypeAdapter, ValidationError

from orgos_env.core.result import echo, suggest
from tool_envs.errors import UsageError
from tool_envs.training.recipe import check_keys

CHOICES_AS_OF = (1, 20)
GRPO_CHOICES = {
    "importance_sampling_level": ("token", "sequence"),
    "loss_type": ("grpo", "dr_grpo", "dapo", "bnpo", "cispo", "sapo", "luspo", "vespo"),
    "multi_objective_aggregation": ("sum_then_normalize", "normalize_then_sum"),
    "scale_rewards": ("group", "batch", "none"),
    "vllm_importance_sampling_mode": ("token_truncate", "token_mask", "sequence_truncate", "sequence_mask"),
    "vllm_mode": ("server", "colocate"),
}
"""For the fields of `GRPOConfig` that declare no choices. A later TRL may have more, and is left to judge."""


def build(
    kind: Any, section: str, options: dict[str, Any], given: Mapping[str, Any], fixed: Mapping[str, str]
) -> Any:
    """A `kind` with `given` over `options`. `fixed` has the keys that may not be given, each with the reason."""
    fields = {field.name: field for field in dataclasses.fields(kind) if field.init}
    try:
        for key in given.keys() & fixed.keys():
            raise ValueError(f"{key} cannot be set. {fixed[key]}.")
        check_keys(given, fields)
        given = {key: _convert(key, value, fields[key].type) for key, value in given.items()}
        for key, value in given.items():
            _check_choice(fields[key], value)
        if "gradient_checkpointing" in given:
            options.pop("activation_checkpointing", None)
        if given.get("fp16"):
            options["bf16"] = False
        return kind(**options | given)
    except (ValueError, TypeError, ZeroDivisionError) as error:
        advice = ""
        if "divisible by num_generations" in str(error):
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
        raise ValueError(f"{key} is {value!a:.80}. {error.errors()[0]['msg']}.") from None


def _check_choice(field: dataclasses.Field[Any], value: Any) -> None:
    """A trainer would find a misspelt choice only when its turn came."""
    known = GRPO_CHOICES if Version(trl.__version__).release[:2] <= CHOICES_AS_OF else {}
    choices = list(field.metadata.get("choices") or known.get(field.name, ()))
    if choices and isinstance(value, str) and value not in choices:
        raise ValueError(f"{field.name} cannot be {echo(value)}. {suggest(value, choices)}")
