"""From plain functions to an environment class."""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from orgos_env.core import Bounds, Observation, SimulatorEnv
from orgos_env.core.remaking import Remade
from orgos_env.core.simulator import DIFFICULTIES
from orgos_env.functions.definition import Definition
from orgos_env.functions.pair import Build, Pair
from orgos_env.functions.policy import Named, Order, StatedPolicy
from orgos_env.functions.problem import Goals, check_grading
from orgos_env.functions.solving import Solve
from orgos_env.functions.store import Store
from orgos_env.functions.tool import Mistakes, Tool

# A small world leaves few things to choose between, so luck alone may win up to a coin's toss.
_COIN_TOSS = Bounds(0.5, 0.5, 0.5, 0.5, script_success=0.5)


def from_functions(
    name: str,
    functions: Iterable[Callable[..., object]] | Mapping[str, Callable[..., object]],
    build: Build | Mapping[str, tuple[Build, Solve]],
    solve: Solve | None = None,
    *,
    goals: Goals | None = None,
    free: Collection[str] = (),
    unordered: Collection[str] = (),
    mistakes: type[Exception] | Iterable[type[Exception]] = (ValueError, LookupError),
    difficulties: Sequence[str] = DIFFICULTIES,
    revision: int = 1,
    bounds: Bounds = _COIN_TOSS,
    chat: bool = False,
    schemas: Iterable[Mapping[str, Any]] = (),
    policy: str = "",
    before: Order = (),
    hands_over: Named | None = None,
) -> type[SimulatorEnv[Observation]]:
    """Make a simulator from your own functions. It builds and solves a few seeds at once, to check them.

    Args:
        name: What logs call the simulator, and its task if it has only one.
        functions: The tools. Each takes the state first, and has types and a docstring for its other parameters.
            A dict gives them other names, such as `get-order`.
        build: Makes a `Problem` from a `random.Random`, and from `difficulty` and `split` if it takes them.
            For several tasks, give a dict of `(build, solve)` pairs by name.
        solve: Does the work, given `tools`, the problem's `given`, and a `User` if it takes a third argument.
            It returns any answer that is asked for.
        goals: Tests of the state, and of `given` if they take a second argument, by name. By default the goals
            are the changes that `solve` makes. Any other change that the goals do not need is damage.
        free: The fields that are never graded, such as notes, new ids and times: `note` or `orders.note`.
        unordered: The lists whose order is not graded, named in the same way.
        mistakes: The exceptions that are the agent's fault, as a `Refusal` always is. The agent is shown the
            message, and the state stays as it was. Any other is a bug, and is raised.
        difficulties: Those that `build` takes.
        revision: Logs carry it. Raise it whenever you change the episodes or the scores.
        bounds: What the audit allows to play that reads nothing.
        chat: Make each request a user's message, to which the agent replies in plain text. The reply must report
            a change truly, or state the answer. The simulator is then named as "shop.chat" is.
        schemas: Tools in OpenAI's or MCP's form. Each is shown unchanged for the function of its name, which
            then needs no types and no docstring.
        policy: What the agent is told before every request. In a chat it is the system prompt.
        before: Pairs of tools, or of lists of them. One of the first must succeed, on a record that `solve` calls
            it for, before any of the second. A result of `False` is no success. Say so in `policy` too.
        hands_over: The tool that passes the request to a person. It must be called if, and only if, `solve` does.
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w .-]*", name):
        raise TypeError(f"from_functions takes a name first, such as 'shop', not {name!r}.")
    if not difficulties or isinstance(difficulties, str):
        raise TypeError("difficulties is a list of names, such as ['easy', 'hard'].")
    check_grading(goals or {}, free=free, unordered=unordered)
    caught = tuple(mistakes) if isinstance(mistakes, Iterable) else (mistakes,)
    if not all(isinstance(each, type) and issubclass(each, Exception) for each in caught):
        raise TypeError("mistakes is a list of the classes of exceptions, such as [ValueError].")
    tasks: Mapping[str, Any] = build if isinstance(build, Mapping) and not solve else {name: (build, solve)}
    if not tasks or not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in tasks.values()):
        raise TypeError('Several tasks are a dict of pairs, such as {"refund": (build, solve)}.')
    tools = _tools(functions, caught, schemas)
    rules = StatedPolicy.of(policy, before, hands_over, tools)
    grading = dict(goals or {}), tuple(free), tuple(unordered), Store(), rules
    pairs = {task: Pair(pair[0], pair[1], *grading) for task, pair in tasks.items()}
    module = sys._getframe(1).f_globals.get("__name__", "__main__")  # As `namedtuple` does.
    name += ".chat" * chat
    return _env_class(
        Definition(name, tools, pairs, tuple(difficulties), revision, bounds, module, chat=chat)
    )


def _tools(functions: Iterable[Any], mistakes: Mistakes, schemas: Iterable[Any]) -> list[Tool]:
    named = list(functions.items()) if isinstance(functions, Mapping) else [("", each) for each in functions]
    if not schemas:
        return [Tool(function, mistakes, name) for name, function in named]
    from orgos_env.functions.given import given_tools  # jsonschema is slow to import.

    return given_tools(named, mistakes, schemas)


def _env_class(definition: Definition) -> type[SimulatorEnv[Observation]]:
    if "env_class" not in vars(definition):
        members = {
            "__module__": definition.module,
            "_definition": definition,
            "_remake": (_env_class, (definition,)),
            "simulator": definition.simulator,
            "observation_type": Observation,
        }
        name = re.sub(r"[\W_]", "", definition.name.title())
        vars(definition)["env_class"] = Remade(f"{name}Env", (SimulatorEnv,), members)
    made: type[SimulatorEnv[Observation]] = vars(definition)["env_class"]
    return made
