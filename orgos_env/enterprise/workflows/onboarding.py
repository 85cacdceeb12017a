from collections.abc import Mapping
from itertools import combinations
from typing import Any, Literal

from orgos_env.core import Calls, Steps
from orgos_env.engine.data.operations import LONGEST_PAGE
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Row, Rule, Scene, Workflow
from orgos_env.enterprise.records import ACCESS, DEPARTMENTS, LEVELS, TERRITORIES
from orgos_env.enterprise.workflows import planting, policies

_BLANK: dict[str, Any] = {"level": "", "manager_id": "", "access": (), "agent_profile": ""}


class Onboarding(Workflow):
    """Onboard a pending hire: their task, their apps, a first account and a starter issue."""

    role = Role.MANAGER
    calls = 11
    wordings = [
        "Onboard {name}, who joins at {level} level.",
        "{name} starts today, at {level} level. Please take care of the onboarding.",
        "We have hired {name} at {level} level. Do their onboarding.",
        "Run the onboarding for our new {level}-level hire, {name}.",
    ]
    transfer_wordings = [
        "First day for {name} (grade: {level}). Get them fully onboarded.",
        "HR says that {name} has signed for a {level} post and awaits onboarding.",
    ]
    procedure = [
        "Onboarding: create the hire's task, with their level and their department's lead as manager. Provision "
        "their department's apps. Give them one unowned account of their territory, and one open, unassigned "
        'issue labelled "starter".',
        "Apps: engineering has jira and workday; sales has salesforce and workday; support has jira, workday and "
        "zendesk, and a Zendesk profile.",
    ]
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
    blockers = ["offer_withdrawn", "identity_unverified"]
    clashes = ["onboarding"]

    def plant(self, scene: Scene) -> Case:
        draw, case = scene.draw, self.plant_hire(scene)
        hire = case.subject
        accounts = [scene.account(territory=hire.territory, owner="") for _ in range(draw.integer(1, 2))]
        issues = [
            scene.issue(scene.symptom(), assignee="", labels=("starter",)) for _ in range(draw.integer(1, 2))
        ]
        case.want_some("owns one account", accounts, "owner", [hire.email])
        case.want_some("has one starter issue", issues, "assignee", [hire.email])
        if scene.difficulty.near_misses:
            surname = hire.name.split()[1]
            namesake = scene.employee(draw.choice(DEPARTMENTS), "pending", surname=surname, **_BLANK)
            elsewhere = [territory for territory in TERRITORIES if territory != hire.territory]
            far = scene.account(territory=draw.choice(elsewhere), owner="")
            taken = scene.issue(scene.symptom(), labels=("starter",))
            for targets, lookalike in ([hire], namesake), (accounts, far), (issues, taken):
                for target in targets:
                    case.near_miss(target[0], lookalike[0])
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        hire = yield from self.set_up(request, desk)
        email, listing = (
            hire["email"],
            salesforce.ListAccounts(territory=hire["territory"], limit=LONGEST_PAGE),
        )
        accounts = yield from desk.rows(listing)
        account = next(account for account in accounts if not account["owner"])
        yield salesforce.AssignAccountOwner(account_id=account["account_id"], fields={"owner": email})
        issues = yield from desk.rows(jira.ListIssues(label="starter", status="open"))
        issue = next(issue for issue in issues if not issue["assignee"])
        yield jira.AssignOwner(issue_id=issue["issue_id"], fields={"assignee": email})

    def apps(self, limits: Mapping[Rule, Any], department: str) -> tuple[Any, ...]:
        return ACCESS[department]

    def plant_hire(self, scene: Scene) -> Case:
        """A pending hire, with the goals that `set_up` meets."""
        hire = scene.employee(scene.draw.choice(DEPARTMENTS), "pending", **_BLANK)
        level, apps = scene.draw.choice(LEVELS[:3]), self.apps(scene.limits, hire.department)
        [lead] = scene.staff(hire.department, level="lead")
        case = Case(hire, name=hire.name, level=level)
        case.want("task has the right level and manager", hire, level=level, manager_id=lead.employee_id)
        case.permit(hire, "onboarding")
        case.want("has the department's apps", hire, access=apps)
        if "zendesk" in apps:
            case.want("profile created", hire, agent_profile=hire.email)
        return case

    def set_up(
        self, request: Request, desk: Desk, lead_status: Literal["active"] | None = None
    ) -> Calls[Row]:
        """Find the hire, create their task, and give them their apps."""
        hire = yield from desk.find_employee(request["name"])
        desk.vet(hire)
        hire_id, department = hire["employee_id"], hire["department"]
        lead = yield from desk.one(
            workday.ListEmployees(department=department, status=lead_status), level="lead"
        )
        fields = {"level": request["level"], "manager_id": lead["employee_id"]}
        yield workday.CreateOnboardingTask(employee_id=hire_id, fields=fields)
        for app in self.apps(desk.limits, department):
            yield workday.ProvisionAccess(employee_id=hire_id, app_name=app)
            if app == "zendesk":
                yield zendesk.CreateAgentProfile(employee_id=hire_id, email=hire["email"])
        return hire


