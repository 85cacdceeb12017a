"""The four tools that every domain has."""

from typing import Literal

from pydantic import Field, field_validator

from orgos_env.core import Action

Outcome = Literal["done", "failed", "forbidden", "not_found", "not_possible"]


class SearchHandbook(Action):
    """Search the handbook. A tool's name finds its pages."""

    kind = "read"
    prose = ("query",)
    query: str = Field(description="A tool's name, or words.")


class ReadPage(Action):
    """Read a handbook page."""

    kind = "read"
    page_id: str = Field(description="From a search.")


class AskRequester(Action):
    """Ask the requester for a missing value, or which record they mean."""

    kind = "read"
    prose = ("question",)
    question: str = Field(description="Your question.")
    field: str = Field(description='The missing argument, or "which".')


class CloseRequest(Action):
    """End the request, with any answer."""

    kind = "final"
    outcome: Outcome = Field(
        description="To decline: forbidden (by the handbook), not_found (no record fits), not_possible (no tool "
        "does it, or it refuses)."
    )
    answer: str | None = Field(
        default=None,
        description="The value with its unit, or yes or no. Money in dollars, never cents.",
    )

    def declines(self) -> bool:
        return self.outcome != "done"

    @field_validator("answer", mode="before")
    @classmethod
    def _as_text(cls, answer: object) -> object:
        if isinstance(answer, list):
            return ", ".join(map(str, answer))
        return str(answer) if isinstance(answer, bool) else answer


COMMON = (SearchHandbook, ReadPage, AskRequester, CloseRequest)
COMMON_TOOLS = tuple(action.operation for action in COMMON)
