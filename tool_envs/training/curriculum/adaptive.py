"""The ladder, joined to TRL's `GRPOTrainer`."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from accelerate.utils import gather_object
from transformers import TrainerCallback

from orgos_env.core import Draw, EpisodeKey, Simulator
from orgos_env.core.result import echo, suggest
from tool_envs.data.prompts import rows_of
from tool_envs.errors import UsageError, as_names, user_options
from tool_envs.records import Row
from tool_envs.sampling import EnvMix, factories_of
from tool_envs.tools import Factory, ToolEnv, check_tools, simulator_of, tool_class
from tool_envs.training.curriculum.ladder import Ladder

ADAPTIVE = "adaptive"
"""In a dataset's `difficulty` column, it leaves the choice to the curriculum."""

_STATE = "adaptive_curriculum"


class AdaptiveCurriculum(TrainerCallback):  # type: ignore[misc]
    """Moves each simulator's each task to the difficulty at which its groups have mixed results.

    Give a `GRPOTrainer` all four parts: `train_dataset=curriculum.adapt(dataset)`,
    `environment_factory=curriculum.factories`, `reward_funcs=[curriculum.observe]` and `callbacks=[curriculum]`.
    The levels are saved in the trainer's checkpoints, and are the same in every process.

    Args:
        env: What `make_dataset` was given.
        difficulties: Those to choose from, in any order. Each task is played only at those that it offers.
    """

    def __init__(self, env: EnvMix, difficulties: Iterable[str]) -> None:
        self._plain = factories_of(env)
        self._simulators = {name: simulator_of(factory) for name, factory in self._plain.items()}
        self.difficulties = _easiest_first(as_names("difficulties", difficulties), self._simulators.values())
        self.factories = {name: self._following(name, factory) for name, factory in self._plain.items()}
        self._ladder, self._group_size, self._unobserved = Ladder(), 0, False

    def adapt(self, dataset: Any) -> Any:
        """The rows of `make_dataset`, with their difficulties left open."""
        for env, task in dict.fromkeys(zip(dataset["environment"], dataset["task"], strict=True)):
            if env not in self._plain:
                raise UsageError(f"The dataset has rows of {echo(env)}, which the curriculum was not given.")
            for rung in self._rungs(env, task):
                check_tools(self._plain[env], task, self.difficulties[rung])
        return dataset.remove_columns("difficulty").add_column("difficulty", [ADAPTIVE] * len(dataset))

    def level(self, env: str, task: str) -> float:
        """Where a task stands, as a position in `difficulties`. At 1.25, one group in four plays the third."""
        return self._ladder.level(f"{env}/{task}", self._rungs(env, task))

    def observe(
        self, environments: Sequence[ToolEnv], difficulty: Sequence[str], **other: Any
    ) -> list[float]:
        """A reward function that pays nothing, and moves the levels. It logs `curriculum/DIFFICULTY` shares."""
        played = [
            (tools.env.episode.key, tools.grade.success)
            for tools, asked in zip(environments, difficulty, strict=True)
            if asked == ADAPTIVE
        ]
        for key, _ in played:
            for name in self.difficulties:
                other["log_metric"](f"curriculum/{name}", float(key.difficulty == name))
        # A group can span processes, and each process needs every group to keep the same levels.
        played, self._unobserved = gather_object(played), False
        for start in range(0, len(played), self._group_size):
            (key, *_), successes = zip(*played[start : start + self._group_size], strict=True)
            rung = self.difficulties.index(key.difficulty)
            self._ladder.move(f"{key.env}/{key.task}", self._rungs(key.env, key.task), rung, successes)
        return [0.0] * len(environments)

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # The trainer writes this mapping into each checkpoint, and has read it back by now.
        saved = state.stateful_callbacks.setdefault(_STATE, {"difficulties": self.difficulties, "levels": {}})
        if saved["difficulties"] != self.difficulties:
            raise UsageError(f"The checkpoint's curriculum has other difficulties: {saved['difficulties']}.")
        self._ladder, self._group_size = Ladder(saved["levels"]), args.num_generations

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if self._unobserved:
            raise UsageError("The curriculum sees no results. Add curriculum.observe to reward_funcs.")

    def _following(self, env: str, factory: Factory) -> Factory:
        """The trainer fetches rows a step ahead, so the choice waits for `reset`. It then has the latest levels."""
        base = tool_class(factory)

        def reset(tools: ToolEnv, /, **row: Any) -> str:
            if row.get("difficulty") == ADAPTIVE:
                row["difficulty"] = self._choose(env, row["task"], row["seed"])
                if row.get("turn") is not None:
                    key = EpisodeKey(env, row["task"], row["difficulty"], row["split"], row["seed"])
                    chosen = _turn_of(factory, key, row["turn"])
                    # Another difficulty is another conversation. The trainer reads this very list after `reset`.
                    row["prompt"][:], row["turn"] = chosen["prompt"], chosen["turn"]
            return base.reset(tools, **row)

        following = type(base.__name__, (base,), {"reset": reset})

        def build() -> ToolEnv:
            tools = factory()
            tools.__class__ = following
            return tools

        return build

    def _choose(self, env: str, task: str, seed: int) -> str:
        """The chance comes from the row, so a group's members agree, whichever process they are in."""
        if not self._group_size:
            raise UsageError("The curriculum is not following a trainer. Add it to callbacks.")
        self._unobserved, chance = True, Draw("curriculum", env, task, seed).uniform()
        return self.difficulties[self._ladder.choose(f"{env}/{task}", self._rungs(env, task), chance)]

    def _rungs(self, env: str, task: str) -> list[int]:
        simulator = self._simulators[env]
        with user_options():
            offers = simulator.tasks[simulator.task_name(task)].offers
        rungs = [
            i for i, name in enumerate(self.difficulties) if name in simulator.difficulties and offers(name)
        ]
        if not rungs:
            raise UsageError(f"{env} offers the task {task} at none of: {', '.join(self.difficulties)}.")
        return rungs


@lru_cache(maxsize=1)
def _turn_of(factory: Factory, key: EpisodeKey, chance: int) -> Row:
    """Any of a chat's rows. A group's rollouts are reset in a row, and share it."""
    return Draw("turn", *key, chance).choice(rows_of(factory(), key))


def _easiest_first(chosen: Sequence[str], simulators: Iterable[Simulator]) -> list[str]:
    """The chosen difficulties, in an order that agrees with every simulator's own."""
    order = TopologicalSorter[str]()
    for simulator in simulators:
        order.add(simulator.difficulties[0])
        for easier, harder in pairwise(simulator.difficulties):
            order.add(harder, easier)
    try:
        known = list(order.static_order())
    except CycleError:
        raise UsageError("The simulators disagree on the order of their difficulties.") from None
    for name in chosen:
        if name not in known:
            raise UsageError(f"There is no difficulty {echo(name)}. {suggest(name, known)}")
    if len(set(chosen)) < 2:
        raise UsageError("An adaptive curriculum needs two difficulties or more to choose from.")
    return [name for name in known if name in chosen]
