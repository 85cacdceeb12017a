"""Why a request may have to be declined, and the operation that does it."""

from typing import Literal

from pydantic import Field

from orgos_env.core import Action

Reason = Literal[
    "legal_hold",
    "security_review",
    "request_withdrawn",
    "contract_ended",
    "change_freeze",
    "identity_unverified",
    "offer_withdrawn",
    "deal_lost",
]

ANY_REQUEST: tuple[Reason, ...] = ("legal_hold", "security_review", "request_withdrawn")


class DeclineRequest(Action):
    """Decline a request that a record's remark forbids. It is final for that request."""

    reason: Reason = Field(description="Why.")
    record_id: str = Field(description="The record with the remark.")
    request: int = Field(default=1, description="Its number, if there are several.")

    def declines(self) -> bool:
        return True
