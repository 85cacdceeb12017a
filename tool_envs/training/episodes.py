"""The episodes that a recipe asks for: its tools, its demonstrations and its ordered curriculum."""

import itertools
from collections.abc import Iterator
from typing import Any

from datasets import concatenate_datasets

from orgos_env.core import Draw, EpisodeKey
from orgos_env.core.result import echo, suggest
from tool_envs.datasets import demonstrate, episode_keys, factories_of, make_dataset, make_demos
from tool_envs.errors import UsageError
from tool_envs.sampling import tasks_of
from tool_envs.tools import EnvSpec, Factory, ToolEnv, simulator_of, tool_class, tool_names
from tool_envs.tools.rewards import harm_averse_reward, success_reward
from tool_envs.training.curriculum import AdaptiveCurriculum
from tool_envs.training.recipe import Recipe

SAMPLE = 128
"""How many episodes a check plays."""

# None leaves a tool class its own reward, which is the score unless its author chose another.
_REWARDS = {"score": None, "success": success_reward, "harm_averse": harm_averse_reward}


class Episodes:
    """Building it checks the recipe's simulators, tasks and difficulties, and that its tools suffice."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        # Before the tools are narrowed, so that a misspelt task is reported as that.
        episode_keys(recipe.env, 0, tasks=recipe.tasks, difficulty=recipe.curriculum[0].difficulty)
        if isinstance(recipe.tools, list):
            offered = sorted({name for env in recipe.env for name in tool_names(env)})
            for name in sorted(set(recipe.tools).difference(offered)):
                raise UsageError(f"There is no tool {echo(name)}. {suggest(name, offered)}")
        self.mix = {self._configure(env): weight for env, weight in recipe.env.items()}
        self.factories = factories_of(self.mix)
        self.test_difficulty = recipe.eval.difficulty or recipe.curriculum[-1].difficulty
        for difficulty in (self.test_difficulty, *(stage.difficulty for stage in recipe.curriculum)):
            episode_keys(self.mix, 0, tasks=recipe.tasks, difficulty=difficulty)

    def _configure(self, env: EnvSpec) -> Factory:
        tools, simulator = self._recipe.tools, simulator_of(env)
        reward = _REWARDS[self._recipe.reward]
        if isinstance(tools, list):
            if not (own := [name for name in tools if name in tool_names(env)]):
                raise UsageError(f"tools names none of the tools of {simulator.name}.")
            return tool_class(env).configure(tools=own, reward=reward)
        tasks = [task for task in self._recipe.tasks or () if task in {*simulator.tasks, *simulator.aliases}]
        return tool_class(env).configure(tasks=tasks if tasks and tools == "tasks" else None, reward=reward)

    def demos(self, purpose: str, size: int) -> Any:
        """Demonstrations from the `train` split. Those for different purposes share no episode."""
        warm_start = self._recipe.warm_start
        careless = warm_start.careless if warm_start else 0
        return concatenate_datasets(
            [
                make_demos(self.mix, count, careless=careless, **options)
                for count, options in self._stages(purpose, size)
                if count
            ]
        )

    def prompts(self, size: int) -> Any:
        """GRPO's prompts, in the order of use.

        Each stage gets its share of `size`. Where `dataset_size` is smaller, a stage repeats its own episodes,
        so the curriculum spans the run whatever the two sizes.
        """
        stages = []
        for count, options in self._stages("grpo", size):
            distinct = max(1, min(count, round(count * (self._recipe.dataset_size or size) / size)))
            stage = make_dataset(self.mix, distinct, **options)
            stages.append(stage.select([row % distinct for row in range(count)]))
        return concatenate_datasets([stage for stage in stages if len(stage)])

    def curriculum(self) -> AdaptiveCurriculum | None:
        """What chooses GRPO's difficulties, among all that the stages name, if the recipe asks for that."""
        named = [name for stage in self._recipe.curriculum for name in stage.difficulty]
        return AdaptiveCurriculum(self.mix, named) if self._recipe.adaptive else None

    def test_rollouts(self) -> int:
        """How many rollouts an evaluation plays."""
        tasks = sum(map(len, tasks_of(self.factories, self._recipe.tasks)))
        return tasks * len(self.test_difficulty) * self._recipe.eval.episodes * self._recipe.eval.trials

    def check_references(self) -> None:
        """Refuse to imitate a reference solution that fails."""
        for tools, key in self._sample():
            demonstrate(tools, key)
            if not tools.grade.success:
                raise UsageError(
                    f"The reference solution of {key.task} fails at {key.difficulty} on seed {key.seed}, so "
                    "the warm start would teach failure. orgos audit shows why."
                )

    def has_mistakes(self) -> bool:
        """Whether carelessness changes the demonstrations. In some tasks there is no mistake to make."""
        return any(demonstrate(*each, careless=True) != demonstrate(*each) for each in self._sample())

    def _sample(self) -> Iterator[tuple[ToolEnv, EpisodeKey]]:
        for count, options in self._stages("warm_start", SAMPLE):
            for key in episode_keys(self.mix, count, **options):
                yield self.factories[key.env](), key

    def _stages(self, purpose: str, size: int) -> Iterator[tuple[int, dict[str, Any]]]:
        recipe = self._recipe
        shares = [0, *itertools.accumulate(stage.share for stage in recipe.curriculum)]
        bounds = [round(size * share / shares[-1]) for share in shares]
        for position, stage in enumerate(recipe.curriculum):
            seed = Draw(purpose, recipe.seed, position).integer(0, 2**31 - 1)
            options = {"tasks": recipe.tasks, "difficulty": stage.difficulty, "seed": seed}
            yield bounds[position + 1] - bounds[position], options
