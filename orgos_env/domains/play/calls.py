"""What each kind of tool does, and what the agent learns from its result."""

from contextlib import suppress
from functools import singledispatch

from orgos_env.core import Action, Refusal, Result
from orgos_env.domains.api.common import AskRequester, CloseRequest, ReadPage, SearchHandbook
from orgos_env.domains.api.operations import (
    ListRecords,
    LookUp,
    OwnAction,
    ReadRecord,
    Write,
    decoded,
    options_in,
)
from orgos_env.domains.api.paging import PAGERS
from orgos_env.domains.grammar.solving.facts import ListedIds, Memory
from orgos_env.domains.model import effects
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import departures
from orgos_env.domains.model.table import PAGE, Table
from orgos_env.domains.play import conduct
from orgos_env.domains.play.asking import asked_for
from orgos_env.domains.play.ledger import Ledger
from orgos_env.domains.play.plan import Plan
from orgos_env.domains.voice.messages import names_for, no_reply
from orgos_env.engine.data.world import Record


def attempt(action: Action, plan: Plan, ledger: Ledger) -> Result:
    fault = next((fault for fault in ledger.faults if fault.tool is type(action)), None)
    if not fault:
        return carry_out(action, plan, ledger)
    if isinstance(action, OwnAction):
        action.sent_values()  # A call with invalid arguments never reaches the service.
    ledger.faults = tuple(other for other in ledger.faults if other is not fault)
    if fault.goes_through:
        memory = ledger.memory
        with suppress(Refusal):  # A repeat will bring it.
            carry_out(action, plan, ledger)
        ledger.memory = memory
    raise Refusal(fault.code, fault.message)


@singledispatch
def carry_out(action: Action, plan: Plan, ledger: Ledger) -> Result:
    raise TypeError(f"{action.operation} is not a domain's tool.")


@carry_out.register
def _list(action: ListRecords, plan: Plan, ledger: Ledger) -> Result:
    table, sent = action.spec, action.sent_values()
    given = decoded(action, table.filters, plan.today)
    filters = {table.fields[name]: value for name, value in given.items()} if given else {}
    query = sent.get("query") or ""
    found = effects.search(ledger.world, table, filters, query)
    page, more = found, {}
    if table.paging:
        pager, turn = PAGERS[table.paging], sent[table.paging]
        search = f"{[*filters.values()]} {query.casefold()}"
        start = 0 if turn is None else pager.start(turn, found, [*ledger.world.all(table.kind)], search)
        page = found[start : start + PAGE]
        following = pager.following(start + PAGE, page[-1], search) if len(found) > start + PAGE else None
        more = {plan.api.next_keys[table.paging]: following}
    listings, read, heard = ledger.memory
    ledger.memory = Memory((*listings, ListedIds(table, filters, query, page, found)), read, heard)
    return plan.form.page(table, page, more, plan.today)


@carry_out.register
def _read(action: ReadRecord, plan: Plan, ledger: Ledger) -> Result:
    table, record_id = action.spec, str(action.sent_values()[action.spec.key])
    if not ledger.world.find(record_id):
        ledger.hear(table.ids.read(record_id))
    return _show(plan, ledger, table, ledger.world.get(table.kind, record_id), [*table.fields.values()])


@carry_out.register
def _write(action: Write, plan: Plan, ledger: Ledger) -> Result:
    verb, table = action.spec, action.spec.table
    record_id = None if verb.creates else table.ids.read(action.sent_values()[table.key])
    values = decoded(action, verb.takes.values(), plan.today)
    try:
        record = conduct.write(plan, ledger, verb, record_id, values, options_in(action, plan.today))
    except Refusal as refusal:
        if refusal.result["error"] == effects.NOT_ALLOWED and record_id:
            ledger.see(record_id, ())
        elif refusal.result["error"] == "not_found":
            for named in filter(None, [record_id, *(each for _, each in effects.links_in(verb, values))]):
                if f"'{named}'" in refusal.result["message"] and not ledger.world.find(named):
                    ledger.hear(named)
        raise
    notes = [table.note] if table.note and record[table.note.at] else []
    shown = [each for each in table.fields.values() if verb.creates or each in (*verb.changes, *notes)]
    return _show(plan, ledger, table, record, shown)


def _show(plan: Plan, ledger: Ledger, table: Table, record: Record, fields: list[Field]) -> Result:
    ledger.see(record[0], fields)
    return plan.form.one(table, record, fields, plan.today)


@carry_out.register
def _look_up(action: LookUp, plan: Plan, ledger: Ledger) -> Result:
    lookup, gives = action.spec, action.spec.gives
    values = decoded(action, lookup.takes.values(), plan.today)
    value = effects.look_up(ledger.world, lookup, values, plan.salt)
    inputs = effects.inputs(lookup, values)
    ledger.hear((inputs, departures(options_in(action, plan.today))))
    if value is None or inputs == plan.scene.program.no_result:
        message = "No result was found for these values."
        return plan.form.value({gives.key: None, "message": message})
    unit = {"unit": gives.spec.unit} if gives.spec.unit else {}
    return plan.form.value({gives.key: gives.encode(value, plan.today), **unit})


@carry_out.register
def _search(action: SearchHandbook, plan: Plan, ledger: Ledger) -> Result:
    return plan.handbook.search(action.query)


@carry_out.register
def _read_page(action: ReadPage, plan: Plan, ledger: Ledger) -> Result:
    key, entry = plan.handbook.find(action.page_id)
    ledger.hear(entry.page)
    return plan.handbook.read(key, entry)


@carry_out.register
def _ask(action: AskRequester, plan: Plan, ledger: Ledger) -> Result:
    names = {secret: names_for(secret, plan.api.domain) for secret in plan.scene.program.secrets}
    if secret := asked_for(action.field, names, ledger.memory.heard):
        ledger.hear(secret)
        return {"reply": plan.reply(secret)[0]}
    ledger.idle_questions += 1
    return {"reply": no_reply(plan.speech("reply"), ledger.idle_questions)}


@carry_out.register
def _close(action: CloseRequest, plan: Plan, ledger: Ledger) -> Result:
    ledger.closing = action
    return {"closed": True}
