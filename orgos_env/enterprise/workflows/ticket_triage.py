from orgos_env.core import Steps
from orgos_env.enterprise.apps import salesforce, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Scene, Workflow

_URGENCY = {"enterprise": "P1", "business": "P2", "starter": "P3"}


class TicketTriage(Workflow):
    """Acknowledge a customer's new ticket and set its urgency by the account's tier."""

    role = Role.SUPPORT
    calls = 4
    wordings = (
        'Triage the new ticket from {customer} about "{symptom}": acknowledge it and set its urgency.',
        '{customer} has opened a ticket: "{symptom}". Acknowledge it and give it the right urgency.',
        'The ticket "{symptom}" from {customer} is waiting. Please acknowledge it and set its urgency.',
        'Acknowledge and set the urgency of "{symptom}", just reported by {customer}.',
    )
    transfer_wordings = (
        'Nobody has picked up what {customer} wrote in about ("{symptom}"). Confirm receipt and rate its urgency.',
        'Fresh in the queue: "{symptom}", sender {customer}. It needs acknowledging, and an urgency.',
    )
    procedure = ("Triage sets urgency by the account's tier: enterprise P1, business P2, starter P3.",)
    checklist = {
        "Find the customer's account": (salesforce.ListAccounts,),
        "Find the ticket": (zendesk.ListTickets,),
        "Acknowledge the ticket": (zendesk.AcknowledgeTicket,),
        "Set the ticket's urgency": (zendesk.SetUrgency,),
    }
    blockers = ("contract_ended", "identity_unverified")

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
