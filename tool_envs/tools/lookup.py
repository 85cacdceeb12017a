"""From the ways of naming a simulator to its tools, tasks and definition."""

import difflib
import os
from typing import Any, TypeAlias, cast

from orgos_env.core import Simulator, SimulatorEnv
from orgos_env.core.identity import Identity
from orgos_env.core.result import ECHO_LIMIT, echo
from orgos_env.core.simulator import DEFAULT_SPLIT
from tool_envs.errors import UsageError, user_options
from tool_envs.tools.base import Factory, ToolEnv
from tool_envs.tools.builtin import FACTORIES
from tool_envs.tools.domains import SETS, DomainSpec, built_in, domains_prompt, env_classes, is_domain, is_set
from tool_envs.tools.known import recall, remember
from tool_envs.tools.lists import is_tool_list, list_class
from tool_envs.tools.variants import ToolSettings, Variant

EnvSpec: TypeAlias = DomainSpec | Factory | type[SimulatorEnv[Any]]
"""A built-in name, a domain file, a tool list, "package.module:Class", a factory, or an environment class."""


def resolve(env: EnvSpec) -> Factory:
    """The factory of tools for a simulator, however it is named."""
    found = _find(env) if isinstance(env, str | os.PathLike) else env
    if isinstance(found, type) and issubclass(found, SimulatorEnv) and hasattr(found, "simulator"):
        own = (cls for cls in FACTORIES.values() if cls.env_class is found)
        return next(own, None) or Variant(ToolEnv, found, ToolSettings()).factory()
    if isinstance(found, type) and not (issubclass(found, ToolEnv) and hasattr(found, "env_class")):
        raise UsageError(f"{found.__name__} is neither a simulator's tool class nor its environment class.")
    if not callable(found):
        raise UsageError(f"{env!r} is not a simulator's name, a class or a factory.")
    return cast("Factory", found)


def _find(name: DomainSpec) -> Any:
    if is_tool_list(name):
        return list_class(name)
    if not isinstance(name, str) or is_domain(name):
        return env_classes(name)[0]
    if name in FACTORIES:
        return FACTORIES[name]
    if is_set(name):
        raise UsageError(f"{name} is a set of simulators, and this takes one. `orgos list` names them.")
    if ":" not in name:
        near = difflib.get_close_matches(
            name[:ECHO_LIMIT], [*FACTORIES, *SETS, *built_in()], n=1, cutoff=0.75
        )
        raise UsageError(
            f"Unknown simulator {echo(name)}.{f' Did you mean {near[0]}?' if near else ''} Choose from: "
            f"{', '.join([*FACTORIES, *SETS])}, a domain that `orgos list` names, FILE.toml, a tool list, "
            "or package.module:Class."
        )
    import pkgutil  # It is slow to import, and seldom needed.

    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        hint = " Is it installed, or on PYTHONPATH?" * isinstance(error, ModuleNotFoundError)
        raise UsageError(f"Cannot load {echo(name)}: {error}.{hint}") from error


def tool_class(env: EnvSpec | ToolEnv) -> type[ToolEnv]:
    """The class of a simulator's tools. Its `configure` works however the simulator was named."""
    if isinstance(env, ToolEnv):
        return type(env)
    make = resolve(env)
    if isinstance(make, type):
        return make
    try:
        tools = make()
    except TypeError as error:
        raise UsageError(f"{env!r} is not a factory of tools: {error}") from error
    if not isinstance(tools, ToolEnv):
        raise UsageError(f"{env!r} is not a factory of tools: it returned {type(tools).__name__}.")
    return type(tools)


def factory(env: EnvSpec) -> type[ToolEnv]:
    """A simulator's tool class, for `GRPOTrainer`'s `environment_factory`. It is made once, and it pickles.

    Args:
        env: A built-in name, the path of a domain file or a tool list, "package.module:Class", or an environment
            class. A tool list gives one class that shows all its tools. It warns of any that it cannot ask for,
            and `suite` gives sets that ask for all.
    """
    return tool_class(env)


def simulator_of(env: EnvSpec | ToolEnv) -> Simulator:
    return tool_class(env).env_class.simulator


def tool_names(env: EnvSpec | ToolEnv) -> tuple[str, ...]:
    """The tools on offer, in the order in which TRL shows them."""
    return tool_class(env)._tool_names


def task_names(env: EnvSpec | ToolEnv) -> tuple[str, ...]:
    """The tasks to play when none is named: those given to `configure`, or else all."""
    cls = tool_class(env)
    return cls._settings.tasks or tuple(cls.env_class.simulator.tasks)


def system_prompt(env: EnvSpec | ToolEnv) -> str:
    cls = tool_class(env)
    return cls._settings.prompt(cls.env_class.simulator)


def chat_hooks(env: EnvSpec | ToolEnv) -> dict[str, object]:
    """The `user` and the `judge` that were given to `configure`, if any."""
    settings = tool_class(env)._settings
    return {name: hook for name in ("user", "judge") if (hook := getattr(settings, name))}


def has_own_prompt(env: EnvSpec | ToolEnv) -> bool:
    """Whether the system prompt is a user's, and not one of this library's."""
    cls = tool_class(env)
    if cls._settings.system_prompt is not None:
        return True
    text = cls.env_class.simulator.system_prompt
    return text is not None and text != domains_prompt()


def check_tools(env: EnvSpec, task: str, difficulty: str, split: str = DEFAULT_SPLIT) -> None:
    """Raise a `UsageError` unless the task and difficulty exist and the tools on offer can solve them."""
    cls = tool_class(env)
    simulator = cls.env_class.simulator
    with user_options():
        key = simulator.key(0, task, difficulty, split)
    if missing := sorted(set(simulator.tasks[key.task].operations(key.difficulty)) - set(cls._tool_names)):
        raise UsageError(
            f"The chosen tools cannot solve {key.task} at {key.difficulty}. Add: {', '.join(missing)}."
        )


def loaded_class(name: str, maker: Identity | None = None) -> type[ToolEnv]:
    """The unrestricted tool class for a row's `environment` and `simulator`, where no factory was given."""
    if is_domain(name) and name.partition(".")[0] in built_in():
        remember(tool_class(name).env_class)  # A user's file of the same name may have been met first.
    if env_class := recall(name, maker):
        return tool_class(env_class)
    raise UsageError(f"No simulator is named {echo(name)}. Pass it as env, or import its tool class first.")
