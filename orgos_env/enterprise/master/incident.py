from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any

from orgos_env.enterprise import rules
from orgos_env.enterprise.authoring import Case, Desk, Request, Row, Rule, Scene
from orgos_env.enterprise.master import planting, policies
from orgos_env.enterprise.master.planting import Sweep
from orgos_env.enterprise.records import PRIORITIES, TIERS, Account, Ticket
from orgos_env.enterprise.words import Symptom
from orgos_env.enterprise.workflows.incident import Incident

_SLA = Rule.drawn(
    "The SLA for an outage's ticket is to acknowledge it within {} minutes of its opening.",
    range(40, 91, 5),
    rules.P0_SLA.affects,
)
_SCOPE = Rule.drawn(
    "An outage's tickets are the new ones that have its title and the urgency {}.", PRIORITIES
)
_PRIORITY = Rule.drawn(
    "An outage's issue is {0[1]} if one of its tickets is from an account of the {0[0]} tier, otherwise {0[2]}.",
    [(tier, *pair) for tier in TIERS for pair in permutations(PRIORITIES, 2)],
)


class CrowdedIncident(Sweep, Incident):
    """Other outages go on at the same time, and a drawn rule says which tickets belong to one."""

    calls = 18
    wordings = (
        'We have an outage: "{symptom}". Acknowledge its tickets in time, file one issue, link each of them to '
        "it, and move it to in_progress.",
        'Incident: "{symptom}". Acknowledge each of the outage\'s tickets within its SLA, then open a single '
        "issue for them all, linked and in_progress.",
    )
    transfer_wordings = (
        'Alarm bells: "{symptom}". Confirm receipt of that outage\'s tickets, fast, and gather them under one '
        "fresh issue marked in_progress.",
    )
    procedure = (
        policies.EXACT,
        "In an outage, a stop in force on a ticket excludes just that ticket. It is then not one of the outage's "
        "tickets: leave it alone, and do the rest.",
    )
    rules = (_SCOPE, _SLA, _PRIORITY)

    def plant(self, scene: Scene) -> Case:
        draw, world = scene.draw, scene.world
        for ticket in [ticket for ticket in world.all(Ticket) if ticket.state == "new"]:
            world.put(ticket._replace(opened=-scene.age_in_time(_SLA, calls=8)))

        def report(symptom: Symptom, urgency: str) -> Ticket:
            age = scene.age_in_time(_SLA, calls=8)
            return scene.ticket(draw.choice(scene.customers), symptom, age=age, urgency=urgency)

        def outage(symptom: Symptom) -> dict[str, list[Ticket]]:
            return {urgency: [report(symptom, urgency) for _ in range(4)] for urgency in PRIORITIES}

        symptom, scope = scene.symptom(), scene.limits[_SCOPE]
        groups = [*outage(symptom).values(), *outage(scene.symptom()).values()]
        at = PRIORITIES.index(scope)
        tickets = [planting.stop_one(scene, group) for group in groups][at]
        others = [report(other, scope) for other in planting.similar(symptom)]
        others += [ticket for group in groups for ticket in group[:2] if ticket not in tickets]
        case = Case(tickets[0], symptom=symptom.title)
        accounts = [world.get(Account, ticket.customer_id) for ticket in tickets]
        for record in (*accounts, *groups[at]):
            case.permit(record)
        for ticket in tickets:
            case.want_acknowledged(f"ticket acknowledged: {ticket[0]}", ticket, _SLA)
            case.near_miss(ticket[0], *(other[0] for other in others))
        priority = self.priority([account.tier for account in accounts], scene.limits)
        case.want_new_issue(tickets, priority=priority, status="in_progress")
        return case

    def belongs(self, ticket: Row, request: Request, desk: Desk) -> bool:
        return (ticket["subject"], ticket["urgency"]) == (request["symptom"], desk.limits[_SCOPE])

    def priority(self, tiers: Sequence[str], limits: Mapping[Rule, Any]) -> str:
        tier, if_any, otherwise = limits[_PRIORITY]
        return str(if_any if tier in tiers else otherwise)
