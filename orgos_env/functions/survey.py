"""Playing a few seeds when a simulator is made, to find faults early and to learn what the functions do."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple, TypeVar

from orgos_env.core import Catalog, EpisodeKey
from orgos_env.core.sampling import sample_action
from orgos_env.core.simulator import DEFAULT_SPLIT
from orgos_env.functions.answer import SubmitAnswer
from orgos_env.functions.changes import changes, place_name
from orgos_env.functions.data import NotData
from orgos_env.functions.options import options
from orgos_env.functions.pair import Pair
from orgos_env.functions.plan import Plan
from orgos_env.functions.snapshot import snapshot
from orgos_env.functions.solving import talks
from orgos_env.functions.ticket import AskRequester, DeclineRequest
from orgos_env.functions.tool import Tools

T = TypeVar("T")

_SEEDS = 3  # For each task and difficulty.
_BYTES = 5_000_000  # After states of this size in all, each task gets only one episode.


class Survey(NamedTuple):
    reads: set[str]
    """The tools that were seen to return something, and never to change anything. Any other may write."""
    needs: dict[str, set[str]]
    """By task, the tools that solving it was seen to take."""
    keys: list[EpisodeKey]
    """The episodes that could be built."""


def survey(pairs: Mapping[str, Pair], tools: Tools, catalog: Catalog, difficulties: Sequence[str]) -> Survey:
    shows, writes, keys = set[str](), set[str](), list[EpisodeKey]()
    needs = {task: declared(pair) for task, pair in pairs.items()}
    budget = _BYTES
    for seed, difficulty, (task, pair) in product(range(_SEEDS), difficulties, pairs.items()):
        if budget < 0 and task in {key.task for key in keys}:
            continue
        key = EpisodeKey("", task, difficulty, DEFAULT_SPLIT, seed)
        if plan := _checked(pair, key, tools, catalog):
            keys.append(key)
            budget -= plan.start.stored.size
            _check_wrapped_async(plan, catalog, key)
            shows |= {call.action.operation for call in plan.solution.calls if call.value is not None}
            writes |= set(_writes(plan, key))
            needs[task] |= {action.operation for action in plan.actions}
            if plan.answer:
                needs[task].add(SubmitAnswer.operation)
    return Survey(shows - writes - {pair.policy.hands_over for pair in pairs.values()}, needs, keys)


def declared(pair: Pair) -> set[str]:
    """The tools that the signature of `solve` calls for, even if few seeds use them."""
    names = {AskRequester.operation, DeclineRequest.operation} if talks(pair.solve) else set()
    return names | {SubmitAnswer.operation} if pair.declares_answer else names


def _checked(pair: Pair, key: EpisodeKey, tools: Tools, catalog: Catalog) -> Plan | None:
    """An episode that comes out the same twice."""
    if not (builds := _twice(lambda: pair.problem(key))):
        return None
    first, second = (
        (world.snapshot, each.request, snapshot([each.given, each.knows, each.agrees]))
        for each, world in builds
    )
    if first != second:
        place = next(iter(changes(first[0], second[0])), None)
        raise ValueError(
            f"build is not deterministic: one seed gave two problems, which differ in "
            f"{place_name(place.place) if place else 'the request, `given` or `knows`'}. Draw only from the "
            "`rng` that it is given, not from `random`, `uuid` or the clock, and keep nothing "
            "from one call to the next."
        )
    unsolved = iter(builds)
    if not (plans := _twice(lambda: pair.solved(*next(unsolved), tools, catalog))):
        return None
    one, two = plans
    if not one.tests and (unsteady := (one.target - two.target) + (two.target - one.target)):
        ends = changes(one.end.snapshot, two.end.snapshot, one.leeway) or unsteady
        raise ValueError(
            f"solve does not end the same twice, so no agent could match it. See {place_name(next(iter(ends)).place)}. "
            "If a function makes a random id or reads the clock, name that field in `free`."
        )
    return one


def _twice(make: Callable[[], T]) -> tuple[T, T] | None:
    try:
        return make(), make()
    except NotData:
        raise
    except Exception:  # It will be raised again, at `reset` and in the audit.
        return None


def _check_wrapped_async(plan: Plan, catalog: Catalog, key: EpisodeKey) -> None:
    """Only a call shows whether a plain wrapper runs its async function, or hands back the coroutine."""
    for name, tool in plan.tools.items():
        if inspect.iscoroutinefunction(inspect.unwrap(tool.function)):
            plan.after([sample_action(catalog[name], key.draw(), options(catalog[name], plan.values))])


def _writes(plan: Plan, key: EpisodeKey) -> Iterator[str]:
    """The tools that change the state: as the solution calls them, or with other arguments."""
    yield from (call.action.operation for call in plan.solution.writes)
    draw = key.draw().stream("survey")
    for action_type in dict.fromkeys(map(type, plan.actions)):
        with suppress(Exception):
            other = sample_action(action_type, draw, options(action_type, plan.values))
            if plan.after([other]).differs(plan.start):
                yield other.operation
