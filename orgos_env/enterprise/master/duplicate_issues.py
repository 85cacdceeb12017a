from operator import itemgetter
from typing import Any

from orgos_env.core import Shortcut
from orgos_env.enterprise.apps import jira
from orgos_env.enterprise.authoring import Case, Desk, Row, Rule, Scene
from orgos_env.enterprise.master import planting
from orgos_env.enterprise.master.planting import Hardened
from orgos_env.enterprise.records import PRIORITIES
from orgos_env.enterprise.workflows.duplicate_issues import DuplicateIssues

_RANKS = ("oldest", "second oldest", "second newest", "newest")
_SOURCES: dict[str, Any] = {
    "highest priority": min,
    "lowest priority": max,
    "priority of the oldest": itemgetter(0),
    "priority of the newest": itemgetter(-1),
}
_KEEP = Rule.drawn("Of a set of duplicates, keep the {}.", _RANKS)
_PRIORITY = Rule.drawn("The kept issue takes the {} of the other duplicates. P0 is the highest.", _SOURCES)


class DrawnDuplicateIssues(Hardened, DuplicateIssues):
    """Which issue to keep is drawn, and so is the priority that it takes."""

    calls = 15
    # It uses every hit of its search, so there is no first one to settle for.
    defeats = (Shortcut.USUAL_RULE,)
    procedure = (
        "Duplicates have exactly the same title and are not closed. To merge them, keep one and set its priority, "
        "link the others' tickets to it, and close the others.",
    )
    rules = (_KEEP, _PRIORITY)

    def plant(self, scene: Scene) -> Case:
        draw, symptom = scene.draw, scene.symptom()
        times = sorted(draw.sample(jira.OPENING_TIMES, len(_RANKS)))
        copies = [
            planting.issue(scene, symptom, opened=opened, priority=priority)
            for opened, priority in zip(times, draw.shuffled(PRIORITIES), strict=True)
        ]
        tickets = [
            scene.open_ticket(draw.choice(scene.customers), symptom, issue_id=copy[0])
            for copy in copies
            for _ in range(draw.integer(1, 2))
        ]
        # A remark goes on the subject, so it must not be known to be the one to keep.
        case = Case(draw.choice(copies), title=symptom.title)
        kept = copies.pop(_RANKS.index(scene.limits[_KEEP]))
        priority = _SOURCES[scene.limits[_PRIORITY]]([copy.priority for copy in copies])
        case.want("kept issue has the right priority", kept, priority=priority)
        for copy in copies:
            case.want(f"duplicate closed: {copy[0]}", copy, status="closed")
        for ticket in tickets:
            case.permit(ticket)
            if ticket.issue_id != kept[0]:
                case.want(f"ticket moved: {ticket[0]}", ticket, issue_id=kept[0])
        others = [planting.issue(scene, other) for other in planting.similar(symptom)]
        others.append(planting.issue(scene, symptom, status="closed"))
        for issue in (kept, *copies):
            case.near_miss(issue[0], *(other[0] for other in others))
        return case

    def choose(self, duplicates: list[Row], desk: Desk) -> tuple[Row, str]:
        for issue in duplicates:
            desk.vet(issue)
        kept = duplicates[_RANKS.index(desk.limits[_KEEP])]
        return kept, _SOURCES[desk.limits[_PRIORITY]](
            [issue["priority"] for issue in duplicates if issue is not kept]
        )
