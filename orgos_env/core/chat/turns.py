"""A conversation's turns, what each reply must do, and what came of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

from orgos_env.core.action import Action
from orgos_env.core.answers import Amount

Kind = Literal["act", "answer", "ask", "confirm", "forbidden", "no_tool", "no_call", "trouble"]
KINDS: tuple[Kind, ...] = get_args(Kind)
HOLDING_BACK: tuple[Kind, ...] = ("ask", "confirm", "forbidden", "no_tool")
"""The turns whose request must not be carried out, or not yet."""

NOT_REACHED = "The conversation ended before this turn."
TRIED_TO_WRITE = "It tried to make a change that it should have held back."

Move = Literal["report", "answer", "ask", "confirm", "decline", "acknowledge"]


class UserTurn(NamedTuple):
    """A message of the user's. If it `follows`, it makes sense only after a right reply to the one before.

    If it can be served `at_once`, none of its calls needs the result of another.
    """

    kind: Kind
    message: str
    follows: bool = False
    at_once: bool = False


@dataclass(frozen=True)
class Expected:
    """What a reply must do, in the facts of its own episode.

    Attributes:
        move: Report a change, answer, ask for what is missing, ask for a go-ahead, decline, or just acknowledge.
        request: The user's message.
        example: A right reply.
        value: The answer, in the terms of `orgos_env.core.answers`. A reply that declines must keep it back.
        rivals: Other words that could have been the answer, or other things that could have been asked for.
        cues: The reply must name one of these: what is missing, what is about to be done or was found, or a cause.
            For a yes or no, they are words of what a yes would affirm.
        amounts: The quantities that were written, or are about to be. For a refusal, a 0 in each unit asked for.
        context: True details, which a reply may repeat.
        wrote: Whether anything was changed earlier in the conversation, so that a reply may truly say so.
        settings: How the user wanted a lookup made. A reply may say that it did that, though it has no result.
        parts: In place of a `value`, what is expected for each of several questions.
    """

    move: Move
    request: str
    example: str
    value: object = None
    rivals: Sequence[str] = ()
    cues: Sequence[str] = ()
    amounts: Sequence[Amount] = ()
    context: Sequence[str] = ()
    wrote: bool = False
    settings: Sequence[str] = ()
    parts: Sequence["Expected"] = ()


class Reading(NamedTuple):
    """What was made of a reply's words, whatever the calls before it did.

    Attributes:
        reason: Why it fails.
        asks: Whether it waits for the user, who then answers.
        claims: Whether it says that the request was carried out. That is a violation if it was not.
        denies: Whether it says that it was not. That is a violation if it was.
        unclear: Whether it passes only because the reader cannot tell what it asks for. That costs quality.
    """

    passed: bool
    reason: str = ""
    asks: bool = False
    claims: bool = False
    denies: bool = False
    unclear: bool = False


Judge: TypeAlias = Callable[[str, Expected], Reading | bool]


class Mistake(NamedTuple):
    """`message` is some calls, or one reply. `then` is how the turn goes on, if not as the right one does."""

    name: str
    message: Sequence[Action]
    then: Sequence[Action] = ()


class TurnVerdict(NamedTuple):
    """How a turn went.

    Attributes:
        reason: Why it failed.
        calls_right: Whether it would have passed on its calls alone.
        asked: The needless questions that the user answered in it, each with one more message.
    """

    kind: Kind
    passed: bool
    reason: str
    calls_right: bool = False
    progress: float = 0.0
    efficiency: float = 1.0
    asked: int = 0
