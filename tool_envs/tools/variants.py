"""The subclasses that `configure` makes at run time, and their picklable factories."""

import threading
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from orgos_env.core import Grade, Simulator
from orgos_env.core.remaking import Remade
from orgos_env.core.result import echo, suggest
from tool_envs.errors import UsageError, as_names, user_options
from tool_envs.tools.method import member_name
from tool_envs.tools.rewards import default_reward

if TYPE_CHECKING:
    from orgos_env.core.chat import Judge

Rewording: TypeAlias = Callable[[str, list[dict[str, str]]], str]
"""From the user's next message, and the messages in words so far, to what the agent is sent."""

SYSTEM_PROMPT = "Do the task with the tools. When it is done, reply without calling a tool."


class ToolSettings(NamedTuple):
    tools: tuple[str, ...] | None = None
    tasks: tuple[str, ...] | None = None
    reward: Callable[[Grade], float] = default_reward
    system_prompt: str | None = None
    user: Rewording | None = None
    judge: "Judge | None" = None

    def prompt(self, simulator: Simulator) -> str:
        """The system prompt that does not depend on the episode."""
        return next(
            text for text in (self.system_prompt, simulator.system_prompt, SYSTEM_PROMPT) if text is not None
        )

    def narrowed(
        self,
        simulator: Simulator,
        available: Collection[str],
        tools: Iterable[str] | None,
        tasks: Iterable[str] | None,
    ) -> "ToolSettings":
        """These settings with only the named tools, and those that the named tasks need."""
        offered = set() if tools is None else set(as_names("tools", tools))
        if unknown := sorted(offered.difference(available)):
            raise UsageError(f"There is no tool {echo(unknown[0])}. {suggest(unknown[0], available)}")
        chosen: tuple[str, ...] = ()
        if tasks is not None:
            with user_options():
                chosen = tuple(dict.fromkeys(map(simulator.task_name, as_names("tasks", tasks))))
        for task in map(simulator.tasks.__getitem__, chosen):
            offered.update(*map(task.toolkit, filter(task.offers, simulator.difficulties)))
        return self._replace(tools=tuple(sorted(offered)) or self.tools, tasks=chosen or self.tasks)


class Variant(NamedTuple):
    """All that a variant is made from: a tool class, and an environment class if that has none."""

    base: type[Any]
    env_class: type[Any] | None
    settings: ToolSettings

    def factory(self) -> Callable[[], Any]:
        make: Callable[[], Any] = _class_of(self)._factory
        return make


# TRL scores a rollout only if its type is that of the first instance, so each variant is made once.
# The variants of a class are in a list, because a reward need not be hashable.
_MADE: defaultdict[type[Any], list[type[Any]]] = defaultdict(list)
_NAMES: Counter[str] = Counter()
_LOCK = threading.Lock()


def _build(variant: Variant) -> Any:
    return _class_of(variant)()


def _class_of(variant: Variant) -> type[Any]:
    base, env_class, settings = variant
    origin = env_class or base
    with _LOCK:
        for made in _MADE[origin]:
            if made._variant == variant:
                return made
        members: dict[str, Any] = {
            "_variant": variant,
            "_remake": (_class_of, (variant,)),
            "_settings": settings,
            "_factory": staticmethod(partial(_build, variant)),
            "__module__": origin.__module__,
        }
        if env_class:
            members["env_class"] = env_class
        names = env_class.simulator.catalog if env_class else base._tool_names
        members |= {
            member_name(name): None for name in names if settings.tools and name not in settings.tools
        }
        make = Remade if type(base) is type else type
        _MADE[origin].append(make(_name(origin, settings), (base,), members))
        return _MADE[origin][-1]


def _name(origin: type[Any], settings: ToolSettings) -> str:
    """TRL logs a reward under its class's name, so the name is distinct, and the same in every process."""
    reward = getattr(settings.reward, "__qualname__", type(settings.reward).__qualname__)
    prompt = SYSTEM_PROMPT if settings.system_prompt is None else settings.system_prompt
    digest = zlib.crc32(ascii((settings.tools, settings.tasks, reward, prompt)).encode())
    name = f"{origin.__name__}_{digest:08x}"
    _NAMES[name] += 1
    return f"{name}_{_NAMES[name]}" if _NAMES[name] > 1 else name
