from itertools import permutations, product

from orgos_env.core import Steps
from orgos_env.engine.data.clock import minutes
from orgos_env.enterprise import rules
from orgos_env.enterprise.apps import jira, workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Rule, Scene
from orgos_env.enterprise.master import planting, policies
from orgos_env.enterprise.master.planting import Hardened
from orgos_env.enterprise.records import PRIORITIES, TIERS
from orgos_env.enterprise.workflows import staffing
from orgos_env.enterprise.workflows.bug_fix import BugFix

_SLA = policies.redrawn(rules.P1_SLA, range(180, 481, 10))
_PRIORITY = Rule.drawn(
    f"A bug's issue gets its priority from the account's tier: {policies.listed('{key} {value}', TIERS)}.",
    permutations(PRIORITIES, len(TIERS)),
)


class RoutedBugFix(Hardened, BugFix):
    """The SLA, the priority and the engineer all follow drawn rules."""

    calls = 11
    procedure = (policies.EXACT,)
    rules = (_SLA, _PRIORITY, policies.ROUTING)

    def plant(self, scene: Scene) -> Case:
        draw, accounts, symptom = scene.draw, planting.accounts(scene), scene.symptom()
        account, limit = accounts[0], scene.limits[_SLA]
        in_time = limit - scene.time_for(calls=5)

        def age() -> int:
            return int(limit + draw.integer(2, 30) if draw.chance(0.5) else in_time - draw.integer(0, 20))

        titles = symptom, draw.choice(planting.similar(symptom))
        ticket, *others = (scene.ticket(*each, age=age(), urgency="P1") for each in product(accounts, titles))
        case = Case(ticket, customer=account.name, symptom=symptom.title)
        specialty = policies.specialty(scene.limits, symptom.component)
        engineer = staffing.plant_expert(scene, case, "engineering", specialty=specialty)
        priority = scene.limits[_PRIORITY][TIERS.index(account.tier)]
        case.want_acknowledged("ticket acknowledged", ticket, _SLA)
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
        yield workday.LogSlaEvent(ticket_id=number, sla_met=minutes(ticket["age"]) < desk.limits[_SLA])
        engineer = yield from staffing.find_engineer(
            desk, policies.specialty(desk.limits, ticket["component"])
        )
        priority = desk.limits[_PRIORITY][TIERS.index(account["tier"])]
        fields = {"priority": priority, "assignee": engineer["email"]}
        issue = yield jira.CreateIssue(title=ticket["subject"], fields=fields)
        yield jira.LinkZendeskTicket(issue_id=issue["issue_id"], ticket_number=number)
