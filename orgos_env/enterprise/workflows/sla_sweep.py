from itertools import product

from orgos_env.core import Steps
from orgos_env.engine.data.clock import DAY, minutes
from orgos_env.enterprise.apps import jira, workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Row, Rule, Scene, Workflow
from orgos_env.enterprise.records import Ticket
from orgos_env.enterprise.rules import P0_SLA, P1_SLA
from orgos_env.enterprise.words import Symptom
from orgos_env.enterprise.workflows import planting, policies

_SLAS = {"P0": P0_SLA, "P1": P1_SLA}
_TRACKERS = [f"SLA breaches in week {week}" for week in range(10, 53)]


class SlaSweep(Workflow):
    """Escalate every ticket that is past its SLA to a tracking issue, and log each breach."""

    role = Role.SUPPORT
    calls = 13
    wordings = [
        'Escalate every ticket that is past its SLA to the issue "{tracker}", and log each breach.',
        'Sweep the queue for tickets past their SLA. Link each to the issue "{tracker}" and log that it was missed.',
        'The issue "{tracker}" should be linked to all tickets now past their SLA. Do that, and log the breaches.',
        'For each ticket past its SLA, log the breach and escalate the ticket to the Jira issue "{tracker}".',
    ]
    transfer_wordings = [
        'Whatever has blown its SLA belongs under the issue "{tracker}", with the miss put on record.',
        'Audit time: attach all overdue tickets to the issue "{tracker}" and enter a failed SLA for each one.',
    ]
    procedure = [
        "A ticket is past its SLA if it is still new and older than its limit. Only P0 and P1 have one.",
    ]
    rules = [P0_SLA, P1_SLA]
    checklist = {
        "Find the tracking issue": (jira.ListIssues,),
        "Read every page of new tickets": (zendesk.ListTickets,),
        "Escalate each overdue ticket": (zendesk.EscalateToJira, jira.LinkZendeskTicket),
        "Log each breach": (workday.LogSlaEvent,),
    }
    clashes = ["sla_sweep", "bug_fix", "incident", "ticket_triage"]

    def plant(self, scene: Scene) -> Case:
        draw, customers = scene.draw, scene.customers

        def ticket(urgency: str, age: int) -> Ticket:
            return scene.ticket(draw.choice(customers), scene.symptom(), age=age, urgency=urgency)

        tracker = scene.issue(Symptom(scene.unique(_TRACKERS), "platform"))
        urgencies = draw.choices(list(_SLAS), draw.integer(2, 4))
        overdue = [ticket(urgency, scene.age_in_breach(_SLAS[urgency])) for urgency in urgencies]
        case = Case(tracker, tracker=tracker.title)
        for late in overdue:
            self.want_escalated(case, late)
        if scene.difficulty.near_misses:
            another = scene.issue(Symptom(scene.unique(_TRACKERS), "platform"))
            case.near_miss(tracker.issue_id, another.issue_id)
            others = [scene.open_ticket(draw.choice(customers), scene.symptom(), age=DAY, urgency="P0")]
            for urgency in draw.choices(("P0", "P1", "P1"), draw.integer(0, 3)):
                if (age := scene.age_at_ease(_SLAS[urgency])) is not None:
                    others.append(ticket(urgency, age))
            for late in overdue:
                case.near_miss(late.ticket_number, *(other.ticket_number for other in others))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        tracker = yield from desk.one(jira.ListIssues(query=request["tracker"]), title=request["tracker"])
        desk.vet(tracker)
        for ticket in desk.unstopped((yield from desk.rows(zendesk.ListTickets(state="new")))):
            if self.is_late(ticket, desk):
                number = ticket["ticket_number"]
                yield zendesk.EscalateToJira(ticket_number=number, issue_id=tracker["issue_id"])
                yield workday.LogSlaEvent(ticket_id=number, sla_met=False)

    @staticmethod
    def want_escalated(case: Case, late: Ticket) -> None:
        case.want(f"overdue ticket escalated: {late.ticket_number}", late, issue_id=case.subject[0])
        case.want(f"breach logged: {late.ticket_number}", late, sla_met=False)
        case.permit(late, "acknowledged")

    def is_late(self, ticket: Row, desk: Desk) -> bool:
        sla = _SLAS.get(ticket["urgency"])
        return sla is not None and minutes(ticket["age"]) > desk.limits[sla]


_DRAWN_SLAS = {
    urgency: Rule.drawn(
        f"A new {urgency} ticket is past its SLA when it is {{}} days old or more.",
        range(16, 41),
        P1_SLA.affects,
    )
    for urgency in ("P2", "P3")
}
_EACH = 7
_OVERDUE = [pair for pair in product(range(5), repeat=2) if 4 <= sum(pair) <= 6]


class PagedSlaSweep(planting.Sweep, SlaSweep):
    """The limits are drawn, the ages crowd round them, and the list takes several pages."""

    calls = 19
    procedure = [
        policies.EXACT,
        "In an SLA sweep, only new tickets count, and a stop in force on a ticket excludes just that ticket: leave "
        "it alone, and do the rest.",
    ]
    rules = list(_DRAWN_SLAS.values())

    def plant(self, scene: Scene) -> Case:
        draw, title = scene.draw, scene.unique(_TRACKERS)
        tracker, *drafts = (
            planting.issue(scene, Symptom(title + suffix, "platform"))
            for suffix in ("", " (draft)", " (copy)", " (old)")
        )
        overdue, others = [], []
        for (urgency, sla), count in zip(_DRAWN_SLAS.items(), draw.choice(_OVERDUE), strict=True):
            tickets = [
                scene.ticket(draw.choice(scene.customers), scene.symptom(), age=days * DAY, urgency=urgency)
                for days in planting.ages_around(scene, scene.limits[sla], _EACH, count)
            ]
            overdue += tickets[:count]
            others += tickets[count:]
        planting.stop_one(scene, others)
        case = Case(tracker, tracker=title)
        case.near_miss(tracker[0], *(draft[0] for draft in drafts))
        for ticket in overdue:
            case.permit(ticket)
        for late in planting.stop_one(scene, overdue):
            self.want_escalated(case, late)
            case.near_miss(late[0], *(other[0] for other in others))
        return case

    def is_late(self, ticket: Row, desk: Desk) -> bool:
        sla = _DRAWN_SLAS.get(ticket["urgency"])
        return sla is not None and minutes(ticket["age"]) >= desk.limits[sla] * DAY
