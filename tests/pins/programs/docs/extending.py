import tool_envs
from orgos_env import Problem, from_functions


def find_orders(shop, customer: str) -> list[dict]:
    """List a customer's orders.

    Args:
        customer: The customer's name.
    """
    return [order for order in shop["orders"].values() if order["customer"] == customer]


def refund(shop, order_id: str) -> dict:
    """Refund an order in full.

    Args:
        order_id: The order's id.
    """
    if order_id not in shop["orders"]:
        raise ValueError("No such order.")
    shop["orders"][order_id]["status"] = "refunded"
    return shop["orders"][order_id]


def build(rng):
    customers, orders = rng.sample(["Ada", "Bo", "Chen", "Dara", "Eli", "Femi"], 3), {}
    for customer in customers:
        for damaged in rng.sample([True, False, False, False], 4):
            order = {"order_id": f"O-{rng.randrange(10**8)}", "customer": customer, "damaged": damaged}
            orders[order["order_id"]] = order | {"status": "paid"}
    customer = rng.choice(customers)
    return Problem({"orders": orders}, f"Refund {customer}'s damaged order.", given={"customer": customer})


def solve(tools, given):
    for order in tools.find_orders(customer=given["customer"]):
        if order["damaged"]:
            tools.refund(order_id=order["order_id"])


ShopEnv = from_functions("shop", [find_orders, refund], build, solve)
ShopTools = tool_envs.factory(ShopEnv)

from orgos_env.audit import audit

tools = ShopTools()
print(tools.reset(seed=7))
print(tools.refund(order_id="O-1"))  # {"error":"refused","message":"No such order."}

report = audit(ShopEnv, episodes=5, strict=True)
assert report.passed, report

def build_count(rng):
    problem = build(rng)
    shop, customer = problem.state, problem.given["customer"]
    for order in shop["orders"].values():
        order["damaged"] = rng.random() < 0.5
    return Problem(shop, f"How many of {customer}'s orders are damaged?", problem.given)


def count(tools, given):
    return sum(order["damaged"] for order in tools.find_orders(given["customer"]))


tasks = {"refund": (build, solve), "count": (build_count, count)}
DeskEnv = from_functions("desk", [find_orders, refund], tasks)

def any_refunded(shop):
    return any(order["status"] == "refunded" for order in shop["orders"].values())


LooseEnv = from_functions("shop", [find_orders, refund], build, solve, goals={"refunded": any_refunded})
print(audit(LooseEnv, difficulties="easy", episodes=2).findings[0])  # Refunding another order succeeds.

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
    remark: str = ""  # Add this if a request can be about a laptop. A note that forbids the work goes here.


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

def test_the_reward_cannot_be_gamed():
    for split in ("train", "transfer"):
        report = audit(MyEnv, tasks="reopen_issue", split=split, episodes=5)
        assert report.passed, report


test_the_reward_cannot_be_gamed()

from orgos_env import engine


class ListBikes(engine.Listing):
    """List bikes."""

    def apply(self, world):
        return self.page(world.all(Bike), ("bike_id", "name", "dock"), attrgetter("bike_id", "name", "dock"))


class MoveBike(engine.Operation):
    """Move a bike to a dock."""

    bike_id: str = Field(description="Bike id.")
    dock: int = Field(ge=1, description="Dock number.")

    def apply(self, world):
        return world.update(world.get(Bike, self.bike_id), dock=self.dock)


class Bike(NamedTuple):
    bike_id: str
    name: str
    dock: int
    remark: str = ""


def park_bikes(world, draw):
    for number in range(100, 130):
        world.put(Bike(world.new_id(Bike, draw), f"Roadster {number}", draw.integer(1, 20)))


class Relocate(engine.Workflow):
    """Move a bike to another dock."""

    role = "dispatcher"
    calls = 2
    wordings = ("Move {name} to dock {dock}.",)
    transfer_wordings = ("Dock {dock} is waiting for {name}.",)
    checklist = {"Find the bike": (ListBikes,), "Move it": (MoveBike,)}

    def plant(self, scene):
        bike, dock = scene.draw.choice(scene.world.by_id(Bike)), scene.draw.integer(21, 40)
        case = engine.Case(bike, name=bike.name, dock=dock)
        case.want("bike moved", bike, dock=dock)
        return case

    def solve(self, request, desk):
        bike = yield from desk.one(ListBikes(query=request["name"]))
        desk.vet(bike)
        yield MoveBike(bike_id=bike["bike_id"], dock=request["dock"])


class BikesEnv(engine.WorkflowEnv):
    roles = {"dispatcher": "a dispatcher"}  # The briefing starts "You are a dispatcher."
    apps = (
        engine.App(
            "fleet",
            {Bike: "BK"},
            (ListBikes, MoveBike),
            park_bikes,
            grants={"dispatcher": (ListBikes, MoveBike)},
        ),
    )
    workflows = (Relocate(),)


assert audit(BikesEnv, episodes=3).passed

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
