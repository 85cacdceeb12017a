"""The stages of a call at which a change of policy or of field names is announced."""

from orgos_env.core import Refusal, Result
from orgos_env.engine.data.operations import FieldWrite, Operation
from orgos_env.engine.runtime.ledger import Ledger, Proceed

NEW_POLICY = "New policy"


def policy_changes(proceed: Proceed, ledger: Ledger, action: Operation) -> Result:
    """Announce a rule's change with the first read that it affects, or in place of the first write."""
    due = [rule for rule in ledger.next_rules if type(action) in rule.affects]
    if not due:
        return proceed(ledger, action)
    result = proceed(ledger, action) if action.kind == "read" else None
    if result is None or result.get("rows", True):
        ledger.limits = {**ledger.limits, **{rule: ledger.next_rules[rule] for rule in due}}
        ledger.next_rules = {rule: new for rule, new in ledger.next_rules.items() if rule not in due}
        ledger.notices += tuple(
            f"{NEW_POLICY}, for all records: {rule.wording(ledger.limits[rule])}" for rule in due
        )
    if result is None:
        raise _held_back()
    return result


def schema_changes(proceed: Proceed, ledger: Ledger, action: Operation) -> Result:
    """Rename an app's fields at a read that is not its first call, or in place of the first field write."""
    app = str(action.app)
    writes_fields = isinstance(action, FieldWrite)
    if app in ledger.next_names and (
        writes_fields or (action.kind == "read" and any(seen[0].app == app for seen in ledger.sightings))
    ):
        old, new = ledger.names[app], ledger.next_names[app]
        ledger.names = {**ledger.names, app: new}
        ledger.next_names = {other: names for other, names in ledger.next_names.items() if other != app}
        ledger.just_renamed |= {app}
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
