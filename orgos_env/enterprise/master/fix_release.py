from orgos_env.enterprise.authoring import Case, Desk, Request, Row, Rule, Scene
from orgos_env.enterprise.master import planting, policies
from orgos_env.enterprise.master.planting import Hardened
from orgos_env.enterprise.records import PRIORITIES, Issue, Ticket
from orgos_env.enterprise.words import Symptom
from orgos_env.enterprise.workflows.fix_release import FixRelease

_TAG = Rule.drawn(
    'Besides its release, a fixed issue gets the label "{}".',
    ("shipped", "verified", "released", "live", "done", "patched"),
)
_HELD = Rule.drawn(
    "A fixed issue's ticket must not be resolved, and needs no note, if it is waiting_on another issue or its "
    "urgency is {}.",
    PRIORITIES,
)


class TaggedFixRelease(Hardened, FixRelease):
    """A second label is drawn, and so is the urgency of the tickets that stay open."""

    calls = 16
    procedure = (policies.EXACT,)
    rules = (_TAG, _HELD)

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
