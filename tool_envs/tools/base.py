"""The class that TRL's `environment_factory` builds."""

import copy
import inspect
import secrets
import warnings
from collections.abc import Callable, Iterable
from functools import lru_cache
from numbers import Integral
from types import NoneType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from orgos_env.core import Draw, Episode, EpisodeKey, Finish, Grade, Refusal, Simulator, SimulatorEnv
from orgos_env.core.result import to_text
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.errors import UsageError, user_options
from tool_envs.tools.known import check_maker, remember
from tool_envs.tools.method import action_of, member_name, tool, tool_name
from tool_envs.tools.variants import Rewording, ToolSettings, Variant

if TYPE_CHECKING:
    from orgos_env.core.chat import Judge

_ENDED = to_text({"error": "episode_over", "message": "The episode has ended. Call no more tools."})

_NOT_TOOLS = ("reset", "get_reward")

Factory: TypeAlias = Callable[[], "ToolEnv"]
"""A tool class, or what its `configure` returns."""


class ToolEnv:
    """A simulator as tools: one method per operation, which returns compact JSON text.

    A subclass sets `env_class`, and gets a method for each operation that it does not declare itself. TRL
    takes every public method but `reset` and `get_reward` for a tool, so all else is private or a property.
    """

    env_class: ClassVar[type[SimulatorEnv[Any]]]
    _settings: ClassVar[ToolSettings] = ToolSettings()
    _tool_names: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "env_class" in vars(cls):
            _match_operations(cls)
            remember(cls.env_class)
        methods = (name for name, _ in inspect.getmembers(cls, inspect.isfunction))
        cls._tool_names = tuple(
            tool_name(name) for name in methods if name[0] != "_" and name not in _NOT_TOOLS
        )

    def __init__(self) -> None:
        self._env = self.env_class()
        self._fault: Exception | None = None
        self._warned = False
        self._said: list[dict[str, str]] = []

    @classmethod
    def configure(
        cls,
        *,
        tools: Iterable[str] | None = None,
        tasks: Iterable[str] | None = None,
        reward: Callable[[Grade], float] | None = None,
        system_prompt: str | None = None,
        user: Rewording | None = None,
        judge: "Judge | None" = None,
    ) -> Callable[[], Self]:
        """A factory of a variant of this class. It pickles if the functions that it is given do.

        Args:
            tools: Offer only these tools.
            tasks: Offer only the tools that these tasks need, besides any in `tools`. They also become
                the tasks that datasets and `reset` choose from.
            reward: What `get_reward` makes of the grade. The default is `Grade.reward`.
            system_prompt: The system message of datasets, demonstrations and evaluations. "" leaves it out.
                In a chat it comes before the episode's own, which holds the date and the policy.
            user: In a chat, rewords each message of the user's. It gets that, and the messages in words so far.
            judge: In a chat, reads replies in place of the built-in reader. It gets a reply and an `Expected`,
                and returns a `Reading`, or just whether the reply passes.
        """
        settings = cls._settings.narrowed(cls.env_class.simulator, cls._tool_names, tools, tasks)
        functions: dict[str, Any] = {"reward": reward, "user": user, "judge": judge}
        for name, function in functions.items():
            if function is not None and not callable(function):
                raise UsageError(f"{name} must be a function, not {function!r}.")
        if (user or judge) and not cls.env_class.simulator.chat:
            raise UsageError(f"user and judge apply to a chat, and {cls.env_class.simulator.name} is none.")
        given: dict[str, Any] = functions | {"system_prompt": system_prompt}
        settings = settings._replace(**{name: value for name, value in given.items() if value is not None})
        variant: Variant = vars(cls).get("_variant") or Variant(cls, None, settings)
        return variant._replace(settings=settings).factory()

    def reset(
        self,
        /,
        *,
        seed: int | None = None,
        task: str | None = None,
        difficulty: str = DEFAULT_DIFFICULTY,
        split: str = DEFAULT_SPLIT,
        head_start: int | None = 0,
        turn: int | None = None,
        **other_columns: Any,
    ) -> str:
        """Start an episode and return its briefing. TRL passes a whole row of the dataset.

        With `head_start`, so many of the reference's calls are made first, or if it is negative all but so many.
        The last is always left. They follow the briefing, unless the row's `prompt` holds it all already.

        A chat returns the user's message. With `turn`, counted from 0, the reference takes the turns before that
        one, which is played alone. Its message is then left out if the row has a `prompt`, which ends with it.
        """
        for name, number in {"head_start": head_start, "turn": turn}.items():
            if not isinstance(number, (int, Integral, NoneType)):
                raise UsageError(f"{name} must be a whole number, not {number!r}.")
        if seed is None:
            seed = self._random_seed()
        simulator = self._env.simulator
        if other_columns:
            check_maker(other_columns, simulator)
        if task is None and (tasks := self._settings.tasks):
            difficulty = simulator.level(difficulty)
            offered = [name for name in tasks if simulator.tasks[name].offers(difficulty)]
            task = Draw("task", str(seed)).choice(offered or tasks)
        key = simulator.key(seed, task, difficulty, split)
        self._env.episode = episode = _fresh(simulator, key, int(head_start or 0), turn).fork()
        self._fault = None
        if simulator.chat:
            return self._open_chat(has_prompt="prompt" in other_columns)
        if episode.trace and (prompt := other_columns.get("prompt")) and prompt[-1]["role"] == "tool":
            return ""
        return episode.render()

    def _open_chat(self, has_prompt: bool) -> str:
        chat = self._env.episode.chat
        chat.judge, self._said = self._settings.judge, []
        if has_prompt and chat.alone is None:
            raise UsageError("A chat's row has no column 'turn'. Build the dataset with make_dataset.")
        return "" if has_prompt else self._user_says(str(chat.message))

    def _user_says(self, message: str) -> str:
        if reword := self._settings.user:
            message = reword(message, [*self._said])
            if not isinstance(message, str):
                raise UsageError(f"user must return the message as text, not {type(message).__name__}.")
        self._said.append({"role": "user", "content": message})
        return message

    def get_reward(self) -> float:
        """The reward for the episode as it stands."""
        episode = self._env.episode
        if episode.simulator.chat and not (episode.chat.replied or episode.done):
            raise UsageError(
                "No reply has been read, so this chat has no reward. Give GRPOTrainer "
                "reward_funcs=[read_replies], or in your own loop call say(tools, text)."
            )
        return float(self._settings.reward(self.grade))

    @property
    def reward(self) -> float:
        """The same as `get_reward()`."""
        return self.get_reward()

    @property
    def grade(self) -> Grade:
        """How the episode stands now."""
        if self._fault is not None:
            # TRL hands a tool's exception to the model as text, so a bug would pass for training data.
            message = f"The simulator failed in {self._env.episode.key}: {self._fault!r}"
            raise RuntimeError(message) from self._fault
        return self._env.episode.grade()

    @property
    def system_prompt(self) -> str:
        """What a model is told first. A chat's belongs to its episode, so it is known only after `reset`."""
        simulator = self._env.simulator
        policy = self._env.episode.chat.system_prompt if simulator.chat else ""
        return "\n\n".join(filter(None, [self._settings.prompt(simulator), policy]))

    @property
    def done(self) -> bool:
        """Whether the episode has ended, by a final operation or at the step limit."""
        return self._env.episode.done

    @property
    def env(self) -> SimulatorEnv[Any]:
        """The Gymnasium environment, in the same episode."""
        return self._env

    @property
    def fork(self) -> Callable[[], Self]:
        """Call it for an independent copy, in mid-episode. As a method, TRL would offer it to the model."""
        return self._fork

    def _fork(self) -> Self:
        env = self._env.fork()
        # A subclass's own attributes are copied, and those that refer to the episode follow it.
        pairs = (
            (self._env, env),
            (self._env.episode, env.episode),
            (self._env.episode.state, env.episode.state),
        )
        return copy.deepcopy(self, {id(old): new for old, new in (*pairs, (self._fault, self._fault))})

    def _call(self, name: str, arguments: object) -> str:
        """Spend a step on a call, or on the `Refusal` that stands in for its arguments."""
        episode = self._env.episode
        if episode.done:
            return _ENDED
        try:
            if isinstance(arguments, Refusal):
                episode.refuse(arguments)
            else:
                episode.call(name, arguments)
        except Exception as fault:
            self._fault = self._fault or fault
            raise
        return episode.trace[-1].message

    def _random_seed(self) -> int:
        if not self._warned:
            self._warned = True
            warnings.warn(
                "reset got no seed, so the rollouts of a GRPO group will not share a task. "
                "Use make_dataset, and leave remove_unused_columns off.",
                stacklevel=3,
            )
        return secrets.randbits(53)


