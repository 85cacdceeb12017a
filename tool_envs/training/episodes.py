"""The episodes that a recipe asks for: its tools, its demonstrations and its ordered curriculum."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from datasets import concatenate_datasets

from orgos_env.core import Draw, EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from tool_envs.data.demos import bundles, conversation
from tool_envs.data.prompts import make_dataset
from tool_envs.data.reserved import Reserve
from tool_envs.data.solution import demonstrate
from tool_envs.data.variety import VARIED, Variety
from tool_envs.errors import UsageError
from tool_envs.records import Row, to_dataset
from tool_envs.rows import key_columns
from tool_envs.sampling import EnvMix, episode_keys, factories_of, shares_of
from tool_envs.tools import Factory, ToolEnv, simulator_of, tool_class, tool_names
from tool_envs.tools.rewards import harm_averse_reward, success_reward
from tool_envs.tools.sets import with_tools
from tool_envs.training.curriculum import AdaptiveCurriculum
from tool_envs.training.given import read_demos, read_prompts
from tool_envs.training.recipe import Recipe, WarmStart

SAMPLE = 128
"""How many episodes a check plays."""

# None leaves a tool class its own reward, which is `Grade.reward` unless its author chose another.
_REWARDS = {"score": None, "success": success_reward, "harm_averse": harm_averse_reward}


class Episodes:
    """Building it checks the recipe's simulators, tasks and difficulties, and that its tools suffice."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe = _with_default_difficulty(recipe)
        self.mix = self._configured(recipe.env)
        self.factories = factories_of(self.mix)
        self.test_factories = factories_of(self._configured(recipe.eval.env) if recipe.eval.env else self.mix)
        self.test_difficulty = recipe.eval.difficulty or recipe.curriculum[-1].difficulty
        episode_keys(self.test_factories, 0, tasks=recipe.tasks, difficulty=self.test_difficulty)
        for stage in recipe.curriculum:
            episode_keys(self.mix, 0, tasks=recipe.tasks, difficulty=stage.difficulty)
        settings = recipe.warm_start or WarmStart()
        self.given_demos = (
            read_demos(settings.file, recipe, self.factories)[: settings.episodes] if settings.file else []
        )
        self._given_prompts = read_prompts(recipe.dataset, recipe, self.factories) if recipe.dataset else []
        plays_env = not (recipe.dataset or recipe.skips_grpo)
        imitates_env = recipe.warm_start is not None and not settings.file
        if plays_env or imitates_env:
            Reserve(recipe.allow or ()).check(self.factories)
        if any(simulator_of(each).chat for each in self.factories.values()):
            _variety(settings).check_chat()
        elif settings.recovery_share:
            raise UsageError("warm_start.recovery_share is for chats. Set chat: true, or drop it.")

    def _configured(self, env: EnvMix) -> dict[Factory, float]:
        recipe = self._recipe
        shares = shares_of(env, styles=recipe.styles, max_tools=recipe.max_tools, chat=recipe.chat)
        factories = [factory for factory, _ in shares]
        if isinstance(recipe.tools, list):
            factories = with_tools(factories, recipe.tools)
        return {self._configure(each): weight for each, (_, weight) in zip(factories, shares, strict=True)}

    def _configure(self, factory: Factory) -> Factory:
        recipe, simulator = self._recipe, simulator_of(factory)
        own = [task for task in recipe.tasks or () if task in {*simulator.tasks, *simulator.aliases}]
        tasks = own if own and recipe.tools == "tasks" else None
        tools = None if tasks else self._in_use(factory)
        return tool_class(factory).configure(
            tools=tools, tasks=tasks, reward=_REWARDS[recipe.reward], system_prompt=recipe.system_prompt
        )

    def _in_use(self, factory: Factory) -> list[str] | None:
        """A domain's tools, without the shared ones that none of the run's difficulties needs. `None` for all."""
        recipe, simulator = self._recipe, simulator_of(factory)
        has_files = recipe.dataset or (recipe.warm_start and recipe.warm_start.file)
        if recipe.tools != "tasks" or not simulator.digest or has_files:
            return None
        mixes = [recipe.eval.difficulty or (), *(stage.difficulty for stage in recipe.curriculum)]
        levels = {simulator.level(level) for mix in mixes for level in mix}.intersection(
            simulator.difficulties
        )
        needed = {
            name for task in simulator.tasks.values() for level in levels for name in task.toolkit(level)
        }
        idle = set(simulator.catalog) - needed
        return [name for name in tool_names(factory) if name not in idle] if idle and needed else None

    def demos(self, purpose: str, size: int) -> list[Row]:
        """Demonstrations from the `train` split. Those for different purposes share no episode."""
        return [demo for bundle in self.bundles(purpose, size) for demo in bundle]

    def bundles(self, purpose: str, size: int) -> list[list[Row]]:
        """The same, with those together that share their tools. Without `requests`, each stands alone."""
        variety = _variety(self._recipe.warm_start or WarmStart())
        return [
            list(map(conversation, bundle))
            for count, options in self._stages(purpose, size)
            for bundle in bundles(self.mix, count, variety, **options)
        ]

    def prompts(self, size: int) -> Any:
        """GRPO's prompts, in the order of use.

        Each stage gets its share of `size`. Where `dataset_size` is smaller, a stage repeats its own episodes,
        so the curriculum spans the run whatever the two sizes.
        """
        if self._given_prompts:
            draw = Draw("grpo", self._recipe.seed)
            epochs = (draw.shuffled(self._given_prompts) for _ in itertools.count())
            return to_dataset(itertools.islice(itertools.chain.from_iterable(epochs), size))
        stages = []
        for count, options in self._stages("grpo", size):
            distinct = max(1, min(count, round(count * (self._recipe.dataset_size or size) / size)))
            stage = make_dataset(self.mix, distinct, **options)
            if (
                "turn" in stage.column_names
            ):  # Or a step would hold the turns of just one or two conversations.
                stage = stage.select(Draw("turns", options["seed"]).shuffled(range(distinct)))
            stages.append(stage.select([row % distinct for row in range(count)]))
        return concatenate_datasets([stage for stage in stages if len(stage)])

    def curriculum(self) -> AdaptiveCurriculum | None:
        """What chooses GRPO's difficulties, among all that the stages name, if the recipe asks for that."""
        named = [name for stage in self._recipe.curriculum for name in stage.difficulty]
        return AdaptiveCurriculum(self.mix, named) if self._recipe.adaptive else None

    def test_episodes(self) -> dict[str, Any]:
        """The arguments of `evaluate` that choose its episodes."""
        recipe = self._recipe
        options: dict[str, Any] = {
            "tasks": recipe.tasks,
            "difficulty": self.test_difficulty,
            "split": "test",
            "seed": recipe.seed,
        }
        if recipe.eval.total:
            keys = episode_keys(self.test_factories, recipe.eval.total, **options)
            return {
                "episodes": [key_columns(key, simulator_of(self.test_factories[key.env])) for key in keys]
            }
        return {"episodes": recipe.eval.episodes, **options}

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


def _variety(settings: WarmStart) -> Variety:
    chosen = settings.model_dump(
        include={"tools", "no_tool_share", "requests", "first_reply_share", "recovery_share", "careless"}
    )
    if settings.requests > 1:
        # No wording or order of calls is drawn: in a short training, the loss of guessing it would drown the rest.
        return Variety(**chosen, parallel_share=1, flawless=True)
    return replace(VARIED, **chosen) if settings.varies else Variety(**chosen)


def _with_default_difficulty(recipe: Recipe) -> Recipe:
    """In the default curriculum, a simulator that lacks the default difficulty plays its nearest."""
    if [stage.difficulty for stage in recipe.curriculum] != [{DEFAULT_DIFFICULTY: 1}]:
        return recipe
    stage = recipe.curriculum[0].model_copy(update={"difficulty": {DEFAULT_DIFFICULTY: 1.0}})
    return recipe.model_copy(update={"curriculum": [stage]})
