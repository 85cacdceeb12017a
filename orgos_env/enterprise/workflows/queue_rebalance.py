from orgos_env.core import Steps
from orgos_env.engine.data.operations import LONGEST_PAGE
from orgos_env.enterprise.apps import workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Scene, Workflow
from orgos_env.enterprise.rules import TICKET_CAP
from orgos_env.enterprise.workflows import staffing


class QueueRebalance(Workflow):
    """Bring an overloaded agent down to the cap, least urgent tickets first, without overloading another."""

    role = Role.MANAGER
    calls = 9
    wordings = (
        "{name} holds too many tickets. Rebalance their queue.",
        "Rebalance the ticket queue of {name}, which is over the cap.",
        "Our agent {name} is overloaded with tickets. Please rebalance.",
        "The queue of {name} breaks the ticket cap and needs rebalancing.",
    )
    transfer_wordings = (
        "{name} is drowning in tickets. Spread the excess across the team.",
        "More tickets than policy allows have piled up on {name}; even things out.",
    )
    procedure = (
        "To rebalance, reassign just enough unresolved tickets to bring the agent down to the cap, least urgent "
        "first (P3 is the least urgent).",
        staffing.AGENT_RULE,
    )
    rules = (TICKET_CAP,)
    checklist = {
        "Find the agent and their colleagues": (workday.ListEmployees,),
        "List the agent's unresolved tickets": (zendesk.ListTickets,),
        "Read the colleagues' loads": (workday.GetEmployee,),
        "Reassign the excess": (zendesk.AssignAgent,),
    }
    clashes = ("queue_rebalance",)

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
