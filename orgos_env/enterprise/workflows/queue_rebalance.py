from typing import Any

from orgos_env.core import Steps
from orgos_env.engine.data.clock import DAY, minutes
from orgos_env.engine.data.operations import LONGEST_PAGE
from orgos_env.enterprise.apps import workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Rule, Scene, Workflow
from orgos_env.enterprise.records import PRIORITIES
from orgos_env.enterprise.rules import TICKET_CAP
from orgos_env.enterprise.workflows import planting, policies, staffing


class QueueRebalance(Workflow):
    """Bring an overloaded agent down to the cap, least urgent tickets first, without overloading another."""

    role = Role.MANAGER
    calls = 9
    wordings = [
        "{name} holds too many tickets. Rebalance their queue.",
        "Rebalance the ticket queue of {name}, which is over the cap.",
        "Our agent {name} is overloaded with tickets. Please rebalance.",
        "The queue of {name} breaks the ticket cap and needs rebalancing.",
    ]
    transfer_wordings = [
        "{name} is drowning in tickets. Spread the excess across the team.",
        "More tickets than policy allows have piled up on {name}; even things out.",
    ]
    procedure = [
        "To rebalance, reassign just enough unresolved tickets to bring the agent down to the cap, least urgent "
        "first (P3 is the least urgent).",
        staffing.AGENT_RULE,
    ]
    rules = [TICKET_CAP]
    checklist = {
        "Find the agent and their colleagues": (workday.ListEmployees,),
        "List the agent's unresolved tickets": (zendesk.ListTickets,),
        "Read the colleagues' loads": (workday.GetEmployee,),
        "Reassign the excess": (zendesk.AssignAgent,),
    }
    clashes = ["queue_rebalance"]

    def plant(self, scene: Scene) -> Case:
        draw, (agent, *takers) = scene.draw, staffing.agents(scene)
        excess = draw.integer(2, 3)
        queue = draw.shuffled(staffing.fill_queue(scene, agent, scene.limits[TICKET_CAP] + excess))
        # Every P3 must go, and then some of the P2s, among which the choice is free.
        must = draw.integer(1, excess - 1)
        urgencies = ["P3"] * must + ["P2"] * (excess - must + draw.integer(0, 2))
        free = slice(must, len(urgencies))
        urgencies += draw.choices(("P0", "P1"), len(queue) - len(urgencies))
        queue = [
            scene.world.put(t._replace(urgency=urgency)) for t, urgency in zip(queue, urgencies, strict=True)
        ]
        case, emails = Case(agent, name=agent.name), [taker.email for taker in takers]
        staffing.plant_room(scene, case, takers, queue[:excess])
        for ticket in queue[:must]:
            case.want_some(
                f"least urgent ticket moved: {ticket.ticket_number}", [ticket], "agent_email", emails
            )
        case.want_some(
            "just enough other tickets moved", queue[free], "agent_email", emails, count=excess - must
        )
        for ticket in queue[: free.stop]:
            case.near_miss(ticket.ticket_number, queue[-1].ticket_number)
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        agent = yield from desk.find_employee(request["name"])
        desk.vet(agent)
        listing = zendesk.ListTickets(agent_email=agent["email"], state="unresolved", limit=LONGEST_PAGE)
        queue = sorted((yield from desk.rows(listing)), key=lambda ticket: ticket["urgency"])
        yield from staffing.hand_over(desk, queue[desk.limits[TICKET_CAP] :][::-1])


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


class OrderedQueueRebalance(planting.Sweep, QueueRebalance):
    """The cap and the order in which tickets leave are drawn, and the queue takes several pages."""

    calls = 15
    procedure = [
        policies.EXACT,
        "To rebalance, reassign just enough unresolved tickets to bring the agent down to the cap. A ticket with a "
        "stop in force stays where it is, and still counts: move the next one instead.",
        staffing.AGENT_RULE,
    ]
    rules = [policies.CAP, _ORDER]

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
