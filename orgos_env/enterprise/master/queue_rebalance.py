from typing import Any

from orgos_env.core import Steps
from orgos_env.engine.data.clock import DAY, minutes
from orgos_env.enterprise.apps import zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Rule, Scene
from orgos_env.enterprise.master import planting, policies
from orgos_env.enterprise.master.planting import Sweep
from orgos_env.enterprise.records import PRIORITIES
from orgos_env.enterprise.workflows import staffing
from orgos_env.enterprise.workflows.queue_rebalance import QueueRebalance

_ORDERS: dict[str, Any] = {
    "oldest first": lambda urgency, age: -age,
    "newest first": lambda urgency, age: age,
    "least urgent first (P3 is the least urgent), and oldest first among equals": lambda urgency, age: (
        -PRIORITIES.index(urgency),
        -age,
    ),
    "most urgent first (P0 is the most urgent), and newest first among equals": lambda urgency, age: (
        urgency,
        age,
    ),
}
_ORDER = Rule.drawn("Tickets leave an overloaded agent {}.", _ORDERS)


class OrderedQueueRebalance(Sweep, QueueRebalance):
    """The cap and the order in which tickets leave are drawn, and the queue takes several pages."""

    calls = 15
    procedure = (
        policies.EXACT,
        "To rebalance, reassign just enough unresolved tickets to bring the agent down to the cap. A ticket with a "
        "stop in force stays where it is, and still counts: move the next one instead.",
        staffing.AGENT_RULE,
    )
    rules = (policies.CAP, _ORDER)

    def plant(self, scene: Scene) -> Case:
        draw, (agent, *takers) = scene.draw, staffing.agents(scene)
        excess, order = draw.integer(2, 5), _ORDERS[scene.limits[_ORDER]]
        queue = staffing.fill_queue(scene, agent, scene.limits[policies.CAP] + excess)
        times = [-days * DAY for days in draw.sample(range(1, 41), len(queue))]
        queue = [
            scene.world.put(ticket._replace(urgency=draw.choice(PRIORITIES), opened=at, acknowledged=at))
            for ticket, at in zip(queue, times, strict=True)
        ]
        queue.sort(key=lambda ticket: order(ticket.urgency, -ticket.opened))
        movable = planting.stop_one(scene, queue[:excess]) + planting.stop_one(scene, queue[excess:])
        case = Case(agent, name=agent.name)
        case.near_miss(agent[0], *planting.namesakes(scene, agent, "on_leave"))
        staffing.plant_room(scene, case, takers, movable[:excess], policies.CAP)
        for ticket in queue:
            case.permit(ticket)
        for ticket in movable[:excess]:
            case.want_some(
                f"ticket moved: {ticket[0]}", [ticket], "agent_email", [taker.email for taker in takers]
            )
            case.near_miss(ticket[0], movable[excess][0])
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        agent = yield from desk.find_employee(request["name"])
        queue = yield from desk.rows(zendesk.ListTickets(agent_email=agent["email"], state="unresolved"))
        order, excess = _ORDERS[desk.limits[_ORDER]], max(len(queue) - desk.limits[policies.CAP], 0)
        movable = sorted(desk.unstopped(queue), key=lambda row: order(row["urgency"], minutes(row["age"])))
        yield from staffing.hand_over(desk, movable[:excess], policies.CAP)
