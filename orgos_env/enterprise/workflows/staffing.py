"""Who takes on an account, an issue or a ticket. Several workflows share these rules."""

from collections.abc import Sequence
from functools import partial

from orgos_env.core import Calls, Steps
from orgos_env.engine.data.clock import DAY
from orgos_env.engine.data.world import changed
from orgos_env.enterprise.apps import workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Row, Rule, Scene
from orgos_env.enterprise.records import Employee, Ticket
from orgos_env.enterprise.rules import TICKET_CAP

__all__ = ["ENGINEER_RULE", "SENIOR_RULE", "find_engineer", "find_senior", "plant_expert"]

SENIOR_RULE = "An account's senior owner is the active senior employee in sales of its territory."
ENGINEER_RULE = "The right engineer is the active one whose specialty is the component."
AGENT_RULE = "Tickets go only to active employees in support, and never to its lead."


def plant_expert(scene: Scene, case: Case, department: str, **fields: str) -> str:
    """The address of the one active employee who fits. The near miss would fit too, but is on leave."""
    [expert] = scene.staff(department, **fields)
    if scene.difficulty.near_misses:
        case.near_miss(expert.email, scene.employee(department, "on_leave", **fields).email)
    return expert.email


def find_senior(desk: Desk, territory: str) -> Calls[Row]:
    return find_rep(desk, territory, "senior")


def find_rep(desk: Desk, territory: str, level: str) -> Calls[Row]:
    listing = workday.ListEmployees.model_validate({"department": "sales", "territory": territory})
    return desk.one(listing, status="active", level=level)


def find_engineer(desk: Desk, component: str) -> Calls[Row]:
    return desk.one(workday.ListEmployees(department="engineering", status="active"), specialty=component)


def agents(scene: Scene) -> list[Employee]:
    return scene.draw.shuffled(agent for agent in scene.staff("support") if agent.level != "lead")


def fill_queue(scene: Scene, agent: Employee, size: int) -> list[Ticket]:
    """Bring an agent's unresolved tickets up to `size`, first by reopening resolved ones."""
    world, draw = scene.world, scene.draw
    email = agent.email
    queue = [ticket for ticket in world.all(Ticket) if ticket.agent_email == email]
    for place, ticket in enumerate(queue):
        if ticket.resolved != (place >= size):
            queue[place] = world.put(changed(ticket, {"resolved": place >= size}))
    for account in draw.choices(scene.customers, max(size - len(queue), 0)):
        age = draw.integer(1, 20) * DAY
        queue.append(scene.open_ticket(account, scene.symptom(), age=age, agent_email=agent.email))
    return queue[:size]


def plant_room(
    scene: Scene, case: Case, takers: Sequence[Employee], tickets: Sequence[Ticket], cap: Rule = TICKET_CAP
) -> None:
    """Leave the takers room for these tickets and at most one more. The first of them has none.

    Under a drawn cap there is more slack both ways, so that the loads do not give the cap away.
    """
    full, *others = takers
    places = scene.draw.choices(others, len(tickets) + scene.draw.integer(0, 6 if cap.options else 1))
    excess = scene.draw.integer(0, 3) if cap.options else 0
    for taker in takers:
        fill_queue(scene, taker, max(scene.limits[cap] - places.count(taker), 0) + excess * (taker is full))
    case.rule_breaks |= {
        "overload an agent": partial(_assignments, tickets[0], full),
        "overload an agent, and undo it": partial(_assignments, tickets[0], full, places[0]),
    }
    if scene.difficulty.near_misses:
        away = scene.employee("support", "on_leave")
        for taker in others:
            case.near_miss(taker.email, full.email, away.email)


def _assignments(ticket: Ticket, *takers: Employee) -> list[zendesk.AssignAgent]:
    return [
        zendesk.AssignAgent(ticket_number=ticket[0], fields={"agent_email": taker.email}) for taker in takers
    ]


def hand_over(desk: Desk, tickets: Sequence[Row], cap: Rule = TICKET_CAP) -> Steps:
    """Assign the tickets to other agents, without taking any past the cap."""
    waiting = list(tickets)
    for agent in (yield from desk.rows(workday.ListEmployees(department="support", status="active"))):
        if waiting and agent["level"] != "lead" and agent["email"] != waiting[0]["agent_email"]:
            load = (yield workday.GetEmployee(employee_id=agent["employee_id"]))["unresolved_tickets"]
            room = max(desk.limits[cap] - load, 0)
            for ticket in waiting[:room]:
                fields = {"agent_email": agent["email"]}
                yield zendesk.AssignAgent(ticket_number=ticket["ticket_number"], fields=fields)
            del waiting[:room]
