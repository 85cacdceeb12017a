from itertools import product

from orgos_env.engine.data.clock import DAY, minutes
from orgos_env.enterprise import rules
from orgos_env.enterprise.authoring import Case, Desk, Row, Rule, Scene
from orgos_env.enterprise.master import planting, policies
from orgos_env.enterprise.master.planting import Sweep
from orgos_env.enterprise.words import Symptom
from orgos_env.enterprise.workflows.sla_sweep import TRACKERS, SlaSweep

_SLAS = {
    urgency: Rule.drawn(
        f"A new {urgency} ticket is past its SLA when it is {{}} days old or more.",
        range(16, 41),
        rules.P1_SLA.affects,
    )
    for urgency in ("P2", "P3")
}
_EACH = 7
_OVERDUE = [pair for pair in product(range(5), repeat=2) if 4 <= sum(pair) <= 6]


class PagedSlaSweep(Sweep, SlaSweep):
    """The limits are drawn, the ages crowd round them, and the list takes several pages."""

    calls = 19
    procedure = (
        policies.EXACT,
        "In an SLA sweep, only new tickets count, and a stop in force on a ticket excludes just that ticket: leave "
        "it alone, and do the rest.",
    )
    rules = tuple(_SLAS.values())

    def plant(self, scene: Scene) -> Case:
        draw, title = scene.draw, scene.unique(TRACKERS)
        tracker, *drafts = (
            planting.issue(scene, Symptom(title + suffix, "platform"))
            for suffix in ("", " (draft)", " (copy)", " (old)")
        )
        overdue, others = [], []
        for (urgency, sla), count in zip(_SLAS.items(), draw.choice(_OVERDUE), strict=True):
            tickets = [
                scene.ticket(draw.choice(scene.customers), scene.symptom(), age=days * DAY, urgency=urgency)
                for days in planting.ages_around(scene, scene.limits[sla], _EACH, count)
            ]
            overdue += tickets[:count]
            others += tickets[count:]
        planting.stop_one(scene, others)
        case = Case(tracker, tracker=title)
        case.near_miss(tracker[0], *(draft[0] for draft in drafts))
        for ticket in overdue:
            case.permit(ticket)
        for late in planting.stop_one(scene, overdue):
            self.want_escalated(case, late)
            case.near_miss(late[0], *(other[0] for other in others))
        return case

    def is_late(self, ticket: Row, desk: Desk) -> bool:
        sla = _SLAS.get(ticket["urgency"])
        return sla is not None and minutes(ticket["age"]) >= desk.limits[sla] * DAY
