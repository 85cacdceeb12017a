from collections.abc import Mapping, Sequence
from typing import Any

from orgos_env.core import Steps
from orgos_env.engine.data.clock import DAY
from orgos_env.enterprise.apps import jira, salesforce, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Row, Rule, Scene, Workflow
from orgos_env.enterprise.rules import P0_SLA


class Incident(Workflow):
    """Acknowledge an outage's P0 tickets in time, link them all to one new issue, and start it."""

    role = Role.SUPPORT
    calls = 12
    wordings = (
        'Several customers have new P0 tickets titled "{symptom}". Acknowledge them in time, link them all to one '
        "new issue, and set it to in_progress.",
        'We have an outage: "{symptom}". Acknowledge its new P0 tickets at once, file one issue, link each of them '
        "to it, and move it to in_progress.",
        'Incident: new P0 tickets say "{symptom}". Acknowledge each within its SLA, then open a single issue for '
        "them all, linked and in_progress.",
        'Acknowledge the new P0 tickets about "{symptom}" before their SLA runs out. File one issue for the outage, '
        "link them to it, and put it in_progress.",
    )
    transfer_wordings = (
        'Alarm bells: "{symptom}" is hitting more than one client. Confirm receipt of each new P0 ticket on it, '
        "fast, and gather them under one fresh issue marked in_progress.",
        'The new P0 tickets reading "{symptom}" are one and the same outage. They need prompt acknowledging and a '
        "shared, newly raised issue that is in_progress.",
    )
    procedure = (
        "An outage's issue is P0 if one of its new tickets is from an enterprise account, otherwise P1.",
    )
    rules = (P0_SLA,)
    checklist = {
        "Find the outage's tickets": (zendesk.ListTickets,),
        "Acknowledge each ticket": (zendesk.AcknowledgeTicket,),
        "Read their accounts' tiers": (salesforce.GetAccount,),
        "File the issue": (jira.CreateIssue,),
        "Link each ticket to the issue": (jira.LinkZendeskTicket, zendesk.EscalateToJira),
        "Start the issue": (jira.UpdateStatus,),
    }
    clashes = ("incident",)
    urgent = True

    def plant(self, scene: Scene) -> Case:
        symptom = scene.symptom()
        accounts = [scene.account() for _ in range(scene.draw.integer(2, 3))]
        tickets = [
            scene.ticket(account, symptom, age=scene.age_in_time(P0_SLA, calls=4), urgency="P0")
            for account in accounts
        ]
        case = Case(tickets[0], symptom=symptom.title)
        for account, ticket in zip(accounts, tickets, strict=True):
            case.permit(account)
            case.want_acknowledged(f"ticket acknowledged: {ticket.ticket_number}", ticket, P0_SLA)
        case.want_new_issue(
            tickets, priority=self.priority([a.tier for a in accounts], scene.limits), status="in_progress"
        )
        if scene.difficulty.near_misses:
            past = scene.open_ticket(scene.account(), symptom, age=40 * DAY, urgency="P0", resolved=True)
            similar = scene.ticket(scene.account(), symptom.variant(), urgency="P3")
            for ticket in tickets:
                case.near_miss(ticket.ticket_number, past.ticket_number, similar.ticket_number)
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        found = yield from desk.rows(zendesk.ListTickets(query=request["symptom"], state="new"))
        tickets, tiers = self._workable([row for row in found if self.belongs(row, request, desk)], desk), []
        for ticket in tickets:
            yield zendesk.AcknowledgeTicket(ticket_number=ticket["ticket_number"])
        for ticket in tickets:
            tiers.append((yield salesforce.GetAccount(account_id=ticket["customer_id"]))["tier"])
        issue = yield jira.CreateIssue(
            title=request["symptom"], fields={"priority": self.priority(tiers, desk.limits)}
        )
        for ticket in tickets:
            yield jira.LinkZendeskTicket(issue_id=issue["issue_id"], ticket_number=ticket["ticket_number"])
        yield jira.UpdateStatus(issue_id=issue["issue_id"], fields={"status": "in_progress"})

    def belongs(self, ticket: Row, request: Request, desk: Desk) -> bool:
        """Whether a new ticket that a search for the outage's title found is one of its own."""
        return bool(ticket["urgency"] == "P0")

    def priority(self, tiers: Sequence[str], limits: Mapping[Rule, Any]) -> str:
        return "P0" if "enterprise" in tiers else "P1"
