"""The way in. It loads no heavy library until it knows that they are there, and in which order."""

from collections.abc import Callable
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path

from tool_envs.errors import UsageError, require
from tool_envs.evaluation.bfcl import load_bfcl
from tool_envs.records import RunSummary
from tool_envs.records.files import expand
from tool_envs.training.folder import Progress, RunFolder, check_free
from tool_envs.training.recipe import Recipe


def train(
    recipe: Recipe,
    out: Path | str,
    *,
    resume: bool = False,
    progress: Progress = lambda label: nullcontext(lambda done, total: None),
    echo: Callable[[str], None] = lambda line: None,
) -> RunSummary:
    """Run a recipe into a folder. Under `accelerate launch`, every process calls this.

    Args:
        recipe: What `load_recipe` returns.
        out: The run folder. It must be new or empty, unless `resume`.
        resume: Go on from the last checkpoint in `out`, if there is one.
        progress: Given a phase's name, a context that yields a function of (done, total).
        echo: Called with each line of `train.log`.
    """
    folder = RunFolder(expand(out), progress, echo)
    if folder.writes:
        check_free(folder.path, recipe, resume)
    if recipe.eval.benchmark:
        load_bfcl()
    _require_libraries(recipe)
    from tool_envs.training.pipeline import run_recipe

    return run_recipe(recipe, folder, resume)


def _require_libraries(recipe: Recipe) -> None:
    torch = require("torch", "train")
    on_gpu = {
        "backend: unsloth": (recipe.backend == "unsloth", "unsloth", "unsloth"),
        "load_in_4bit": (recipe.load_in_4bit, "bitsandbytes", "4bit"),
        "grpo.use_vllm": (recipe.uses_vllm, "vllm", "vllm"),
    }
    for key, (wanted, module, extra) in on_gpu.items():
        if not wanted:
            continue
        if not torch.cuda.is_available():
            also = "" if find_spec(module) else f', and the extra: pip install ".[{extra}]"'
            raise UsageError(f"{key} needs a CUDA GPU, which PyTorch does not find{also}.")
        require(module, extra)
    # After Unsloth, which patches these as they are imported.
    for module in ("transformers", "datasets", "accelerate", "peft", "trl"):
        require(module, "train")
