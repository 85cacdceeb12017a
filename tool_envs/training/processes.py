"""Working as one of several processes. With a single one, each of these does the plain thing."""

import os
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list

from tool_envs.errors import UsageError
from tool_envs.models.loading import load_config, model_class
from tool_envs.speed import SMALL_MODEL

T = TypeVar("T")

# One process's share of an evaluation can outlast another's by more than NCCL's default of ten minutes.
_PATIENCE = timedelta(hours=2)


def state() -> Any:
    """Accelerate's view of the processes. Each trainer's config resets it, so it is never kept."""
    return PartialState(cpu=not torch.cuda.is_available(), timeout=_PATIENCE)


def on_first(work: Callable[[], T]) -> T:
    """Do work in the first process while the others wait. All get its result, or the user's mistake."""
    outcome: list[Any] = [None, None]
    state().wait_for_everyone()
    if state().is_main_process:
        try:
            outcome[0] = work()
        except (UsageError, OSError) as error:
            outcome[1] = error
    result: T
    result, error_or_none = broadcast_object_list(outcome)
    if error_or_none is not None:
        raise error_or_none
    return result


def check_launch() -> None:
    """Refuse the ways of spreading a run over GPUs that would fail only after the baseline."""
    sharded = os.environ.get("ACCELERATE_USE_FSDP", "").lower() == "true"
    if sharded or os.environ.get("ACCELERATE_DEEPSPEED_ZERO_STAGE") == "3":
        raise UsageError(
            "Each process evaluates with a whole copy of the model, so FSDP and ZeRO stage 3 cannot be used. "
            "Use DeepSpeed's stage 2, or LoRA."
        )
    if state().num_processes == 1 and torch.cuda.device_count() > 1:
        raise UsageError(
            f"One process sees {torch.cuda.device_count()} GPUs. Choose one with CUDA_VISIBLE_DEVICES=0, "
            "or use them all with accelerate launch."
        )


@contextmanager
def threads_for(source: str | Path) -> Iterator[None]:
    """Give a small model one thread, unless the user has chosen.

    Its operations are so short that several threads gain little, and stall whenever one of them loses its core.
    """
    threads, config = torch.get_num_threads(), load_config(source)
    with suppress(ValueError), torch.device("meta"):  # Loading the model will say what is wrong with it.
        is_small = model_class(config).from_config(config).num_parameters() < SMALL_MODEL
        torch.set_num_threads(1 if is_small and "OMP_NUM_THREADS" not in os.environ else threads)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def hardware() -> str:
    count = state().num_processes
    if torch.cuda.is_available():
        return f"{count} x {torch.cuda.get_device_name()}"
    return f"{count * torch.get_num_threads()} x {platform.machine()} CPU thread"
