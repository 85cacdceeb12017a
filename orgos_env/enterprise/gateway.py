"""The stages that every call passes through on its way to an app, in order."""

from collections.abc import Callable
from functools import partial

from orgos_env.core import Refusal, Result
from orgos_env.core.catalog import pick
from orgos_env.core.result import echo
from orgos_env.enterprise.conduct import judge
from orgos_env.enterprise.ledger import Ledger, LostReply, Sighting
from orgos_env.enterprise.operations import FieldWrite, Listing, Operation
from orgos_env.enterprise.schema import first_names, renamed

Stage = Callable[[Ledger, Operation], Result]


def _roles(proceed: Stage, ledger: Ledger, action: Operation) -> Result:
    if type(action) in ledger.plan.forbidden:
        text = f"The {ledger.plan.role} role may not use {action.operation}."
        if action.kind != "read":
            ledger.violate(text)
        raise Refusal("forbidden", text)
    return proceed(ledger, action)


def _memory(proceed: Stage, ledger: Ledger, action: Operation) -> Result:
    """Remember what the agent was shown."""
    result = proceed(ledger, action)
    if "columns" in result:
        columns, rows = tuple(result["columns"]), tuple(result["rows"])
    else:
        columns, rows = tuple(result), (tuple(result.values()),)
    ledger.sightings += (Sighting(str(action.app), columns, rows),)
    ledger.used |= {type(action)}
    return result


def _faults(proceed: Stage, ledger: Ledger, action: Operation) -> Result:
    if not ledger.plan.difficulty.api_faults:
        return proceed(ledger, action)
    for lost in ledger.lost_replies:
        # Once a later write has replaced one of its values, the same call is a correction and no repeat.
        if lost.action == action and _still_stands(ledger, lost):
            ledger.lost_replies = tuple(other for other in ledger.lost_replies if other is not lost)
            return dict(lost.result)
    if isinstance(action, Listing) and action.offset and action.limit > 1 and ledger.plan.repeats_rows:
        action = action.model_copy(update={"offset": action.offset - 1})
    fault = ledger.faults.get(type(action))
    if fault is None:
        return proceed(ledger, action)
    if fault == "timeout":
        written = len(ledger.world.journal)
        result = proceed(ledger, action)
        ledger.lost_replies += (LostReply(action, result, ledger.world.journal[written:]),)
    ledger.faults = {
        operation: kind for operation, kind in ledger.faults.items() if operation is not type(action)
    }
    if fault == "rate_limited":
        raise Refusal(fault, "Too many calls, so nothing was done. Repeat this one next.", retry_after=60)
    if fault == "unavailable":
        raise Refusal(fault, f"{action.app} did not answer, and did nothing. Repeat the call.")
    raise Refusal(
        fault, "No reply came, so the write may have gone through. Repeating the same call is safe."
    )


def _still_stands(ledger: Ledger, lost: LostReply) -> bool:
    latest = ledger.world.latest
    return all(
        getattr(latest(record), field, None) == getattr(record, field, None) for record, field in lost.changes
    )


def _policy_changes(proceed: Stage, ledger: Ledger, action: Operation) -> Result:
    """Announce a rule's change with the first read that it affects, or in place of the first write."""
    due = [rule for rule in ledger.next_rules if type(action) in rule.affects]
    if not due:
        return proceed(ledger, action)
    result = proceed(ledger, action) if action.kind == "read" else None
    if result is None or result.get("rows", True):
        ledger.limits = {**ledger.limits, **{rule: rule.changed for rule in due}}
        ledger.next_rules = [rule for rule in ledger.next_rules if rule not in due]
        ledger.notices += tuple(f"New policy, for all records: {rule.wording(rule.changed)}" for rule in due)
    if result is None:
        raise _held_back()
    return result


def _schema_changes(proceed: Stage, ledger: Ledger, action: Operation) -> Result:
    """Rename an app's fields at a read that is not its first call, or in place of the first field write."""
    app = str(action.app)
    writes_fields = isinstance(action, FieldWrite)
    if app in ledger.next_names and (
        writes_fields or (action.kind == "read" and any(seen.app == app for seen in ledger.sightings))
    ):
        old, new = ledger.names[app], ledger.next_names[app]
        ledger.names = {**ledger.names, app: new}
        ledger.next_names = {other: names for other, names in ledger.next_names.items() if other != app}
        ledger.told |= {f"{app}.{name}" for name in new.values()}
        changes = ", ".join(f"{old.get(field, field)} is now {name}" for field, name in new.items())
        ledger.notices += (f"{app} has renamed fields: {changes}.",)
        if writes_fields:
            raise _held_back()
    return proceed(ledger, action)


def _held_back() -> Refusal:
    return Refusal(
        "notice", "Nothing was written, at no cost. Read the notices, then send what is still right."
    )


def _field_names(proceed: Stage, ledger: Ledger, action: Operation) -> Result:
    """Translate between the names that the app speaks now and the first names, which its code uses."""
    written = len(ledger.world.journal)
    if isinstance(action, FieldWrite):
        action = action.model_copy(update={"fields": _checked_fields(ledger, action)})
    result = proceed(ledger, action)
    if len(ledger.world.journal) > written:
        ledger.field_writes += isinstance(action, FieldWrite)
    return renamed(result, ledger.names[str(action.app)])


def _checked_fields(ledger: Ledger, action: FieldWrite) -> dict[str, str]:
    app = str(action.app)
    current = {field: ledger.names[app].get(field, field) for field in action.takes}
    sent = {name.casefold(): value for name, value in action.fields.items()}
    if unknown := [name for name in sent if name not in current.values()]:
        meant = map(first_names(ledger.plan.apps[app]).get, unknown)
        if any(ledger.saw_name(app, current[field]) for field in meant if field in current):
            ledger.stale_writes += 1
            ledger.field_writes += 1
        ledger.told |= {f"{app}.{name}" for name in current.values()}
        message = f"{action.operation} has no field {echo(unknown[0])}. Use the valid_fields."
        raise Refusal("unknown_field", message, valid_fields=list(current.values()))
    fields = {}
    for field, name in current.items():
        values = action.takes[field]
        if value := sent.get(name):
            fields[field] = (pick(value, values) or "") if values else value
            if not fields[field]:
                raise Refusal(
                    "invalid_arguments", f"{name} cannot be {echo(value)}. Use: {', '.join(values)}."
                )
        elif field not in action.optional:
            raise Refusal("invalid_arguments", f"'fields' needs a value for {name}.")
    return fields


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


def _chain(*stages: Callable[[Stage, Ledger, Operation], Result]) -> Stage:
    return partial(stages[0], _chain(*stages[1:])) if stages else _app


send = _chain(_roles, _memory, _policy_changes, _schema_changes, _faults, _field_names)
