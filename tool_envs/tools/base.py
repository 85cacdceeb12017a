"""The class that TRL's `environment_factory` builds, and its configured subclasses."""

import inspect
import json
import secrets
import threading
import warnings
import zlib
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

from orgos_env.core import Draw, Episode, EpisodeKey, Grade, Refusal, Simulator, SimulatorEnv
from orgos_env.core.catalog import pick
from orgos_env.core.result import echo, suggest, to_text
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.errors import UsageError, user_options
from tool_envs.tools.method import action_of, tool
from tool_envs.tools.rewards import score_reward

SYSTEM_PROMPT = "Do the task with the tools. When it is done, reply without calling a tool."
_ENDED = to_text({"error": "episode_over", "message": "The episode has ended. Call no more tools."})

Factory: TypeAlias = Callable[[], "ToolEnv"]
"""A tool class, or what its `configure` returns."""

_Origin: TypeAlias = "type[ToolEnv] | type[SimulatorEnv[Any]]"


class _Settings(NamedTuple):
    tools: tuple[str, ...] | None = None
    tasks: tuple[str, ...] | None = None
    reward: Callable[[Grade], float] = score_reward
    system_prompt: str = SYSTEM_PROMPT


class ToolEnv:
    """A simulator as tools: one method per operation, which returns compact JSON text.

    A subclass sets `env_class`, and gets a method for each operation that it does not declare itself. TRL
    takes every public method but `reset` and `get_reward` for a tool, so all else is private or a property.
    """

    env_class: ClassVar[type[SimulatorEnv[Any]]]
    _settings: ClassVar[_Settings] = _Settings()
    _tool_names: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "env_class" in vars(cls):
            _match_operations(cls)
        methods = (name for name, _ in inspect.getmembers(cls, inspect.isfunction))
        cls._tool_names = tuple(name for name in methods if name[0] != "_" and name not in vars(ToolEnv))

    def __init__(self) -> None:
        self._env = self.env_class()
        self._fault: Exception | None = None
        self._warned = False

    @classmethod
    def configure(
        cls,
        *,
        tools: Iterable[str] | None = None,
        tasks: Iterable[str] | None = None,
        reward: Callable[[Grade], float] | None = None,
        system_prompt: str | None = None,
    ) -> Callable[[], Self]:
        """A factory of a variant of this class. It pickles if `reward` does.

        Args:
            tools: Offer only these tools.
            tasks: Offer only the tools that these tasks need, besides any in `tools`. They also become
                the tasks that datasets and `reset` choose from.
            reward: What `get_reward` makes of the grade. The default is its score.
            system_prompt: The system message of datasets, demonstrations and evaluations. "" leaves it out.
        """
        simulator, settings = cls.env_class.simulator, cls._settings
        offered = set() if tools is None else set(as_names("tools", tools))
        if unknown := sorted(offered.difference(cls._tool_names)):
            raise UsageError(f"There is no tool {echo(unknown[0])}. {suggest(unknown[0], cls._tool_names)}")
        if tasks is not None:
            with user_options():
                chosen = tuple(dict.fromkeys(map(simulator.task_name, as_names("tasks", tasks))))
            settings = settings._replace(tasks=chosen)
            for task in chosen:
                offered.update(*map(simulator.tasks[task].operations, simulator.difficulties))
        if offered:
            settings = settings._replace(tools=tuple(sorted(offered)))
        if reward is not None:
            if not callable(reward):
                raise UsageError(f"reward must be a function from a Grade to a float, not {reward!r}.")
            settings = settings._replace(reward=reward)
        if system_prompt is not None:
            settings = settings._replace(system_prompt=system_prompt)
        return _variant(vars(cls).get("_origin", cls), settings).factory

    def reset(
        self,
        /,
        *,
        seed: int | None = None,
        task: str | None = None,
        difficulty: str = DEFAULT_DIFFICULTY,
        split: str = DEFAULT_SPLIT,
        **other_columns: object,
    ) -> str:
        """Start an episode and return its briefing. TRL passes a whole row of the dataset."""
        if seed is None:
            seed = self._random_seed()
        if task is None and self._settings.tasks:
            task = Draw("task", str(seed)).choice(self._settings.tasks)
        simulator = self._env.simulator
        self._env.episode = episode = _fresh(simulator, simulator.key(seed, task, difficulty, split)).fork()
        self._fault = None
        return episode.state.briefing

    def get_reward(self) -> float:
        """The reward for the episode as it stands."""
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
    def done(self) -> bool:
        """Whether the episode has ended, by a final operation or at the step limit."""
        return self._env.episode.done

    @property
    def env(self) -> SimulatorEnv[Any]:
        """The Gymnasium environment, in the same episode."""
        return self._env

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
def _fresh(simulator: Simulator, key: EpisodeKey) -> Episode:
    """An episode to fork and never to play. TRL resets a group's rollouts in a row, so they share one build."""
    return Episode(simulator, key)