_BUNDLES = [
    ", ".join(apps)
    for size in (2, 3)
    for apps in combinations(("jira", "salesforce", "workday", "zendesk"), size)
]
_APPS = {team: Rule.drawn(f"Apps for {team}: {{}}.", _BUNDLES) for team in DEPARTMENTS}
_LABELS = ("starter", "warm-up", "first-task", "small")
_LABEL = Rule.drawn('A hire\'s first issue has the label "{}".', _LABELS)


class TailoredOnboarding(planting.Hardened, Onboarding):
    """Each department's apps are drawn, and so is the label of a first issue."""

    calls = 18
    procedure = [
        policies.EXACT,
        "Onboarding: create the hire's task, with their level and their department's lead as manager. Provision "
        "their department's apps, and a Zendesk profile if those include zendesk. Give them one unowned account of "
        "their territory, and one first issue that is open and unassigned.",
    ]
    rules = [*_APPS.values(), _LABEL]

    def apps(self, limits: Mapping[Rule, Any], department: str) -> tuple[Any, ...]:
        return tuple(limits[_APPS[department]].split(", "))

    def plant(self, scene: Scene) -> Case:
        case = self.plant_hire(scene)
        hire = case.subject
        case.near_miss(hire[0], *planting.namesakes(scene, hire, "pending", **_BLANK))
        accounts = {territory: scene.account(territory=territory, owner="") for territory in TERRITORIES}
        account = accounts.pop(hire.territory)
        case.want("owns one account", account, owner=hire.email)
        case.near_miss(account[0], *(other[0] for other in accounts.values()))
        kinds: list[dict[str, Any]] = [
            {"assignee": "", "status": "open"},
            {"status": "open"},
            {"assignee": "", "status": "closed"},
        ]
        labels = sorted(_LABELS, key=lambda label: label != scene.limits[_LABEL])
        issue, *others = (
            planting.issue(scene, scene.symptom(), labels=(label,), **kind)
            for label in labels
            for kind in kinds
        )
        case.want("has one starter issue", issue, assignee=hire.email)
        case.near_miss(issue[0], *(other[0] for other in others))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        hire = yield from self.set_up(request, desk, lead_status="active")
        email = hire["email"]
        account = yield from desk.one(salesforce.ListAccounts(territory=hire["territory"]), owner="")
        yield salesforce.AssignAccountOwner(account_id=account["account_id"], fields={"owner": email})
        issue = yield from desk.one(jira.ListIssues(label=desk.limits[_LABEL], status="open"), assignee="")
        yield jira.AssignOwner(issue_id=issue["issue_id"], fields={"assignee": email})
