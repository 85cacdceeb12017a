from orgos_env import OrgOSEnv
from orgos_env.enterprise import Case, Role, Workflow, jira


class ReopenIssue(Workflow):
    """Reopen the issue of a customer whose problem has come back."""

    role = Role.ENGINEER
    calls = 2
    wordings = ('{customer} sees "{symptom}" again. Reopen their issue.',)
    transfer_wordings = ('"{symptom}" is back at {customer}, so their issue should be open.',)
    checklist = {
        "Find the issue": (jira.ListIssues,),
        "Reopen it": (jira.UpdateStatus,),
    }

    def plant(self, scene):
        account, symptom = scene.account(), scene.symptom()
        issue = scene.issue(symptom, status="closed", customer_id=account.account_id)
        case = Case(issue, customer=account.account_id, symptom=symptom.title)
        case.want("issue reopened", issue, status="open")
        if scene.difficulty.near_misses:
            other = scene.issue(symptom, status="closed", customer_id=scene.account().account_id)
            case.near_miss(issue.issue_id, other.issue_id)
        return case

    def solve(self, request, desk):
        issue = yield from desk.one(jira.ListIssues(customer_id=request["customer"]))
        desk.vet(issue)
        yield jira.UpdateStatus(issue_id=issue["issue_id"], fields={"status": "open"})

from operator import attrgetter
from typing import NamedTuple

from pydantic import Field

from orgos_env.enterprise import App, FieldWrite, Listing, records


class Laptop(NamedTuple):
    laptop_id: str  # The id comes first,
    holder: str  # and then the text that a list's `query` searches.
    condition: str = "working"
    remark: str = ""  # Only a subject needs this.


class ListLaptops(Listing):
    """List laptops."""

    def apply(self, world):
        columns = ("laptop_id", "holder", "condition")
        return self.page(world.all(Laptop), columns, attrgetter(*columns))


class SetCondition(FieldWrite):
    """Record a laptop's condition: working, broken or lost."""

    takes = {"condition": ("working", "broken", "lost")}

    laptop_id: str = Field(description="Laptop id.")
    fields: dict[str, str] = Field(description="condition, by its current name.")

    def apply(self, world):
        return world.update(world.get(Laptop, self.laptop_id), **self.fields)


def populate(world, draw):
    for employee in world.all(records.Employee):
        world.put(Laptop(world.new_id(Laptop, draw), employee.name))


ASSETS = App(
    name="assets",
    records={Laptop: "LT"},
    operations=(ListLaptops, SetCondition),
    populate=populate,
    renames={"condition": ("state", "asset_state", "shape")},  # Versions 2 and 3, then `transfer`'s.
    grants={Role.ENGINEER: (ListLaptops,)},  # A manager may use everything.
)

from orgos_env.enterprise import Difficulty
from tool_envs import OrgOSTools, make_demos


class MyEnv(OrgOSEnv):
    apps = (*OrgOSEnv.apps, ASSETS)
    workflows = (*OrgOSEnv.workflows, ReopenIssue())
    difficulties = {**OrgOSEnv.difficulties, "drift_only": Difficulty(schema_drift="mid_episode")}


class MyTools(OrgOSTools):
    env_class = MyEnv


tools = MyTools()
print(tools.reset(seed=7, task="reopen_issue", difficulty="drift_only"))
print(tools.list_laptops(limit=2))
demos = make_demos(MyTools, 4, tasks=["reopen_issue"], difficulty="drift_only")

from orgos_env.audit import audit


def test_the_reward_cannot_be_gamed():
    for split in ("train", "transfer"):
        report = audit(MyEnv, tasks="reopen_issue", split=split, episodes=5)
        assert report.passed, report


test_the_reward_cannot_be_gamed()

import copy

from orgos_env.core import Action, Catalog, Grade, Observation, Simulator, SimulatorEnv, State, Task, Traps
from tool_envs import ToolEnv


class ReadNote(Action):
    """Read the note on the desk."""

    kind = "read"

    def apply(self, safe):
        return {"code": safe.code}


class Dial(Action):
    """Dial a code."""

    code: str = Field(description="Six digits.")

    def apply(self, safe):
        safe.dialled = self.code
        return {"dialled": self.code}


class Safe(State):
    briefing, given, step_limit = "Dial the safe's code.", None, 5

    def __init__(self, code):
        self.code, self.dialled = code, ""

    def grade(self):
        opened = self.dialled == self.code
        return Grade(progress=float(opened), quality=1.0, goals={"opened": opened}, breakdown={})

    def fork(self):
        return copy.copy(self)

    def view(self):  # Further fields of the observation.
        return {}

    def options(self, action_type):  # Plausible arguments, for random play.
        return {}

    def traps(self):  # What the audit should try: near misses, damage, broken rules.
        return Traps()


class OpenSafe(Task):
    """Find the code and dial it."""

    name = "open_safe"

    def build(self, key):
        return Safe(str(key.draw().integer(100_000, 999_999)))

    def solve(self, given):
        note = yield ReadNote()
        yield Dial(code=note["code"])

    def operations(self, difficulty):
        return {"read_note", "dial"}


class SafeEnv(SimulatorEnv):
    observation_type = Observation
    simulator = Simulator(
        "safe", revision=1, catalog=Catalog([ReadNote, Dial]), tasks={"open_safe": OpenSafe()}
    )


class SafeTools(ToolEnv):
    env_class = SafeEnv


report = audit(SafeEnv, episodes=5)
assert report.passed, report
