"""GRPO's groups for each CPU-minute, under `orgos train` and under the stock trainer, with Granite on tickets.

Both get the same model, episodes and settings, but for one. The stock trainer learns one rollout at a time, which is
its fastest way on a CPU and gives the same gradient. A step of both takes about half an hour:
`OMP_NUM_THREADS=1 THP_MEM_ALLOC_ENABLE=1 python -m benchmarks.grpo --steps 1`.
"""

import argparse
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from statistics import fmean
from typing import Any

from trl import GRPOTrainer

from benchmarks.measure import table
from tool_envs.models import template_kwargs
from tool_envs.training import Recipe, grpo, load_recipe, pipeline
from tool_envs.training.configs import grpo_config, prompts_needed
from tool_envs.training.folder import RunFolder
from tool_envs.training.run import Run

RECIPE = Path(__file__).parents[1] / "train" / "recipes" / "granite_cpu.yaml"
SHORT_TICKETS = {
    "chat": False,
    "curriculum": [{"difficulty": "direct"}],
    "max_turn_tokens": 96,
    "grpo.num_generations": 6,
    "grpo.per_device_train_batch_size": 6,
    "grpo.max_tool_calling_iterations": 4,
}
TARGET = 4


def prepared(recipe: Recipe, path: Path, **changes: Any) -> Run:
    recipe = recipe.model_copy(update={"grpo": recipe.grpo | changes})
    path.mkdir()
    folder = RunFolder(path, lambda label: nullcontext(lambda done, total: None), print)
    return pipeline.prepare(recipe, folder, pipeline.check(recipe, folder))[0]


def ours(recipe: Recipe, path: Path, steps: int) -> tuple[Any, float]:
    run = prepared(recipe, path, max_steps=steps)
    trainer, start = grpo.build_trainer(run, recipe.model), time.process_time()
    run.fit(trainer, "GRPO", run.folder.model)
    return trainer, time.process_time() - start


def stock(recipe: Recipe, path: Path, steps: int) -> tuple[Any, float]:
    rollouts = recipe.grpo["per_device_train_batch_size"] * recipe.grpo["gradient_accumulation_steps"]
    run = prepared(
        recipe, path, max_steps=steps, per_device_train_batch_size=1, gradient_accumulation_steps=rollouts
    )
    config = grpo_config(run.recipe, path, run.budget)
    model, tokenizer = run.load(recipe.model, trainable=True)
    config.chat_template_kwargs = template_kwargs(tokenizer)
    trainer = GRPOTrainer(
        model,
        args=config,
        train_dataset=run.episodes.prompts(prompts_needed(config)),
        processing_class=tokenizer,
        environment_factory=run.episodes.factories,
    )
    start = time.process_time()
    trainer.train()
    return trainer, time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--steps", type=int, default=1)
    parser.add_argument("--groups", type=int, default=4, help="In each step.")
    options, rows, rates = parser.parse_args(), [], []
    recipe = load_recipe(RECIPE, SHORT_TICKETS | {"grpo.gradient_accumulation_steps": options.groups})
    with tempfile.TemporaryDirectory() as folder:
        for name, train in {"orgos train": ours, "GRPOTrainer": stock}.items():
            trainer, seconds = train(recipe, Path(folder, train.__name__), options.steps)
            logs = [entry for entry in trainer.state.log_history if "frac_reward_zero_std" in entry]
            groups = prompts_needed(trainer.args)
            signal = 1 - fmean(entry["frac_reward_zero_std"] for entry in logs)
            length = fmean(entry["completions/mean_length"] for entry in logs)
            rates.append(60 * groups / seconds)
            rows.append([name, groups, f"{signal:.0%}", f"{length:.0f}", f"{rates[-1]:.2f}"])
    print(
        table(
            ["Trainer", "Groups", "With a signal", "Tokens sampled in a rollout", "Groups a CPU-minute"], rows
        )
    )
    print(f"\n{rates[0] / rates[1]:.1f} times the stock trainer. The target is {TARGET}.")
    sys.exit(rates[0] < TARGET * rates[1])


if __name__ == "__main__":
    main()
