"""Playing a few seeds when a simulator is made, to find faults early and to learn what the functions do."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, product
from types import CodeType, FunctionType
from typing import NamedTuple

from orgos_env.core import Catalog, EpisodeKey
from orgos_env.core.sampling import sample_action
from orgos_env.core.simulator import DEFAULT_SPLIT
from orgos_env.functions.answer import SubmitAnswer
from orgos_env.functions.changes import changes, place_name
from orgos_env.functions.options import options
from orgos_env.functions.pair import Pair, UncopyableState
from orgos_env.functions.plan import Plan
from orgos_env.functions.snapshot import snapshot
from orgos_env.functions.tool import Tools
from orgos_env.functions.wire import as_result

_SEEDS = 3  # For each task and difficulty.


class Learnt(NamedTuple):
    reads: set[str]
    """The tools that were seen to return something, and never to change anything. Any other may write."""
    needs: dict[str, set[str]]
    """By task, the tools that solving it may take."""


def rehearse(
    pairs: Mapping[str, Pair], tools: Tools, catalog: Catalog, difficulties: Sequence[str]
) -> Learnt:
    shows, writes = set[str](), set[str]()
    needs = {task: _names(pair.solve, set()) & tools.keys() for task, pair in pairs.items()}
    for (task, pair), difficulty, seed in product(pairs.items(), difficulties, range(_SEEDS)):
        key = EpisodeKey("", task, difficulty, DEFAULT_SPLIT, seed)
        if plan := _checked(pair, key, tools, catalog):
            shows |= {call.action.operation for call in plan.solution.calls if call.result != as_result(None)}
            writes |= set(_writes(plan, key))
            needs[task] |= {action.operation for action in plan.actions}
        declared = inspect.signature(pair.solve).return_annotation not in (
            inspect.Signature.empty,
            None,
            "None",
        )
        if declared or (plan and plan.answer is not None):
            needs[task].add(SubmitAnswer.operation)
    return Learnt(shows - writes, needs)


def _names(code: object, seen: set[object]) -> set[str]:
    """The names in a function and in those that it calls, for the tools that only a rare seed needs."""
    if not isinstance(code, FunctionType | CodeType) or code in seen:
        return set()
    seen.add(code)
    if isinstance(code, CodeType):
        return set(code.co_names).union(*(_names(inner, seen) for inner in code.co_consts))
    names = _names(code.__code__, seen)
    called = [*map(code.__globals__.get, names), *inspect.getclosurevars(code).nonlocals.values()]
    return names.union(*(_names(each, seen) for each in called))


def _checked(pair: Pair, key: EpisodeKey, tools: Tools, catalog: Catalog) -> Plan | None:
    """An episode that comes out the same twice. One that raises will do so again at `reset` and in the audit."""
    try:
        builds = [
            (snapshot(each.given), each.request, world.snapshot)
            for each, world in map(pair.problem, [key] * 2)
        ]
    except UncopyableState:
        raise
    except Exception:
        return None
    if builds[0] != builds[1]:
        place = next(iter(changes(builds[0][2], builds[1][2])), None)
        raise ValueError(
            f"build is not deterministic: one seed gave two problems, which differ in "
            f"{place_name(place.place) if place else 'the request or `given`'}. Draw only from the `rng` that it "
            "is given, not from `random`, `uuid` or the clock, and keep nothing from one call to the next."
        )
    try:
        one, two = pair.plan(key, tools, catalog), pair.plan(key, tools, catalog)
    except Exception:
        return None
    if not one.tests and (unsteady := (one.target - two.target) + (two.target - one.target)):
        ends = (
            changes(one.solution.worlds[-1].snapshot, two.solution.worlds[-1].snapshot, one.free) or unsteady
        )
        raise ValueError(
            f"solve does not end the same twice, so no agent could match it. See {place_name(next(iter(ends)).place)}. "
            "If a function makes a random id or reads the clock, name that field in `free`."
        )
    return one


def _writes(plan: Plan, key: EpisodeKey) -> Iterator[str]:
    """The tools that change the state: as the solution calls them, or with other arguments."""
    worlds, draw = plan.solution.worlds, key.draw().stream("rehearsal")
    for action, (before, after) in zip(plan.actions, pairwise(worlds), strict=True):
        if after.differs(before):
            yield action.operation
    for action_type in dict.fromkeys(map(type, plan.actions)):
        with suppress(Exception):
            other = sample_action(action_type, draw, options(action_type, plan.values))
            if plan.after([other]).differs(plan.start):
                yield other.operation
