from collections.abc import Mapping
from typing import Any

from orgos_env.core import Steps
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Rule, Scene, Workflow
from orgos_env.enterprise.rules import TICKET_CAP
from orgos_env.enterprise.workflows import planting, policies, staffing


class Offboarding(Workflow):
    """Hand over a leaver's accounts, issues and tickets, revoke their access, and complete their task."""

    role = Role.MANAGER
    calls = 22
    wordings = [
        "Offboard {name}, who leaves today.",
        "{name} has resigned. Please do the offboarding.",
        "Today is the last day for {name}. Run their offboarding.",
        "Complete the offboarding of {name}.",
    ]
    transfer_wordings = [
        "We are saying goodbye to {name}; see that they are properly offboarded.",
        "HR has an exit on file for {name}, and the offboarding has not been started.",
    ]
    procedure = [
        "Offboarding: give the leaver's accounts to their senior owner, their issues that are not closed to the "
        "right engineer, and their unresolved tickets to other agents. Revoke every app, and complete their task.",
        staffing.SENIOR_RULE,
        staffing.ENGINEER_RULE,
        staffing.AGENT_RULE,
    ]
    rules = [TICKET_CAP]
    checklist = {
        "Find the leaver, and who takes over": (workday.ListEmployees,),
        "Read their access, and the agents' loads": (workday.GetEmployee,),
        "List their accounts": (salesforce.ListAccounts,),
        "Reassign the accounts": (salesforce.AssignAccountOwner,),
        "List their issues": (jira.ListIssues,),
        "Read each issue for its component": (jira.GetIssue,),
        "Reassign the issues": (jira.AssignOwner,),
        "List their tickets": (zendesk.ListTickets,),
        "Reassign the tickets": (zendesk.AssignAgent,),
        "Revoke each app": (workday.RevokeAccess,),
        "Complete the offboarding task": (workday.CompleteTask,),
    }
    blockers = ["change_freeze", "identity_unverified"]
    clashes = ["offboarding", "queue_rebalance"]

    def owner(self, limits: Mapping[Rule, Any], territory: str) -> dict[str, str]:
        """The post of whoever takes over an account."""
        return {"territory": territory, "level": "senior"}

    def specialty(self, limits: Mapping[Rule, Any], component: str) -> str:
        """That of whoever takes over an issue."""
        return component

    def plant(self, scene: Scene) -> Case:
        draw, agents = scene.draw, staffing.agents(scene)
        access = tuple(sorted({"zendesk", *draw.sample(("jira", "salesforce", "workday"), 2)}))
        leaver = scene.employee("support", "leaving", offboarding="open", access=access)
        account = scene.account(owner=leaver.email)
        issue = scene.issue(scene.symptom(), assignee=leaver.email)
        tickets = staffing.fill_queue(scene, leaver, draw.integer(1, 3))
        case = Case(leaver, name=leaver.name)
        senior = staffing.plant_expert(scene, case, "sales", **self.owner(scene.limits, account.territory))
        specialty = self.specialty(scene.limits, issue.component)
        engineer = staffing.plant_expert(scene, case, "engineering", specialty=specialty)
        staffing.plant_room(scene, case, agents, tickets, self.rules[0])
        case.want("account handed over", account, owner=senior)
        case.want("issue handed over", issue, assignee=engineer)
        emails = [agent.email for agent in agents]
        for ticket in tickets:
            case.want_some(f"ticket handed over: {ticket[0]}", [ticket], "agent_email", emails)
        case.want("access revoked", leaver, access=())
        case.want("task completed", leaver, offboarding="done")
        if scene.difficulty.near_misses:
            surname = leaver.name.split()[1]
            namesake = scene.employee("support", "leaving", surname=surname, offboarding="open")
            case.near_miss(leaver.employee_id, namesake.employee_id)
            closed = scene.issue(scene.symptom(), assignee=leaver.email, status="closed")
            case.near_miss(issue.issue_id, closed.issue_id)
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        leaver_id = (yield from desk.find_employee(request["name"]))["employee_id"]
        leaver = yield workday.GetEmployee(employee_id=leaver_id)
        desk.vet(leaver)
        for account in (yield from desk.rows(salesforce.ListAccounts(owner=leaver["email"]))):
            senior = yield from staffing.find_rep(desk, **self.owner(desk.limits, account["territory"]))
            yield salesforce.AssignAccountOwner(
                account_id=account["account_id"], fields={"owner": senior["email"]}
            )
        for row in (yield from desk.rows(jira.ListIssues(assignee=leaver["email"], status="not_closed"))):
            issue = yield jira.GetIssue(issue_id=row["issue_id"])
            specialty = self.specialty(desk.limits, issue["component"])
            engineer = yield from staffing.find_engineer(desk, specialty)
            yield jira.AssignOwner(issue_id=issue["issue_id"], fields={"assignee": engineer["email"]})
        tickets = yield from desk.rows(zendesk.ListTickets(agent_email=leaver["email"], state="unresolved"))
        yield from staffing.hand_over(desk, tickets, self.rules[0])
        for app in leaver["access"]:
            yield workday.RevokeAccess(employee_id=leaver_id, app_name=app)
        yield workday.CompleteTask(employee_id=leaver_id, task="offboarding")


class RoutedOffboarding(planting.Hardened, Offboarding):
    """Who takes over each kind of work follows a drawn rule."""

    calls = 26
    procedure = [
        policies.EXACT,
        "Offboarding: give the leaver's accounts to their right owner, their issues that are not closed to the "
        "right engineer, and their unresolved tickets to other agents. Revoke every app, and complete their task.",
        staffing.AGENT_RULE,
    ]
    rules = [policies.CAP, policies.COVER, policies.ROUTING]

    def owner(self, limits: Mapping[Rule, Any], territory: str) -> dict[str, str]:
        return policies.owner(limits, territory)

    def specialty(self, limits: Mapping[Rule, Any], component: str) -> str:
        return policies.specialty(limits, component)

    def plant(self, scene: Scene) -> Case:
        case = super().plant(scene)
        namesakes = planting.namesakes(scene, case.subject, "leaving", offboarding="open")
        case.near_miss(case.subject[0], *namesakes)
        return case