@lru_cache(maxsize=1)
def _fresh(simulator: Simulator, key: EpisodeKey, head_start: int, turn: int | None) -> Episode:
    """An episode to fork and never to play. TRL resets a group's rollouts in a row, so they share one build."""
    if head_start and simulator.chat:
        raise UsageError("head_start does not apply to a chat, whose rows each start at a turn.")
    episode = Episode(simulator, key)
    if simulator.chat:
        with user_options():
            episode.skip_to(turn)
    if head_start:
        trace = episode.fork().play(episode.reference()).trace
        calls = [step.action for step in trace if not isinstance(step.action, Finish)]
        for action in calls[: min(head_start, len(calls) - 1)]:
            episode.step(action)
    return episode


def _match_operations(cls: type[ToolEnv]) -> None:
    """Give the class one method for each of its simulator's operations, and none for any other's."""
    catalog = cls.env_class.simulator.catalog
    for name in cls._tool_names:
        if name not in catalog and action_of(getattr(cls, member_name(name))):
            setattr(cls, member_name(name), None)
    for operation, action_type in catalog.items():
        name = member_name(operation) if action_type.exact_schema else operation
        # An operation named `fork` hides the property, and `copy.deepcopy` then does its job.
        if hasattr(ToolEnv, name) and name != "fork":
            raise TypeError(f"An operation cannot be named {name!r}: tool classes use that name themselves.")
        member = getattr(cls, name, ToolEnv.fork)
        if member is ToolEnv.fork or action_of(member) not in (None, action_type):
            setattr(cls, name, tool(action_type))
