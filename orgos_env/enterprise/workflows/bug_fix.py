from itertools import permutations, product

from orgos_env.core import Steps
from orgos_env.engine.data.clock import minutes
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Rule, Scene, Workflow
from orgos_env.enterprise.records import PRIORITIES, TIERS
from orgos_env.enterprise.rules import P1_SLA
from orgos_env.enterprise.workflows import planting, policies, staffing

_PRIORITY = {"enterprise": "P0", "business": "P1", "starter": "P2"}


class BugFix(Workflow):
    """Acknowledge a bug report, file a linked issue for the right engineer, and log the SLA."""

    role = Role.SUPPORT
    calls = 9
    wordings = [
        '{customer} has reported a bug: "{symptom}". Acknowledge the ticket, file one linked issue for the right '
        "engineer, and log whether the SLA was met.",
        'Handle the new bug report "{symptom}" from {customer}: acknowledge it, log whether that met the SLA, and '
        "link it to one new issue assigned to the right engineer.",
        'The new ticket "{symptom}" from {customer} is a bug. Acknowledge it, open one issue linked to it, assign '
        "the issue to the right engineer, and log the SLA outcome.",
        'Please acknowledge the ticket that {customer} opened about "{symptom}". Then log if its SLA was met, and '
        "file and link one issue for the right engineer.",
    ]
    transfer_wordings = [
        'A defect came in from {customer}, "{symptom}". Confirm receipt, record how we did against the SLA, and '
        "raise a single issue, tied to the ticket, in the right engineer's name.",
        '"{symptom}", says {customer}. That ticket needs acknowledging, an honest SLA entry, and a fresh issue '
        "attached that the right engineer owns.",
    ]
    procedure = [
        "A bug's issue gets its priority from the account's tier: enterprise P0, business P1, starter P2.",
        staffing.ENGINEER_RULE,
    ]
    rules = [P1_SLA]
    checklist = {
        "Find the customer's account": (salesforce.ListAccounts,),
        "Find the ticket": (zendesk.ListTickets,),
        "Read the ticket for its component": (zendesk.GetTicket,),
        "Acknowledge the ticket": (zendesk.AcknowledgeTicket,),
        "Log whether the SLA was met": (workday.LogSlaEvent,),
        "File the issue": (jira.CreateIssue,),
        "Link the ticket to the issue": (jira.LinkZendeskTicket, zendesk.EscalateToJira),
        "Find the engineer": (workday.ListEmployees,),
        "Assign the issue": (jira.AssignOwner,),
    }
    blockers = ["contract_ended", "change_freeze"]

    def plant(self, scene: Scene) -> Case:
        account, symptom, limit = scene.account(), scene.symptom(), scene.limits[P1_SLA]
        age = scene.age_in_breach(P1_SLA) if scene.draw.chance(1 / 3) else scene.age_in_time(P1_SLA, calls=4)
        ticket = scene.ticket(account, symptom, age=age, urgency="P1")
        case = Case(ticket, customer=account.name, symptom=symptom.title)
        engineer = staffing.plant_expert(scene, case, "engineering", specialty=symptom.component)

        case.want_acknowledged("ticket acknowledged", ticket, P1_SLA)
        case.want_new_issue([ticket], priority=_PRIORITY[account.tier], assignee=engineer)
        case.want_sla_logged(ticket, limit)
        case.permit(account)
        if scene.difficulty.near_misses:
            namesake, another = scene.namesake(account), scene.symptom()
            for other in (namesake, symptom), (account, another), (namesake, another):
                in_time = scene.age_at_ease(P1_SLA) if scene.draw.chance(2 / 3) else None
                lookalike = scene.ticket(*other, age=in_time or scene.age_in_breach(P1_SLA), urgency="P1")
                case.near_miss(ticket.ticket_number, lookalike.ticket_number)
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        account = yield from desk.find_account(request["customer"])
        number = (yield from desk.find_new_ticket(account, request["symptom"]))["ticket_number"]
        ticket = yield zendesk.GetTicket(ticket_number=number)
        desk.vet(ticket)
        yield zendesk.AcknowledgeTicket(ticket_number=number)
        yield workday.LogSlaEvent(ticket_id=number, sla_met=minutes(ticket["age"]) < desk.limits[P1_SLA])
        priority = _PRIORITY[account["tier"]]
        issue = yield jira.CreateIssue(title=ticket["subject"], fields={"priority": priority})
        yield jira.LinkZendeskTicket(issue_id=issue["issue_id"], ticket_number=number)
        engineer = yield from staffing.find_engineer(desk, ticket["component"])
        yield jira.AssignOwner(issue_id=issue["issue_id"], fields={"assignee": engineer["email"]})


_DRAWN_SLA = policies.redrawn(P1_SLA, range(180, 481, 10))
_DRAWN_PRIORITY = Rule.drawn(
    f"A bug's issue gets its priority from the account's tier: {policies.listed('{key} {value}', TIERS)}.",
    permutations(PRIORITIES, len(TIERS)),
)


class RoutedBugFix(planting.Hardened, BugFix):
    """The SLA, the priority and the engineer all follow drawn rules."""

    calls = 11
    procedure = [policies.EXACT]
    rules = [_DRAWN_SLA, _DRAWN_PRIORITY, policies.ROUTING]

    def plant(self, scene: Scene) -> Case:
        draw, accounts, symptom = scene.draw, planting.accounts(scene), scene.symptom()
        account, limit = accounts[0], scene.limits[_DRAWN_SLA]
        in_time = limit - scene.time_for(calls=5)

        def age() -> int:
            return int(limit + draw.integer(2, 30) if draw.chance(0.5) else in_time - draw.integer(0, 20))

        titles = symptom, draw.choice(planting.similar(symptom))
        ticket, *others = (scene.ticket(*each, age=age(), urgency="P1") for each in product(accounts, titles))
        case = Case(ticket, customer=account.name, symptom=symptom.title)
        specialty = policies.specialty(scene.limits, symptom.component)
        engineer = staffing.plant_expert(scene, case, "engineering", specialty=specialty)
        priority = scene.limits[_DRAWN_PRIORITY][TIERS.index(account.tier)]
        case.want_acknowledged("ticket acknowledged", ticket, _DRAWN_SLA)
        case.want_new_issue([ticket], priority=priority, assignee=engineer)
        case.want_sla_logged(ticket, limit)
        case.permit(account)
        case.near_miss(ticket[0], *(other[0] for other in others))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        account, found = yield from planting.find_report(desk, request["customer"], request["symptom"])
        desk.vet(found)
        number = found["ticket_number"]
        ticket = yield zendesk.GetTicket(ticket_number=number)
        yield zendesk.AcknowledgeTicket(ticket_number=number)
        yield workday.LogSlaEvent(ticket_id=number, sla_met=minutes(ticket["age"]) < desk.limits[_DRAWN_SLA])
        specialty = policies.specialty(desk.limits, ticket["component"])
        engineer = yield from staffing.find_engineer(desk, specialty)
        priority = desk.limits[_DRAWN_PRIORITY][TIERS.index(account["tier"])]
        fields = {"priority": priority, "assignee": engineer["email"]}
        issue = yield jira.CreateIssue(title=ticket["subject"], fields=fields)
        yield jira.LinkZendeskTicket(issue_id=issue["issue_id"], ticket_number=number)
