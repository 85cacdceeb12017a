from operator import itemgetter
from typing import Any

from orgos_env.core import Shortcut, Steps
from orgos_env.engine.data.clock import DAY, minutes
from orgos_env.enterprise.apps import jira
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Row, Rule, Scene, Workflow
from orgos_env.enterprise.records import PRIORITIES
from orgos_env.enterprise.workflows import planting


class DuplicateIssues(Workflow):
    """Merge duplicate issues into the oldest, with their tickets and their highest priority."""

    role = Role.ENGINEER
    calls = 10
    wordings = [
        'The issue "{title}" was filed more than once. Merge the duplicates.',
        'Several issues are titled "{title}". Please merge them.',
        'Merge the duplicate issues called "{title}".',
        'Jira holds duplicates of "{title}". Merge them into one.',
    ]
    transfer_wordings = [
        'People keep reporting "{title}" afresh, and the tracker shows it. Fold the copies together.',
        'One bug, several entries: "{title}". Consolidate them.',
    ]
    procedure = [
        "Duplicates have exactly the same title and are not closed. To merge them, keep the oldest, give it their "
        "highest priority (P0 is the highest), link the others' tickets to it, and close the others.",
    ]
    checklist = {
        "Find the duplicates": (jira.ListIssues,),
        "Set the oldest one's priority": (jira.SetPriority,),
        "Read the others for their tickets": (jira.GetIssue,),
        "Link those tickets to the oldest": (jira.LinkZendeskTicket,),
        "Close the others": (jira.CloseIssue, jira.UpdateStatus),
    }

    def plant(self, scene: Scene) -> Case:
        draw, symptom = scene.draw, scene.symptom()
        oldest, *later = sorted(draw.sample(range(-60 * DAY, 0, DAY), 3))
        rank = draw.integer(1, 3)
        kept = scene.issue(symptom, opened=oldest, priority=PRIORITIES[rank])
        priorities = draw.shuffled([draw.choice(PRIORITIES[:rank]), draw.choice(PRIORITIES)])
        copies = [
            scene.issue(symptom, opened=at, priority=p) for at, p in zip(later, priorities, strict=True)
        ]
        case = Case(kept, title=kept.title)
        case.want("oldest has the highest priority", kept, priority=min(copy.priority for copy in copies))
        for copy in copies:
            case.want(f"duplicate closed: {copy.issue_id}", copy, status="closed")
            for _ in range(draw.integer(1, 2)):
                ticket = scene.open_ticket(scene.account(), symptom, issue_id=copy.issue_id)
                case.want(f"ticket moved: {ticket.ticket_number}", ticket, issue_id=kept.issue_id)
        if scene.difficulty.near_misses:
            closed = scene.issue(symptom, opened=oldest - 9 * DAY, status="closed")
            similar = scene.issue(symptom.variant(), opened=oldest - 4 * DAY, priority="P0")
            scene.open_ticket(scene.account(), symptom, issue_id=similar.issue_id)
            case.near_miss(kept.issue_id, closed.issue_id, similar.issue_id)
            for copy in copies:
                case.near_miss(copy.issue_id, similar.issue_id)
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        found = yield from desk.rows(jira.ListIssues(query=request["title"], status="not_closed"))
        duplicates = [issue for issue in found if issue["title"] == request["title"]]
        duplicates.sort(key=lambda issue: -minutes(issue["age"]))
        kept, priority = self.choose(duplicates, desk)
        yield jira.SetPriority(issue_id=kept["issue_id"], fields={"priority": priority})
        for copy in (issue for issue in duplicates if issue is not kept):
            for number in (yield jira.GetIssue(issue_id=copy["issue_id"]))["tickets"]:
                yield jira.LinkZendeskTicket(issue_id=kept["issue_id"], ticket_number=number)
            yield jira.CloseIssue(issue_id=copy["issue_id"])

    def choose(self, duplicates: list[Row], desk: Desk) -> tuple[Row, str]:
        """The issue to keep and its new priority, from the duplicates, oldest first."""
        desk.vet(duplicates[0])
        return duplicates[0], min(issue["priority"] for issue in duplicates)


_RANKS = ("oldest", "second oldest", "second newest", "newest")
_SOURCES: dict[str, Any] = {
    "highest priority": min,
    "lowest priority": max,
    "priority of the oldest": itemgetter(0),
    "priority of the newest": itemgetter(-1),
}
_KEEP = Rule.drawn("Of a set of duplicates, keep the {}.", _RANKS)
_PRIORITY = Rule.drawn("The kept issue takes the {} of the other duplicates. P0 is the highest.", _SOURCES)


class DrawnDuplicateIssues(planting.Hardened, DuplicateIssues):
    """Which issue to keep is drawn, and so is the priority that it takes."""

    calls = 15
    # It uses every hit of its search, so there is no first one to settle for.
    defeats = [Shortcut.USUAL_RULE]
    procedure = [
        "Duplicates have exactly the same title and are not closed. To merge them, keep one and set its priority, "
        "link the others' tickets to it, and close the others.",
    ]
    rules = [_KEEP, _PRIORITY]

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
        others = [issue["priority"] for issue in duplicates if issue is not kept]
        return kept, _SOURCES[desk.limits[_PRIORITY]](others)
