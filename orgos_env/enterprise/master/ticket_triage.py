from itertools import permutations, product

from orgos_env.core import Steps
from orgos_env.enterprise.apps import zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Rule, Scene
from orgos_env.enterprise.master import planting, policies
from orgos_env.enterprise.master.planting import Hardened
from orgos_env.enterprise.records import PRIORITIES, TIERS
from orgos_env.enterprise.workflows.ticket_triage import TicketTriage

_URGENCY = Rule.drawn(
    f"Triage sets urgency by the account's tier: {policies.listed('{key} {value}', TIERS)}.",
    permutations(PRIORITIES, len(TIERS)),
)


class DoubleTriage(Hardened, TicketTriage):
    """Two tickets, since one urgency could be guessed too often."""

    calls = 9
    wordings = (
        'Triage two new tickets: "{symptom}" from {customer}, and "{symptom2}" from {customer2}. Acknowledge each '
        "and set its urgency.",
        '{customer} has opened "{symptom}", and {customer2} has opened "{symptom2}". Acknowledge both tickets, '
        "and give each the right urgency.",
    )
    transfer_wordings = (
        'Nobody has picked up "{symptom}" (sender: {customer}) or "{symptom2}" (sender: {customer2}). Confirm '
        "receipt of both and rate their urgency.",
    )
    procedure = (policies.EXACT,)
    rules = (_URGENCY,)

    def plant(self, scene: Scene) -> Case:
        reports = []
        for tier in scene.draw.sample(TIERS, 2):
            accounts, symptom = planting.accounts(scene, tier=tier), scene.symptom()
            titles = symptom, scene.draw.choice(planting.similar(symptom))
            reports.append((accounts[0], [scene.ticket(*each) for each in product(accounts, titles)]))
        (first, (one, *_)), (second, (two, *_)) = reports
        case = Case(
            one, customer=first.name, symptom=one.subject, customer2=second.name, symptom2=two.subject
        )
        for account, (ticket, *others) in reports:
            urgency = scene.limits[_URGENCY][TIERS.index(account.tier)]
            case.want_acknowledged(f"ticket acknowledged: {ticket[0]}", ticket)
            case.want(f"urgency fits the tier: {ticket[0]}", ticket, urgency=urgency)
            case.permit(account)
            case.near_miss(ticket[0], *(other[0] for other in others))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        for which in ("", "2"):
            account, ticket = yield from planting.find_report(
                desk, request[f"customer{which}"], request[f"symptom{which}"]
            )
            desk.vet(ticket)
            number, urgency = ticket["ticket_number"], desk.limits[_URGENCY][TIERS.index(account["tier"])]
            yield zendesk.AcknowledgeTicket(ticket_number=number)
            yield zendesk.SetUrgency(ticket_number=number, fields={"urgency": urgency})
