from orgos_env.core import Steps
from orgos_env.enterprise.apps import jira, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Row, Rule, Scene, Workflow
from orgos_env.enterprise.records import PRIORITIES, Issue, Ticket
from orgos_env.enterprise.words import Symptom
from orgos_env.enterprise.workflows import planting, policies


class FixRelease(Workflow):
    """Close a fixed issue, label it with its release, and note and resolve its tickets."""

    role = Role.ENGINEER
    calls = 13
    wordings = [
        'The fix for the issue "{title}" shipped in {release}. Close the issue, label it {release}, and note and '
        "resolve its tickets.",
        'Release {release} fixes the issue "{title}". Label it with the release, close it, and resolve its tickets '
        "with a note on each.",
        'Wrap up the issue "{title}", fixed in {release}: add that label, close it, then add a note to its tickets '
        "and resolve them.",
        'Please close the issue "{title}" and label it {release}. Its tickets each need a note and resolving.',
    ]
    transfer_wordings = [
        '{release} is out, and the issue "{title}" is history. Tag it {release} and shut it; tell each attached '
        "ticket in a note and mark it resolved.",
        'No more "{title}" as of {release}. That issue gets the version as a label and gets closed, and the tickets '
        "on it get a note and get resolved.",
    ]
    procedure = ["A ticket that is waiting_on another issue must not be resolved, and needs no note."]
    checklist = {
        "Find the issue": (jira.ListIssues,),
        "Read the issue for its tickets": (jira.GetIssue,),
        "Label the issue": (jira.AddLabel,),
        "Close the issue": (jira.CloseIssue, jira.UpdateStatus),
        "Read each ticket": (zendesk.GetTicket,),
        "Note each ticket that waits on nothing": (zendesk.AddNote,),
        "Resolve those tickets": (zendesk.ResolveTicket,),
    }

    def plant(self, scene: Scene) -> Case:
        draw, symptom = scene.draw, scene.symptom()
        issue = scene.issue(symptom, status="in_progress")
        release = f"v{draw.integer(2, 9)}.{draw.integer(0, 20)}"

        def ticket(of: Issue, waiting_on: str = "") -> Ticket:
            return scene.open_ticket(
                scene.account(), Symptom(*of[1:3]), issue_id=of.issue_id, waiting_on=waiting_on
            )

        others = [ticket(issue, waiting_on=scene.issue(scene.symptom()).issue_id)] if draw.chance(0.7) else []
        fixed = [ticket(issue) for _ in range(draw.integer(2, 3) - len(others))]
        case = Case(issue, title=issue.title, release=release)
        case.want("issue closed", issue, status="closed")
        case.permit_only(issue, "labels", (release,))
        case.goal("issue labelled", lambda world: release in world.latest(issue).labels)
        for waiting in others:
            case.permit(waiting)
        for done in fixed:
            case.want_note(f"ticket noted: {done.ticket_number}", done)
            case.want(f"ticket resolved: {done.ticket_number}", done, resolved=True)
        if scene.difficulty.near_misses:
            similar = scene.issue(symptom.variant(), status="in_progress")
            case.near_miss(issue.issue_id, similar.issue_id)
            others.append(ticket(similar))
            for done in fixed:
                case.near_miss(done.ticket_number, *(other.ticket_number for other in others))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        found = yield from desk.one(jira.ListIssues(query=request["title"]), title=request["title"])
        issue = yield jira.GetIssue(issue_id=found["issue_id"])
        desk.vet(issue)
        for label in self.labels(request, desk):
            yield jira.AddLabel(issue_id=issue["issue_id"], label=label)
        yield jira.CloseIssue(issue_id=issue["issue_id"])
        for number in issue["tickets"]:
            if not self.is_held((yield zendesk.GetTicket(ticket_number=number)), desk):
                yield zendesk.AddNote(ticket_number=number, note=f"Fixed in {request['release']}.")
                yield zendesk.ResolveTicket(ticket_number=number)

    def labels(self, request: Request, desk: Desk) -> list[str]:
        return [request["release"]]

    def is_held(self, ticket: Row, desk: Desk) -> bool:
        return bool(ticket["waiting_on"])


_TAG = Rule.drawn(
    'Besides its release, a fixed issue gets the label "{}".',
    ("shipped", "verified", "released", "live", "done", "patched"),
)
_HELD = Rule.drawn(
    "A fixed issue's ticket must not be resolved, and needs no note, if it is waiting_on another issue or its "
    "urgency is {}.",
    PRIORITIES,
)


class TaggedFixRelease(planting.Hardened, FixRelease):
    """A second label is drawn, and so is the urgency of the tickets that stay open."""

    calls = 16
    procedure = [policies.EXACT]
    rules = [_TAG, _HELD]

    def plant(self, scene: Scene) -> Case:
        draw, symptom = scene.draw, scene.symptom()

        def reported(symptom: Symptom) -> tuple[Issue, list[Ticket]]:
            issue, waiting = planting.issue(scene, symptom), draw.choice(PRIORITIES)
            cause = planting.issue(scene, scene.symptom()).issue_id
            return issue, [
                scene.open_ticket(
                    draw.choice(scene.customers),
                    symptom,
                    issue_id=issue[0],
                    urgency=urgency,
                    waiting_on=cause if urgency == waiting else "",
                )
                for urgency in PRIORITIES
            ]

        (issue, tickets), *others = map(reported, (symptom, *planting.similar(symptom)))
        release = f"v{draw.integer(2, 9)}.{draw.integer(0, 20)}"
        labels = {release, scene.limits[_TAG]}
        case = Case(issue, title=issue.title, release=release)
        case.near_miss(issue[0], *(other[0] for other, _ in others))
        case.want("issue closed", issue, status="closed")
        case.permit_only(issue, "labels", labels)
        case.goal("issue labelled", lambda world: labels <= set(world.latest(issue).labels))
        held = [ticket for ticket in tickets if ticket.waiting_on or ticket.urgency == scene.limits[_HELD]]
        for ticket in tickets:
            case.permit(ticket)
            if ticket not in held:
                case.want_note(f"ticket noted: {ticket[0]}", ticket)
                case.want(f"ticket resolved: {ticket[0]}", ticket, resolved=True)
                case.near_miss(ticket[0], *(other[0] for other in held))
        return case

    def labels(self, request: Request, desk: Desk) -> list[str]:
        return [request["release"], desk.limits[_TAG]]

    def is_held(self, ticket: Row, desk: Desk) -> bool:
        return bool(ticket["waiting_on"] or ticket["urgency"] == desk.limits[_HELD])
