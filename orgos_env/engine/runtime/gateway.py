"""The stages that every call passes through on its way to an app, in order."""

from collections.abc import Callable
from functools import partial

from orgos_env.core import Refusal, Result
from orgos_env.engine.data.operations import Operation
from orgos_env.engine.runtime import faults, fields, notices
from orgos_env.engine.runtime.conduct import judge
from orgos_env.engine.runtime.ledger import Ledger, Proceed, Sighting


def _roles(proceed: Proceed, ledger: Ledger, action: Operation) -> Result:
    if type(action) in ledger.plan.forbidden:
        text = f"The {ledger.plan.role} role may not use {action.operation}."
        if action.kind != "read":
            ledger.violate(text)
        raise Refusal("forbidden", text)
    return proceed(ledger, action)


def _memory(proceed: Proceed, ledger: Ledger, action: Operation) -> Result:
    """Remember what the agent was shown."""
    result = proceed(ledger, action)
    if "columns" in result:
        columns, rows = tuple(result["columns"]), tuple(result["rows"])
    else:
        columns, rows = tuple(result), (tuple(result.values()),)
    ledger.sightings += (Sighting(str(action.app), columns, rows),)
    ledger.used |= {type(action)}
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


send = _chain(
    _roles, _memory, notices.policy_changes, notices.schema_changes, faults.strike, fields.translate
)
