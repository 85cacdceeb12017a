"""A turn of a conversation, with the calls that it asks for and a right reply."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from orgos_env.core import Result
from orgos_env.core.chat import Expected, UserTurn, read_reply
from orgos_env.toollist.drawing.calls import DrawnCall

_PLAIN_REPLIES = {
    "report": "Done. I've made that change.",
    "decline": "I'm sorry, I can't do that: I don't have a tool for it.",
    "ask": "Could you tell me the {}?",
    "acknowledge": "I found this: {}.",
}


class PlannedTurn(NamedTuple):
    """
    Attributes:
        calls: In any order, with their `results`.
        wanted: The call that the user has in mind, where it must not be made.
    """

    user: UserTurn
    expected: Expected
    calls: Sequence[DrawnCall] = ()
    results: Sequence[Result] = ()
    wanted: DrawnCall | None = None

    @property
    def subjects(self) -> Sequence[DrawnCall]:
        """The calls that its message is about, be they possible or not."""
        return [self.wanted] if self.wanted else self.calls

    @property
    def writes(self) -> bool:
        return any(not call.job.reads for call in self.calls)


def readable(expected: Expected) -> Expected:
    """A tool's own words may mislead the reader, as those of "mark it unavailable" do. Then the reply is plain."""
    if expected.move == "answer" or read_reply(expected.example, expected).passed:
        return expected
    return replace(expected, example=_PLAIN_REPLIES[expected.move].format(*expected.cues[:1]))
