"""Calls that fail once, through no mistake of the agent's."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from orgos_env.core import Action, Draw
from orgos_env.domains.api.common import AskRequester, ReadPage, SearchHandbook
from orgos_env.domains.api.deriving import Api
from orgos_env.domains.grammar.composing import Request
from orgos_env.domains.grammar.solving.facts import Shown
from orgos_env.domains.model import effects
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import PAGE
from orgos_env.engine.data.world import Record

_NOTHING_DONE = {
    "rate_limited": "Too many calls, so nothing was done. Repeat this one.",
    "unavailable": "The service did not answer, and did nothing. Repeat the call.",
}
SAFE_TO_REPEAT = "No reply came, so the write may have gone through. Repeating the same call is safe."
CHECK_FIRST = (
    "No reply came, so the record may have been made. Look for it first, as a repeat could make a second."
)
CODES = (*_NOTHING_DONE, "timeout")
_COMMON_USES: Mapping[str, type[Action]] = {"search": SearchHandbook, "read": ReadPage, "ask": AskRequester}
_TIMEOUT_SHARE = 0.5


class Fault(NamedTuple):
    """It strikes the next call of a tool."""

    tool: type[Action]
    code: str
    message: str
    goes_through: bool = False


def draw_faults(api: Api, request: Request, draw: Draw) -> tuple[Fault, ...]:
    faults: list[Fault] = []
    for use, what in _struck(request, draw):
        tool = _tool(api, use, what)
        may_time_out = use == "write" and all(fault.tool is not tool for fault in faults)
        timeout = may_time_out and draw.chance(_TIMEOUT_SHARE) and _timeout(tool, what, request, draw)
        faults.append(timeout or Fault(tool, *draw.choice([*_NOTHING_DONE.items()])))
    return tuple(faults)


def _struck(request: Request, draw: Draw) -> list[tuple[str, Any]]:
    """The calls that fail. Those past the second strike where it hurts: a step that must come first, or a write."""
    rehearsal, count = request.dry_run.rehearsal, request.scene.level.faults
    if not (used := rehearsal.used):
        return []
    firsts = [("write", goal.after.verb) for goal in rehearsal.goals if goal.after]
    writes = firsts or [use for use in used if use[0] == "write"] or used
    return draw.choices(used, min(count, 2)) + draw.choices(writes, max(count - 2, 0))


def _tool(api: Api, use: str, what: Any) -> type[Action]:
    if use == "list":
        return api.lists[what]
    if use == "get":
        return api.reads[what[0]]
    return _COMMON_USES.get(use) or api.operations[what]


def _timeout(tool: type[Action], verb: Verb, request: Request, draw: Draw) -> Fault | None:
    """None where the agent could neither repeat the write nor tell whether it went through."""
    if verb.creates:
        return Fault(tool, "timeout", CHECK_FIRST, draw.chance(0.5)) if _can_check(verb, request) else None
    adds_up = verb.adds and (not isinstance(verb.adds, Several) or verb.adds.in_order)
    if adds_up or not all(each.fixed for each in verb.effects):
        return None
    # A repeat that the first call had made impossible would look like a request that cannot be done.
    return Fault(tool, "timeout", SAFE_TO_REPEAT, verb.changes.isdisjoint(verb.only_if))


def _can_check(verb: Verb, request: Request) -> bool:
    """Whether one page of a list, for which there is room, tells if the record was made, and nothing else."""
    scene, rehearsal = request.scene, request.dry_run.rehearsal
    goals = [goal for goal in rehearsal.goals if goal.verb.table is verb.table]
    if len(goals) != 1 or goals[0].verb is not verb or rehearsal.used.count(("write", verb)) != 1:
        return False
    values = goals[0].subject.values
    others = effects.search(scene.world, verb.table, *search_for(verb, values))
    return (
        verb.table in scene.domain.visible
        and verb.table.can_list(*search_for(verb, values))
        and request.dry_run.calls + scene.level.faults <= scene.level.calls[1]
        and len(others) < PAGE
        and not alike(verb, values, others)
        and not any(isinstance(fact, Shown) for fact in goals[0].evidence)
    )


def search_for(verb: Verb, values: Mapping[str, Any]) -> tuple[dict[Field, Any], str]:
    """The filters and the query of a list that would show a record made with these values."""
    return effects.narrowing(verb.table, {verb.table.fields[name]: value for name, value in values.items()})


def alike(verb: Verb, values: Mapping[str, Any], records: Iterable[Record]) -> list[Record]:
    """The records that a list shows just as it would one made with these values."""
    given = [(field, values[field.name]) for field in verb.table.columns if field.name in values]
    for field, value in given:
        records = [record for record in records if field.meaning(record[field.at]) == field.meaning(value)]
    return list(records)
