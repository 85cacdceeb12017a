from typing import Any

from orgos_env.core import Steps
from orgos_env.engine.data.operations import LONGEST_PAGE
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Scene, Workflow
from orgos_env.enterprise.records import ACCESS, DEPARTMENTS, LEVELS, TERRITORIES


class Onboarding(Workflow):
    """Onboard a pending hire: their task, their apps, a first account and a starter issue."""

    role = Role.MANAGER
    calls = 11
    wordings = (
        "Onboard {name}, who joins at {level} level.",
        "{name} starts today, at {level} level. Please take care of the onboarding.",
        "We have hired {name} at {level} level. Do their onboarding.",
        "Run the onboarding for our new {level}-level hire, {name}.",
    )
    transfer_wordings = (
        "First day for {name} (grade: {level}). Get them fully onboarded.",
        "HR says that {name} has signed for a {level} post and awaits onboarding.",
    )
    procedure = (
        "Onboarding: create the hire's task, with their level and their department's lead as manager. Provision "
        "their department's apps. Give them one unowned account of their territory, and one open, unassigned "
        'issue labelled "starter".',
        "Apps: engineering has jira and workday; sales has salesforce and workday; support has jira, workday and "
        "zendesk, and a Zendesk profile.",
    )
    checklist = {
        "Find the hire and their lead": (workday.ListEmployees,),
        "Create the onboarding task": (workday.CreateOnboardingTask,),
        "Provision each app": (workday.ProvisionAccess,),
        "In support only, create a Zendesk profile": (zendesk.CreateAgentProfile,),
        "Find an unowned account": (salesforce.ListAccounts,),
        "Give them the account": (salesforce.AssignAccountOwner,),
        "Find a starter issue": (jira.ListIssues,),
        "Give them the issue": (jira.AssignOwner,),
    }
    blockers = ("offer_withdrawn", "identity_unverified")
    clashes = ("onboarding",)

    def plant(self, scene: Scene) -> Case:
        draw, blank = scene.draw, dict[str, Any](level="", manager_id="", access=(), agent_profile="")
        hire, level = scene.employee(draw.choice(DEPARTMENTS), "pending", **blank), draw.choice(LEVELS[:3])
        [lead] = scene.staff(hire.department, level="lead")
        accounts = [scene.account(territory=hire.territory, owner="") for _ in range(draw.integer(1, 2))]
        issues = [
            scene.issue(scene.symptom(), assignee="", labels=("starter",)) for _ in range(draw.integer(1, 2))
        ]
        case = Case(hire, name=hire.name, level=level)
        case.want("task has the right level and manager", hire, level=level, manager_id=lead.employee_id)
        case.permit(hire, "onboarding")
        case.want("has the department's apps", hire, access=ACCESS[hire.department])
        if hire.department == "support":
            case.want("profile created", hire, agent_profile=hire.email)
        case.want_some("owns one account", accounts, "owner", [hire.email])
        case.want_some("has one starter issue", issues, "assignee", [hire.email])
        if scene.difficulty.near_misses:
            namesake = scene.employee(
                draw.choice(DEPARTMENTS), "pending", surname=hire.name.split()[1], **blank
            )
            far = scene.account(
                territory=draw.choice([t for t in TERRITORIES if t != hire.territory]), owner=""
            )
            taken = scene.issue(scene.symptom(), labels=("starter",))
            for targets, lookalike in ([hire], namesake), (accounts, far), (issues, taken):
                for target in targets:
                    case.near_miss(target[0], lookalike[0])
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        hire = yield from desk.find_employee(request["name"])
        desk.vet(hire)
        hire_id, email, department = hire["employee_id"], hire["email"], hire["department"]
        lead = yield from desk.one(workday.ListEmployees(department=department), level="lead")
        fields = {"level": request["level"], "manager_id": lead["employee_id"]}
        yield workday.CreateOnboardingTask(employee_id=hire_id, fields=fields)
        for app in ACCESS[department]:
            yield workday.ProvisionAccess(employee_id=hire_id, app_name=app)
        if department == "support":
            yield zendesk.CreateAgentProfile(employee_id=hire_id, email=email)
        accounts = yield from desk.rows(
            salesforce.ListAccounts(territory=hire["territory"], limit=LONGEST_PAGE)
        )
        account = next(account for account in accounts if not account["owner"])
        yield salesforce.AssignAccountOwner(account_id=account["account_id"], fields={"owner": email})
        issues = yield from desk.rows(jira.ListIssues(label="starter", status="open"))
        issue = next(issue for issue in issues if not issue["assignee"])
        yield jira.AssignOwner(issue_id=issue["issue_id"], fields={"assignee": email})
