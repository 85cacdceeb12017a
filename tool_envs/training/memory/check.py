"""A run's estimate, set against what the machine has."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import torch

from tool_envs.evaluation.hf import CPU_BATCH_TOKENS, GPU_BATCH_TOKENS
from tool_envs.training.configs import compute_dtype, grpo_config, sft_config
from tool_envs.training.memory.peaks import Footprint, Lengths
from tool_envs.training.memory.shape import Shape
from tool_envs.training.run import Run

GB = 10**9

_CUDA_CONTEXT = GB
_FRAGMENTATION = 1.1
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_ADVICE = {
    "evaluation": "a lower eval.batch_size",
    "warm_start": "a lower warm_start.sft.per_device_train_batch_size",
    "grpo": "fewer rollouts at once (grpo.per_device_train_batch_size x grpo.steps_per_generation)",
}


def check_memory(run: Run, shape: Shape) -> None:
    """Log what one process needs, and warn if it may not fit."""
    usual = max(_phases(run, shape, run.budget.reference).values())
    phases = _phases(run, shape, run.budget.completion)
    phase, room = max(phases, key=phases.__getitem__), _available()
    figures = {"estimate_gb": usual, "at_limit_gb": phases[phase], "available_gb": room}
    run.folder.log("MEMORY", **{key: round(size / GB, 2) for key, size in figures.items()}, phase=phase)
    if phases[phase] > room:
        advice = _ADVICE[phase] if shape.adapter_parameters else f"lora, {_ADVICE[phase]}"
        run.folder.warn(
            "memory",
            f"This run needs about {usual / GB:.1f} GB of memory, or {phases[phase] / GB:.1f} GB if rollouts use "
            f"all their tokens, and {room / GB:.1f} GB are free. Try {advice}, fewer tools, or a smaller model.",
        )


def on_device(tensors: float, *, gpu: bool) -> float:
    """What a process takes in all, when its tensors take so many bytes."""
    return tensors * _FRAGMENTATION + (_CUDA_CONTEXT if gpu else int(psutil.Process().memory_info().rss))


def _phases(run: Run, shape: Shape, completion: int) -> dict[str, float]:
    """Each phase's peak, when a rollout takes so many tokens after its prompt."""
    recipe, budget, gpu = run.recipe, run.budget, torch.cuda.is_available()
    model = Footprint(shape, compute_dtype(recipe).itemsize, gpu, recipe.load_in_4bit)
    config, tokens = grpo_config(recipe, run.folder.checkpoints), budget.prompt + completion
    bound = GPU_BATCH_TOKENS if gpu else CPU_BATCH_TOKENS
    at_once = min(recipe.eval.batch_size, run.episodes.test_rollouts(), max(1, bound // tokens))
    between_steps, vllm = bool(recipe.eval.every), _reserved_by_vllm(config)
    evaluation = model.evaluating(Lengths(at_once, tokens), between_steps=between_steps)
    phases = {
        "evaluation": on_device(evaluation, gpu=gpu) + (vllm if between_steps else 0),
        "grpo": 0 if recipe.skips_grpo else on_device(model.grpo(config, tokens), gpu=gpu) + vllm,
    }
    if recipe.warm_start:
        sft = sft_config(recipe, recipe.warm_start, run.folder.warm_start_checkpoints)
        longest = budget.given or budget.prompt + budget.reference
        phases["warm_start"] = on_device(model.warm_start(sft, longest), gpu=gpu)
    return phases


def _reserved_by_vllm(config: Any) -> float:
    if config.use_vllm and config.vllm_mode == "colocate" and not config.vllm_enable_sleep_mode:
        return float(config.vllm_gpu_memory_utilization * torch.cuda.mem_get_info()[1])
    return 0


def _available() -> float:
    """What this process can have, with what it holds already."""
    if torch.cuda.is_available():
        return float(torch.cuda.mem_get_info()[0] + _CUDA_CONTEXT)
    sharing = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    room = psutil.virtual_memory().available / sharing + psutil.Process().memory_info().rss
    with suppress(OSError, ValueError):  # Without a limit, the file is missing or says "max".
        room = min(room, int(_CONTAINER_LIMIT.read_text()) / sharing)
    return float(room)
