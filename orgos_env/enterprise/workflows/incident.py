from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any

from orgos_env.core import Steps
from orgos_env.engine.data.clock import DAY
from orgos_env.enterprise.apps import jira, salesforce, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Row, Rule, Scene, Workflow
from orgos_env.enterprise.records import PRIORITIES, TIERS, Account, Ticket
from orgos_env.enterprise.rules import P0_SLA
from orgos_env.enterprise.words import Symptom
from orgos_env.enterprise.workflows import planting, policies


class Incident(Workflow):
    """Acknowledge an outage's P0 tickets in time, link them all to one new issue, and start it."""

    role = Role.SUPPORT
    calls = 12
    wordings = [
        'Several customers have new P0 tickets titled "{symptom}". Acknowledge them in time, link them all to one '
        "new issue, and set it to in_progress.",
        'We have an outage: "{symptom}". Acknowledge its new P0 tickets at once, file one issue, link each of them '
        "to it, and move it to in_progress.",
        'Incident: new P0 tickets say "{symptom}". Acknowledge each within its SLA, then open a single issue for '
        "them all, linked and in_progress.",
        'Acknowledge the new P0 tickets about "{symptom}" before their SLA runs out. File one issue for the outage, '
        "link them to it, and put it in_progress.",
    ]
    transfer_wordings = [
        'Alarm bells: "{symptom}" is hitting more than one client. Confirm receipt of each new P0 ticket on it, '
        "fast, and gather them under one fresh issue marked in_progress.",
        'The new P0 tickets reading "{symptom}" are one and the same outage. They need prompt acknowledging and a '
        "shared, newly raised issue that is in_progress.",
    ]
    procedure = [
        "An outage's issue is P0 if one of its new tickets is from an enterprise account, otherwise P1.",
    ]
    rules = [P0_SLA]
    checklist = {
        "Find the outage's tickets": (zendesk.ListTickets,),
        "Acknowledge each ticket": (zendesk.AcknowledgeTicket,),
        "Read their accounts' tiers": (salesforce.GetAccount,),
        "File the issue": (jira.CreateIssue,),
        "Link each ticket to the issue": (jira.LinkZendeskTicket, zendesk.EscalateToJira),
        "Start the issue": (jira.UpdateStatus,),
    }
    clashes = ["incident"]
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
        priority = self.priority([account.tier for account in accounts], scene.limits)
        case.want_new_issue(tickets, priority=priority, status="in_progress")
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
        priority = self.priority(tiers, desk.limits)
        issue = yield jira.CreateIssue(title=request["symptom"], fields={"priority": priority})
        for ticket in tickets:
            yield jira.LinkZendeskTicket(issue_id=issue["issue_id"], ticket_number=ticket["ticket_number"])
        yield jira.UpdateStatus(issue_id=issue["issue_id"], fields={"status": "in_progress"})

    def belongs(self, ticket: Row, request: Request, desk: Desk) -> bool:
        """Whether a new ticket that a search for the outage's title found is one of its own."""
        return bool(ticket["urgency"] == "P0")

    def priority(self, tiers: Sequence[str], limits: Mapping[Rule, Any]) -> str:
        return "P0" if "enterprise" in tiers else "P1"


_SLA = Rule.drawn(
    "The SLA for an outage's ticket is to acknowledge it within {} minutes of its opening.",
    range(40, 91, 5),
    P0_SLA.affects,
)
_SCOPE = Rule.drawn(
    "An outage's tickets are the new ones that have its title and the urgency {}.", PRIORITIES
)
_PRIORITY = Rule.drawn(
    "An outage's issue is {0[1]} if one of its tickets is from an account of the {0[0]} tier, otherwise {0[2]}.",
    [(tier, *pair) for tier in TIERS for pair in permutations(PRIORITIES, 2)],
)


class CrowdedIncident(planting.Sweep, Incident):
    """Other outages go on at the same time, and a drawn rule says which tickets belong to one."""

    calls = 18
    wordings = [
        'We have an outage: "{symptom}". Acknowledge its tickets in time, file one issue, link each of them to '
        "it, and move it to in_progress.",
        'Incident: "{symptom}". Acknowledge each of the outage\'s tickets within its SLA, then open a single '
        "issue for them all, linked and in_progress.",
    ]
    transfer_wordings = [
        'Alarm bells: "{symptom}". Confirm receipt of that outage\'s tickets, fast, and gather them under one '
        "fresh issue marked in_progress.",
    ]
    procedure = [
        policies.EXACT,
        "In an outage, a stop in force on a ticket excludes just that ticket. It is then not one of the outage's "
        "tickets: leave it alone, and do the rest.",
    ]
    rules = [_SCOPE, _SLA, _PRIORITY]

    def plant(self, scene: Scene) -> Case:
        draw, world = scene.draw, scene.world
        for ticket in [ticket for ticket in world.all(Ticket) if ticket.state == "new"]:
            world.put(ticket._replace(opened=-scene.age_in_time(_SLA, calls=8)))

        def report(symptom: Symptom, urgency: str) -> Ticket:
            age = scene.age_in_time(_SLA, calls=8)
            return scene.ticket(draw.choice(scene.customers), symptom, age=age, urgency=urgency)

        def outage(symptom: Symptom) -> dict[str, list[Ticket]]:
            return {urgency: [report(symptom, urgency) for _ in range(4)] for urgency in PRIORITIES}

        symptom, scope = scene.symptom(), scene.limits[_SCOPE]
        groups = [*outage(symptom).values(), *outage(scene.symptom()).values()]
        at = PRIORITIES.index(scope)
        tickets = [planting.stop_one(scene, group) for group in groups][at]
        others = [report(other, scope) for other in planting.similar(symptom)]
        others += [ticket for group in groups for ticket in group[:2] if ticket not in tickets]
        case = Case(tickets[0], symptom=symptom.title)
        accounts = [world.get(Account, ticket.customer_id) for ticket in tickets]
        for record in (*accounts, *groups[at]):
            case.permit(record)
        for ticket in tickets:
            case.want_acknowledged(f"ticket acknowledged: {ticket[0]}", ticket, _SLA)
            case.near_miss(ticket[0], *(other[0] for other in others))
        priority = self.priority([account.tier for account in accounts], scene.limits)
        case.want_new_issue(tickets, priority=priority, status="in_progress")
        return case

    def belongs(self, ticket: Row, request: Request, desk: Desk) -> bool:
        return (ticket["subject"], ticket["urgency"]) == (request["symptom"], desk.limits[_SCOPE])

    def priority(self, tiers: Sequence[str], limits: Mapping[Rule, Any]) -> str:
        tier, if_any, otherwise = limits[_PRIORITY]
        return str(if_any if tier in tiers else otherwise)
