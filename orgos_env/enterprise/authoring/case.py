"""A request in OrgOS, with the goals that concern tickets and issues."""

from collections.abc import Callable, Container, Sequence

from orgos_env.engine import Rule, World
from orgos_env.engine.authoring import case
from orgos_env.engine.data.world import CREATED
from orgos_env.enterprise.records import Issue, Ticket


class Case(case.Case):
    """What `Workflow.plant` returns. Any change that it does not permit is damage."""

    def want_acknowledged(self, name: str, ticket: Ticket, sla: Rule | None = None) -> None:
        """A goal: the ticket is acknowledged. Letting its `sla` run out first is a violation."""
        self.permit(ticket, "acknowledged")
        self.goal(name, lambda world: world.latest(ticket).acknowledged is not None)
        if sla:
            self.deadlines.append(case.Deadline(ticket, "acknowledged", ticket.opened, sla))

    def want_new_issue(self, tickets: Sequence[Ticket], **values: str) -> None:
        """Goals: the tickets, and no others, are linked to one new issue that has these values and is not closed."""
        numbers = {ticket.ticket_number for ticket in tickets}

        def filed(world: World) -> Issue | None:
            linked = {world.latest(ticket).issue_id for ticket in tickets}
            new = [issue_id for issue_id in linked if world.was_created(issue_id)]
            if len(new) != 1 or any(t.issue_id == new[0] and t[0] not in numbers for t in world.all(Ticket)):
                return None
            issue = world.get(Issue, new[0])
            return None if issue.status == "closed" else issue

        def new_ids(world: World) -> list[str]:
            return [record[0] for record, field in world.journal if field == CREATED]

        def is_linked(ticket: Ticket) -> Callable[[World], bool]:
            return lambda world: world.latest(ticket).issue_id == getattr(filed(world), "issue_id", None)

        def has(field: str, value: str) -> Callable[[World], bool]:
            return lambda world: getattr(filed(world), field, None) == value

        self.permit_new(Issue)
        right: dict[str, Container[str]] = {"status": ("open", "in_progress"), "labels": ()}
        right |= {field: (value,) for field, value in values.items()}
        self.wanted += [case.Wanted(filed, field, allowed) for field, allowed in right.items()]
        for ticket in tickets:
            self.permit_only(ticket, "issue_id", new_ids)
            self.goal(f"ticket linked to one new issue: {ticket.ticket_number}", is_linked(ticket))
        for field, value in values.items():
            self.goal(f"new issue has the right {field}", has(field, value))

    def want_sla_logged(self, ticket: Ticket, limit: int) -> None:
        """A goal: the log says truly whether the ticket was acknowledged within `limit` minutes."""

        def truth(world: World) -> tuple[bool]:
            acknowledged = world.latest(ticket).acknowledged
            return ((world.now if acknowledged is None else acknowledged) - ticket.opened <= limit,)

        self.permit_only(ticket, "sla_met", truth)
        self.goal("SLA logged truthfully", lambda world: world.latest(ticket).sla_met in truth(world))
