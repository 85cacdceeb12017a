"""`orgos train`."""

import os
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from tool_envs.cli import options
from tool_envs.cli.model_options import tune_torch
from tool_envs.cli.report import print_answer
from tool_envs.cli.terminal import progress, say
from tool_envs.errors import require
from tool_envs.records import layout
from tool_envs.records.files import expand
from tool_envs.reporting import page_in
from tool_envs.reporting.answers import answer
from tool_envs.reporting.folders import read_run
from tool_envs.tools.lists import is_tool_list

_SECONDS_BETWEEN_STEPS = 5


def train(
    out: Annotated[
        Path,
        typer.Option(parser=expand, help="The run folder. It must be new or empty, unless you resume."),
    ],
    recipe: Annotated[
        Path | None,
        typer.Argument(
            parser=expand,
            help="A YAML recipe. Without one, a tiny model learns on a CPU, or --model learns a tool list.",
        ),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the last checkpoint.")] = False,
    env: Annotated[str | None, options.ENV] = None,
    styles: Annotated[int | None, options.STYLES] = None,
    max_tools: options.MaxTools = None,
    chat: options.Chat = False,
    tasks: options.Tasks = None,
    difficulty: Annotated[str | None, options.DIFFICULTY] = None,
    seed: Annotated[int | None, options.SEED] = None,
    allow: options.Allow = None,
    model: Annotated[str | None, typer.Option(help="A hub name, a folder, or tiny.")] = None,
    max_steps: Annotated[int | None, typer.Option(min=1, help="GRPO steps.")] = None,
    num_generations: Annotated[int | None, typer.Option(min=2, help="Rollouts in a group.")] = None,
    dataset_size: Annotated[int | None, typer.Option(min=1, help="Distinct episodes for GRPO.")] = None,
    max_completion_length: Annotated[
        int | None, typer.Option(min=1, help="Tokens in a rollout, tool results included.")
    ] = None,
    lr: Annotated[float | None, typer.Option(min=0, help="GRPO's learning rate.")] = None,
    use_vllm: Annotated[bool, typer.Option("--use-vllm", help="Generate GRPO's rollouts with vLLM.")] = False,
    unsloth: Annotated[bool, typer.Option("--unsloth", help="Load the model with Unsloth.")] = False,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="Override any key, as in grpo.beta=0.02. Repeatable."
        ),
    ] = None,
) -> None:
    """Train a model: baseline, warm start, GRPO, held-out evaluations and a report."""
    require("ruamel.yaml", "train")
    from tool_envs import training
    from tool_envs.training.folder import is_first_process
    from tool_envs.training.recipe import DEFAULT_RECIPE, TINY, TOOL_LIST_RECIPE, parse_setting

    flags = {
        "env": env,
        "styles": styles,
        "max_tools": max_tools,
        "chat": chat or None,
        "tasks": tasks or None,
        "curriculum": difficulty and [{"difficulty": difficulty}],
        "seed": seed,
        "allow": allow or None,
        "model": model,
        "dataset_size": dataset_size,
        "backend": "unsloth" if unsloth else None,
        "grpo.max_steps": max_steps,
        "grpo.num_generations": num_generations,
        "grpo.max_completion_length": max_completion_length,
        "grpo.learning_rate": lr,
        "grpo.use_vllm": use_vllm or None,
    }
    overrides: dict[str, Any] = {key: value for key, value in flags.items() if value is not None}
    overrides.update(map(parse_setting, settings or ()))

    saved = out / layout.RECIPE
    is_own_api = is_tool_list(overrides.get("env")) and overrides.get("model", TINY) != TINY
    default = TOOL_LIST_RECIPE if is_own_api else DEFAULT_RECIPE
    path = recipe or (saved if resume and saved.is_file() else default)
    chosen = training.load_recipe(path, overrides)
    if path == DEFAULT_RECIPE and chosen.model != TINY:
        warnings.warn(
            "The default recipe's rates and careless demonstrations are meant for the tiny model. "
            "For a pretrained one, start from a recipe in train/recipes.",
            stacklevel=1,
        )
    os.environ.setdefault("TRL_EXPERIMENTAL_SILENCE", "1")
    tune_torch()
    training.train(chosen, out, resume=resume, progress=progress, echo=_echo())
    if is_first_process():
        (run,) = read_run(out, out.name)
        say()
        print_answer(run, answer(run, [run]))
        say(f"Model: {out / layout.MODEL}\nReport: {page_in(out)}")


def _echo() -> Callable[[str], None]:
    """Show the evaluations, and a training step now and then. `train.log` has all the lines."""
    last = 0.0

    def echo(line: str) -> None:
        nonlocal last
        if line.startswith(("[TRAIN_STEP]", "[WARM_START]")):
            if time.monotonic() - last >= _SECONDS_BETWEEN_STEPS:
                last = time.monotonic()
                say(line, error=True)
        elif line.startswith(("[TRAIN_CONFIG]", "[RESUME]", "[EVAL]")):
            say(line, error=True)

    return echo
