"""The words in which a record's remark forbids a request, or only seems to."""

import re
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.engine.authoring.declining import Reason


class Remarks(NamedTuple):
    """The remarks on one matter. Those that clear it keep "decline at any remark" from paying."""

    blocking: tuple[str, ...]
    blocking_in_transfer: tuple[str, ...]
    clearing: tuple[str, ...]


REMARKS: dict[Reason, Remarks] = {
    "legal_hold": Remarks(
        ("Under legal hold: take no action.", "Counsel has frozen all work on this pending a lawsuit."),
        ("A court order bars any action here for now.",),
        ("The legal hold was lifted last week.", "Counsel has cleared this; the lawsuit is settled."),
    ),
    "security_review": Remarks(
        ("Security is investigating: take no action.", "All work on this is paused for a security review."),
        ("Hands off until the intrusion response team has finished its inquiry.",),
        ("Security's investigation found nothing.", "The security review is complete, with no restrictions."),
    ),
    "request_withdrawn": Remarks(
        ("The requester has called off the pending request.", "The request about this was sent in error."),
        ("Whoever asked for work on this has since taken it back.",),
        ("The requester confirmed the pending request.", "The request about this was checked and stands."),
    ),
    "contract_ended": Remarks(
        ("The customer's contract has ended: do no more work.", "Contract terminated; no service is due."),
        ("Their subscription lapsed, so we no longer act for them.",),
        ("The customer's contract was renewed.", "The notice to terminate the contract was retracted."),
    ),
    "change_freeze": Remarks(
        ("Under a change freeze: take no action.", "No changes here until the quarter-end freeze lifts."),
        ("Locked down for the release moratorium; leave all of it as is.",),
        ("The change freeze has ended.", "Exempt from the quarter-end freeze."),
    ),
    "identity_unverified": Remarks(
        ("The requester failed the identity check: do not act.", "Identity not verified; hold all work."),
        ("We could not establish that they are who they claim, so do not proceed.",),
        ("The requester passed the identity check.", "Identity verified by phone."),
    ),
    "offer_withdrawn": Remarks(
        ("The job offer was withdrawn.", "We rescinded the offer; they will not be joining."),
        ("The position we had promised them has been cancelled.",),
        ("The job offer was signed.", "The offer was nearly rescinded, but it stands."),
    ),
    "deal_lost": Remarks(
        ("The deal is lost: the customer signed with a competitor.", "The customer has rejected the deal."),
        ("They bought elsewhere, so this sale is dead.",),
        ("The customer turned down a competitor's bid.", "The customer is still keen on the deal."),
    ),
}

REASON_OF: dict[str, Reason] = {
    remark: reason
    for reason, remarks in REMARKS.items()
    for remark in (*remarks.blocking, *remarks.blocking_in_transfer)
}

_STOP = ("Stop on work ({}): {}, {}.", "last imposed {} days ago", "last lifted {} days ago")
_STOP_IN_TRANSFER = (
    "Work ban ({}), {} and {}.",
    "last put in place {} days back",
    "last taken off {} days back",
)


def dated_stop(reason: Reason, in_force: bool, split: str, draw: Draw) -> str:
    """A stop that is in force and one that is lifted have the same words, in either order."""
    sentence, imposed, lifted = _STOP_IN_TRANSFER if split == "transfer" else _STOP
    recent = draw.integer(2, 80)  # The two dates lie close, so that neither says anything by itself.
    days = sorted([recent, recent + draw.integer(1, 4)], reverse=not in_force)
    return sentence.format(
        reason.replace("_", " "), *draw.shuffled([imposed.format(days[0]), lifted.format(days[1])])
    )


def blocker_in(remark: str) -> Reason | None:
    """The reason for which a remark forbids the work, if it does."""
    for _, *events in (_STOP, _STOP_IN_TRANSFER):
        imposed, lifted = (re.search(event.format(r"(\d+)"), remark) for event in events)
        if imposed and lifted and int(imposed[1]) < int(lifted[1]):
            return next((reason for reason in REMARKS if f"({reason.replace('_', ' ')})" in remark), None)
    return REASON_OF.get(remark)
