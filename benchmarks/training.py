"""The simulator's share of the default run's GRPO time."""

import json
import time
from itertools import cycle, groupby, islice
from operator import attrgetter
from pathlib import Path
from statistics import fmean

from benchmarks.measure import Row
from tool_envs import FACTORIES
from tool_envs.chat import answer_calls
from tool_envs.records import layout, read_episodes, read_metrics
from tool_envs.training import load_recipe


def run(folder: Path = Path("runs/default")) -> list[Row]:
    """Replay the run's sample of rollouts in whole groups, against the time that TRL logged for its steps."""
    states = [
        json.loads(path.read_text()) for path in folder.glob("checkpoints/checkpoint-*/trainer_state.json")
    ]
    if not states:
        return [Row("The simulator's share of GRPO", f"no run in {folder}: make bench", "under 2%", False)]
    steps = [entry["step_time"] for entry in states[0]["log_history"] if "step_time" in entry]
    rollouts_per_step = next(iter(read_metrics(folder / layout.METRICS))).n_total
    assert rollouts_per_step
    group_size = load_recipe(folder / layout.RECIPE).grpo["num_generations"]
    groups = groupby(read_episodes(folder / layout.ROLLOUTS), attrgetter("seed"))
    rollouts = [record for _, group in groups for record in islice(cycle(group), group_size)]
    instances = {name: factory() for name, factory in FACTORIES.items()}
    start = time.thread_time()
    for record in rollouts:
        tools = instances[record.env]
        tools.reset(seed=record.seed, task=record.task, difficulty=record.difficulty, split=record.split)
        for message in record.messages:
            answer_calls(tools, message)
        tools.get_reward()
    simulator, step = (time.thread_time() - start) / len(rollouts) * rollouts_per_step, fmean(steps)
    value = f"{simulator * 1e3:.0f} ms of a {step:.2f} s step, {simulator / step:.1%}"
    return [
        Row("The simulator's share of the default run's GRPO", value, "under 2%", simulator < 0.02 * step)
    ]
