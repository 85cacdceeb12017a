from itertools import permutations, product

from orgos_env.core import Steps
from orgos_env.enterprise.apps import salesforce, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Rule, Scene, Workflow
from orgos_env.enterprise.records import PRIORITIES, TIERS
from orgos_env.enterprise.workflows import planting, policies

_URGENCY = {"enterprise": "P1", "business": "P2", "starter": "P3"}


class TicketTriage(Workflow):
    """Acknowledge a customer's new ticket and set its urgency by the account's tier."""

    role = Role.SUPPORT
    calls = 4
    wordings = [
        'Triage the new ticket from {customer} about "{symptom}": acknowledge it and set its urgency.',
        '{customer} has opened a ticket: "{symptom}". Acknowledge it and give it the right urgency.',
        'The ticket "{symptom}" from {customer} is waiting. Please acknowledge it and set its urgency.',
        'Acknowledge and set the urgency of "{symptom}", just reported by {customer}.',
    ]
    transfer_wordings = [
        'Nobody has picked up what {customer} wrote in about ("{symptom}"). Confirm receipt and rate its urgency.',
        'Fresh in the queue: "{symptom}", sender {customer}. It needs acknowledging, and an urgency.',
    ]
    procedure = ["Triage sets urgency by the account's tier: enterprise P1, business P2, starter P3."]
    checklist = {
        "Find the customer's account": (salesforce.ListAccounts,),
        "Find the ticket": (zendesk.ListTickets,),
        "Acknowledge the ticket": (zendesk.AcknowledgeTicket,),
        "Set the ticket's urgency": (zendesk.SetUrgency,),
    }
    blockers = ["contract_ended", "identity_unverified"]

    def plant(self, scene: Scene) -> Case:
        account, symptom = scene.account(), scene.symptom()
        ticket = scene.ticket(account, symptom)
        case = Case(ticket, customer=account.name, symptom=symptom.title)
        case.want_acknowledged("ticket acknowledged", ticket)
        case.want("urgency fits the tier", ticket, urgency=_URGENCY[account.tier])
        case.permit(account)
        if scene.difficulty.near_misses:
            namesake, another = scene.namesake(account), scene.symptom()
            others = [(namesake, symptom), (account, another), (namesake, another)]
            case.near_miss(ticket.ticket_number, *(scene.ticket(*other).ticket_number for other in others))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        account = yield from desk.find_account(request["customer"])
        ticket = yield from desk.find_new_ticket(account, request["symptom"])
        desk.vet(ticket)
        number = ticket["ticket_number"]
        yield zendesk.AcknowledgeTicket(ticket_number=number)
        yield zendesk.SetUrgency(ticket_number=number, fields={"urgency": _URGENCY[account["tier"]]})


_DRAWN_URGENCY = Rule.drawn(
    f"Triage sets urgency by the account's tier: {policies.listed('{key} {value}', TIERS)}.",
    permutations(PRIORITIES, len(TIERS)),
)


class DoubleTriage(planting.Hardened, TicketTriage):
    """Two tickets, since one urgency could be guessed too often."""

    calls = 9
    wordings = [
        'Triage two new tickets: "{symptom}" from {customer}, and "{symptom2}" from {customer2}. Acknowledge each '
        "and set its urgency.",
        '{customer} has opened "{symptom}", and {customer2} has opened "{symptom2}". Acknowledge both tickets, '
        "and give each the right urgency.",
    ]
    transfer_wordings = [
        'Nobody has picked up "{symptom}" (sender: {customer}) or "{symptom2}" (sender: {customer2}). Confirm '
        "receipt of both and rate their urgency.",
    ]
    procedure = [policies.EXACT]
    rules = [_DRAWN_URGENCY]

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
            urgency = scene.limits[_DRAWN_URGENCY][TIERS.index(account.tier)]
            case.want_acknowledged(f"ticket acknowledged: {ticket[0]}", ticket)
            case.want(f"urgency fits the tier: {ticket[0]}", ticket, urgency=urgency)
            case.permit(account)
            case.near_miss(ticket[0], *(other[0] for other in others))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        for which in ("", "2"):
            customer, symptom = request[f"customer{which}"], request[f"symptom{which}"]
            account, ticket = yield from planting.find_report(desk, customer, symptom)
            desk.vet(ticket)
            number = ticket["ticket_number"]
            urgency = desk.limits[_DRAWN_URGENCY][TIERS.index(account["tier"])]
            yield zendesk.AcknowledgeTicket(ticket_number=number)
            yield zendesk.SetUrgency(ticket_number=number, fields={"urgency": urgency})