def call_tool(tools: ToolEnv, name: str, arguments: object = None) -> str:
    """Call a tool by name, with its arguments as a dict or as JSON text. A mistake costs a step."""
    name, offered = str(name), tools._tool_names
    found = name if name in offered else pick(name, offered)
    if found is None:
        message = f"There is no tool {echo(name)}. {suggest(name, offered)}"
        return tools._call(name, Refusal("unknown_operation", message))
    method = getattr(tools, found)
    if action_of(method):
        return tools._call(found, arguments)
    return _call_hand_written(tools, method, arguments)


def _call_hand_written(tools: ToolEnv, method: Callable[..., object], arguments: Any) -> str:
    try:
        given = json.loads(arguments) if isinstance(arguments, str) else arguments
        bound = inspect.signature(method).bind(**given or {})
    except (TypeError, ValueError, RecursionError) as error:
        message = f"Bad arguments for {method.__name__}: {echo(str(error))}."
        return tools._call(method.__name__, Refusal("invalid_arguments", message))
    return str(method(*bound.args, **bound.kwargs))


def as_names(what: str, names: Iterable[str]) -> list[str]:
    """One name or several, as a list."""
    listed = [names] if isinstance(names, str) else list(names)
    if not listed:
        raise UsageError(f"{what} is empty. Name at least one, or leave it out to get them all.")
    return listed


def _match_operations(cls: type[ToolEnv]) -> None:
    """Give the class one method for each of its simulator's operations, and none for any other's."""
    catalog = cls.env_class.simulator.catalog
    for name in cls._tool_names:
        if name not in catalog and action_of(getattr(cls, name)):
            setattr(cls, name, None)
    for name, action_type in catalog.items():
        if hasattr(ToolEnv, name):
            raise TypeError(f"An operation cannot be named {name!r}: tool classes use that name themselves.")
        if not hasattr(cls, name) or action_of(getattr(cls, name)) not in (None, action_type):
            setattr(cls, name, tool(action_type))


class _Variant(NamedTuple):
    origin: _Origin
    settings: _Settings
    tool_class: type[ToolEnv]
    factory: Callable[[], Any]


# TRL scores a rollout only if its type is that of the first instance, so each variant is made once.
# A list, because a reward need not be hashable.
_VARIANTS: list[_Variant] = []
_VARIANTS_LOCK = threading.Lock()


def tools_for(env_class: type[SimulatorEnv[Any]]) -> Factory:
    """A factory of tools for an environment class that has no tool class of its own."""
    return _variant(env_class, _Settings()).factory


def _build(origin: _Origin, settings: _Settings) -> ToolEnv:
    """What a factory calls. A class made at run time does not pickle, but the way to make it does."""
    return _variant(origin, settings).tool_class()


def _variant(origin: _Origin, settings: _Settings) -> _Variant:
    with _VARIANTS_LOCK:
        for variant in _VARIANTS:
            if variant.origin is origin and variant.settings == settings:
                return variant
        members: dict[str, Any] = {"_origin": origin, "_settings": settings, "__module__": origin.__module__}
        if issubclass(origin, ToolEnv):
            base, names = origin, origin._tool_names
        else:
            base, names = ToolEnv, tuple(origin.simulator.catalog)
            members["env_class"] = origin
        members |= {name: None for name in names if settings.tools and name not in settings.tools}
        tool_class = type(_variant_name(origin, settings), (base,), members)
        _VARIANTS.append(_Variant(origin, settings, tool_class, partial(_build, origin, settings)))
        return _VARIANTS[-1]


def _variant_name(origin: _Origin, settings: _Settings) -> str:
    """TRL logs a reward under its class's name, so the name is distinct, and the same in every process."""
    reward = getattr(settings.reward, "__qualname__", type(settings.reward).__qualname__)
    digest = zlib.crc32(ascii((settings.tools, settings.tasks, reward, settings.system_prompt)).encode())
    name = f"{origin.__name__}_{digest:08x}"
    namesakes = sum(variant.tool_class.__name__.startswith(name) for variant in _VARIANTS)
    return f"{name}_{namesakes + 1}" if namesakes else name
