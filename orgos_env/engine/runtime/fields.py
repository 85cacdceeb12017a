"""The stage of a call at which the names of fields are checked and translated."""

from collections.abc import Sequence

from orgos_env.core import Refusal, Result
from orgos_env.core.catalog import pick
from orgos_env.core.decoding import fold, given_twice
from orgos_env.core.parsing.arguments import NOTHING
from orgos_env.core.result import echo
from orgos_env.engine.authoring.names import FieldNames, first_names, renamed
from orgos_env.engine.data.operations import FieldWrite, Operation
from orgos_env.engine.runtime.ledger import Ledger, Proceed


def translate(proceed: Proceed, ledger: Ledger, action: Operation) -> Result:
    """Translate between the names that the app speaks now and the first names, which its code uses."""
    if action.kind == "read" or not isinstance(action, FieldWrite):
        result = proceed(ledger, action)
    else:
        written = len(ledger.world.journal)
        result = proceed(ledger, action.model_copy(update={"fields": _checked_fields(ledger, action)}))
        ledger.field_writes += len(ledger.world.journal) > written
    return renamed(result, ledger.names[str(action.app)])


def _checked_fields(ledger: Ledger, action: FieldWrite) -> dict[str, str]:
    app = str(action.app)
    current = {field: ledger.names[app].get(field, field) for field in action.takes}
    sent: dict[str, str] = {}
    for name, value in action.fields.items():
        if fold(first := sent.setdefault(name.casefold(), value)) != fold(value):
            raise given_twice(name.casefold(), first, value)
    if unknown := [name for name in sent if name not in current.values()]:
        _charge(ledger, action, {f: name for f, name in current.items() if name not in sent}, unknown)
        ledger.told |= {f"{app}.{name}" for name in current.values()}
        message = f"{action.operation} has no field {echo(unknown[0])}. Use the valid_fields."
        raise Refusal("unknown_field", message, valid_fields=list(current.values()))
    fields = {}
    for field, name in current.items():
        values = action.takes[field]
        value = sent.get(name, "")
        if field in action.optional and fold(value) in NOTHING and not pick(value, values):
            continue
        if value:
            fields[field] = (pick(value, values) or "") if values else value
            if not fields[field]:
                raise Refusal(
                    "invalid_arguments", f"{name} cannot be {echo(value)}. Use: {', '.join(values)}."
                )
        elif field not in action.optional:
            _charge(ledger, action, {field: name}, unknown=[""])
            raise Refusal("invalid_arguments", f"'fields' needs a value for {name}.")
    return fields


def _charge(ledger: Ledger, action: FieldWrite, unsent: FieldNames, unknown: Sequence[str]) -> None:
    """Count a refused write as stale if it used a name that the agent knew to be old, or fished for a new one."""
    app = str(action.app)
    meant = [*map(first_names(ledger.plan.apps[app]).get, unknown)]
    if all(field in action.takes for field in meant):
        if app in ledger.just_renamed and action not in ledger.just_refused:
            ledger.free_calls += 1
            return
        names = ledger.names[app]
        stale = any(ledger.saw_name(app, names.get(field, field)) for field in filter(None, meant))
    else:
        stale = any(name != field for field, name in unsent.items())
    ledger.stale_writes += stale
    ledger.field_writes += stale
