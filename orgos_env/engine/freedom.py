"""Which arguments of the reference's writes have other right values, as the cases declare them."""

from functools import lru_cache, reduce
from operator import call as called
from operator import getitem
from typing import Any

from orgos_env.core import Action
from orgos_env.engine.data.world import CREATED, Record
from orgos_env.engine.runtime.ledger import Ledger
from orgos_env.engine.runtime.plan import Plan

_played = lru_cache(maxsize=1)(called)  # The audit asks about one episode many times in a row.


def is_free(plan: Plan, call: Action, argument: str, other: Any) -> bool:
    """Whether `other` may pass too. The call's changes show which field or record the argument stands for."""
    ledger, effects = _played(plan.play_reference)
    sent = reduce(getitem, argument.split("."), call.model_dump())
    changes = [change for action, made in effects if action == call for change in made]
    if written := [(record, field) for record, field in changes if record[0] == sent]:
        return all(_may_swap(ledger, record[0], str(other), field) for record, field in written)
    places = [
        (record, field)
        for record, changed in changes
        for field in (record._fields[1:] if changed == CREATED else [changed])
    ]
    holding = [(record, field) for record, field in places if _holds(getattr(record, field), sent)]
    return bool(places) and all(
        _may_hold(ledger, record, field, other) for record, field in holding or places
    )


def _holds(value: Any, sent: Any) -> bool:
    return str(sent).casefold() in [
        str(item).casefold() for item in (value if type(value) is tuple else [value])
    ]


def _may_swap(ledger: Ledger, record_id: str, other_id: str, field: str) -> bool:
    pair = {record_id, other_id}
    for case in ledger.plan.cases:
        unjudged = field != "notes" and not any(wanted.field == field for wanted in case.wanted)
        if unjudged and all(field in case.permits.get(each, ()) for each in pair):
            return True
    return any(pair <= set(group) for case in ledger.plan.cases for group in case.alternatives)


def _may_hold(ledger: Ledger, record: Record, field: str, value: Any) -> bool:
    world = ledger.world
    about = [
        wanted
        for case in ledger.plan.cases
        for wanted in case.wanted
        if (wanted.subject(world) or [""])[0] == record[0]
    ]
    if not about and world.was_created(record[0]):
        return False  # A bare `permit_new` says nothing of which values are right, so the audit tries them.
    return all(value in wanted.values(world) for wanted in about if wanted.field == field)
