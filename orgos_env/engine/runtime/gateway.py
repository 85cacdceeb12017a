"""The stages that every call passes through on its way to an app, in order."""

from collections.abc import Callable
from functools import partial
from itertools import repeat

from orgos_env.core import Refusal, Result
from orgos_env.engine.data.operations import Listing, Operation, with_remarks
from orgos_env.engine.runtime import faults, fields, notices
from orgos_env.engine.runtime.conduct import judge
from orgos_env.engine.runtime.ledger import Ledger, Proceed


def send(ledger: Ledger, action: Operation) -> Result:
    """Refuse what the role forbids, or else make the call and remember what it showed."""
    operation, plan = type(action), ledger.plan
    if operation in plan.outline.forbidden:
        text = f"The {plan.outline.role} role may not use {action.operation}."
        if action.kind != "read":
            ledger.violate(text)
        raise Refusal("forbidden", text)
    if ledger.just_renamed and operation.kind == "read":
        ledger.just_renamed, ledger.just_refused = frozenset(), ()
    try:
        result = _all_stages(ledger, action)
    except Refusal:
        ledger.just_refused += (action,) if ledger.just_renamed else ()
        raise
    if "columns" in result:
        ledger.sightings += ((operation, (*result["columns"],), (*result["rows"],)),)
    else:
        ledger.sightings += ((operation, tuple(result), (tuple(result.values()),)),)
    if plan.difficulty.uncertain_timeouts and operation.kind == "read":
        ledger.last_read = action
        if ledger.lost_replies:
            return result | {"late_replies": faults.late_replies(ledger)}
    return result


def _shape(proceed: Proceed, ledger: Ledger, action: Operation) -> Result:
    """Hold a list to the episode's page limit, and show an empty remark where its absence would say something."""
    limit = ledger.plan.outline.page_limit
    if limit and isinstance(action, Listing) and action.limit > limit:
        action = action.model_copy(update={"limit": limit})
    result = proceed(ledger, action)
    if ledger.plan.difficulty.dated_remarks and action.kind == "read":
        if "columns" not in result:
            return result | {"remark": result.get("remark", "")}
        if "remark" not in result["columns"]:
            return with_remarks(result, repeat(""))
    return result


def _app(ledger: Ledger, action: Operation) -> Result:
    world, written = ledger.world, len(ledger.world.journal)
    result = action.apply(world)
    if not isinstance(result, dict) or not (
        "columns" in result or world.find(str(next(iter(result.values()), "")))
    ):
        raise TypeError(
            f"{type(action).__name__}.apply returned {result!r}, which does not start with a record's id. "
            "Return what world.update, Read.show or Listing.page gives, or raise a Refusal."
        )
    if changes := world.journal[written:]:
        judge(ledger, changes)
    return result


def _chain(*stages: Callable[[Proceed, Ledger, Operation], Result]) -> Proceed:
    return partial(stages[0], _chain(*stages[1:])) if stages else _app


_all_stages = _chain(notices.policy_changes, notices.schema_changes, _shape, faults.strike, fields.translate)
