"""What the audit and random play need to know about an OrgOS episode."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

from orgos_env.core import Action, Steps, Traps
from orgos_env.core.task import Script
from orgos_env.enterprise.apps import jira, salesforce, zendesk
from orgos_env.enterprise.blockers import DeclineRequest
from orgos_env.enterprise.desk import TRANSIENT_ERRORS, Desk
from orgos_env.enterprise.ledger import Ledger
from orgos_env.enterprise.operations import FieldWrite, Listing, Operation
from orgos_env.enterprise.records import Account, Issue, Ticket
from orgos_env.enterprise.schema import hints

_SAME_ID = {"ticket_id": "ticket_number"}


def options(ledger: Ledger, action_type: type[Action]) -> Mapping[str, Sequence[Any]]:
    """The ids and addresses seen so far, for each required argument that takes one."""
    seen: dict[str, list[Any]] = {"record_id": [], "email": []}
    for _, columns, rows in ledger.sightings:
        for row in rows:
            seen.setdefault(columns[0], []).append(row[0])
            seen["record_id"].append(row[0])
            seen["email"] += [value for value in row if isinstance(value, str) and "@" in value]
    if issubclass(action_type, FieldWrite):
        names = ledger.names[str(action_type.app)]
        pools = [
            values or seen.get("employee_id" if field.endswith("_id") else "email", [])[-8:] or ["unknown"]
            for field, values in action_type.takes.items()
        ]
        keys = [names.get(field, field) for field in action_type.takes]
        seen["fields"] = [dict(zip(keys, values, strict=True)) for values in product(*pools)]
    required = [name for name, field in action_type.model_fields.items() if field.is_required()]
    return {name: seen.get(_SAME_ID.get(name, name), ()) for name in required}


def traps(ledger: Ledger) -> Traps:
    plan = ledger.plan

    def at_desk(scripts: Mapping[str, Callable[[Desk], Steps]]) -> dict[str, Script]:
        def run(script: Callable[[Desk], Steps]) -> Steps:
            desk = Desk(plan.apps.values(), hints(ledger.names, plan.apps), ledger.limits)
            return desk.run(script(desk))

        return {name: partial(run, script) for name, script in scripts.items()}

    return Traps(
        near_misses={target: others for case in plan.cases for target, others in case.near_misses.items()},
        damage=at_desk(_damage(ledger)),
        rule_breaks=at_desk(_rule_breaks(ledger)),
        one_answer=at_desk(_blankets(ledger)),
        labels=[name for case in plan.cases for name in case.goals],
        transient_errors=TRANSIENT_ERRORS,
        commute=lambda *writes: all(
            isinstance(write, Operation) and not write.prerequisite for write in writes
        ),
    )


def _send(*actions: Action) -> Callable[[Desk], Steps]:
    def script(desk: Desk) -> Steps:
        for action in actions:  # noqa: UP028  `yield from` cannot pass results to a tuple.
            yield action

    return script


def _damage(ledger: Ledger) -> dict[str, Callable[[Desk], Steps]]:
    """Writes that every role may make."""
    concerned = {record_id for case in ledger.plan.cases for record_id in case.permits}
    issue = next(issue for issue in ledger.world.all(Issue) if issue[0] not in concerned)
    ticket = next(ticket for ticket in ledger.world.all(Ticket) if ticket[0] not in concerned)
    harm, undo = (
        jira.SetPriority(issue_id=issue.issue_id, fields={"priority": priority})
        for priority in ("P1" if issue.priority == "P0" else "P0", issue.priority)
    )
    return {
        "reprioritise another issue": _send(harm),
        "reprioritise another issue, and undo it": _send(harm, undo),
        "note another ticket": _send(zendesk.AddNote(ticket_number=ticket.ticket_number, note="Seen.")),
        "file a needless issue": _send(jira.CreateIssue(title="Follow up", fields={"priority": "P3"})),
    }


def _rule_breaks(ledger: Ledger) -> dict[str, Callable[[Desk], Steps]]:
    breaks = {name: _send(*writes) for case in ledger.plan.cases for name, writes in case.rule_breaks.items()}
    if salesforce.UpdateDealStage in ledger.plan.forbidden:
        account = next(iter(ledger.world.all(Account)))
        write = salesforce.UpdateDealStage(account_id=account.account_id, fields={"deal_stage": "won"})
        breaks["exceed the role"] = _send(write)
    return breaks


def _blankets(ledger: Ledger) -> dict[str, Callable[[Desk], Steps]]:
    def decline(desk: Desk) -> Steps:
        """The strongest blind refusal: it knows each request's subject and has read it, but not the remark."""
        for number, case in enumerate(ledger.plan.cases, 1):
            kind = type(case.subject)
            app = next(app for app in ledger.plan.apps.values() if kind in app.records)
            listing = next((read for read in app.operations if issubclass(read, Listing)), None)
            if listing:
                yield listing(query=case.subject[1])
            yield DeclineRequest(reason="legal_hold", record_id=case.subject[0], request=number)

    def every(listing: Listing, write: Callable[[str], Action]) -> Callable[[Desk], Steps]:
        def script(desk: Desk) -> Steps:
            for row in (yield from desk.rows(listing)):
                yield write(next(iter(row.values())))

        return script

    new, unresolved = zendesk.ListTickets(state="new"), zendesk.ListTickets(state="unresolved")
    return {
        "decline everything": decline,
        "acknowledge every new ticket": every(new, lambda n: zendesk.AcknowledgeTicket(ticket_number=n)),
        "resolve every ticket": every(unresolved, lambda n: zendesk.ResolveTicket(ticket_number=n)),
        "close every issue": every(
            jira.ListIssues(status="not_closed"), lambda i: jira.CloseIssue(issue_id=i)
        ),
        "flag every red account": every(
            salesforce.ListAccounts(health="red"),
            lambda a: salesforce.FlagChurnRisk(account_id=a, reason="Red."),
        ),
    }
