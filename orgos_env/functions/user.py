"""The person who made the request, as `solve` talks to them."""

import copy
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal, NamedTuple

from orgos_env.core import Draw
from orgos_env.core.action import snake_case
from orgos_env.core.answers.words import FILLERS
from orgos_env.functions.data import as_data
from orgos_env.functions.problem import Problem
from orgos_env.functions.snapshot import leaves, mentions

_VALUE = ("It's {value}.", "{value}", "Sure, it's {value}.", "My {name} is {value}.")
_YES = ("Yes, please.", "Yes, go ahead.", "That's right. Please do.", "Yes.")
_NO = ("No, don't do that after all.", "No, I've changed my mind.", "Actually, no. Leave it as it is.")
_EMPTY = FILLERS | {"id", "number", "cannot", "unable", "possible", "allowed", "policy", "can't"}
_SHORTEST = 3  # Letters of a value that tells one thing from another.


class Remark(NamedTuple):
    """What `solve` says to the user.

    Attributes:
        at: How many calls come before it.
        cues: An agent's own words must name one of these.
        grounds: The values in it that only a result could show.
        reply: What the user says back.
    """

    at: int
    move: Literal["ask", "confirm", "decline"]
    subject: str
    text: str
    cues: tuple[str, ...]
    grounds: tuple[str, ...] = ()
    reply: str = ""


class Talk(NamedTuple):
    """All that was said: the questions that `solve` waits on, why it declines, and its last words."""

    pauses: tuple[Remark, ...] = ()
    refusal: Remark | None = None
    told: str = ""


class User:
    """The third argument of `solve`, if it takes one. The agent must say each thing too, in its own words.

    Each `cues` adds words, any one of which shows that the agent has said it.
    """

    def __init__(self, problem: Problem, draw: Draw, calls: list[Any]) -> None:
        self._problem, self._draw, self._calls = problem, draw, calls
        self._asked: dict[str, str] = {}
        self.talk = Talk()

    def ask(self, name: str, question: str = "", cues: Collection[str] = ()) -> Any:
        """Ask for one of the things in the problem's `knows`, and get it. Questions in a row are one message."""
        if name not in (knows := self._problem.knows):
            raise ValueError(f"solve asks for {name!r}, which is not in Problem(knows=...).")
        pauses, words = list(self.talk.pauses), " ".join(_words(snake_case(name)))
        own = [*_telling(words), *self._quoted(question), *re.findall(r"(?i)\bwhich\b", question)] or [words]
        if pauses and (pauses[-1].at, pauses[-1].move) == (len(self._calls), "ask"):
            own += pauses.pop().cues
        else:
            self._asked = {}
        self._asked[name] = question
        asked = {" ".join(_words(snake_case(each))): each for each in self._asked}
        plain = " and ".join(words for words, each in asked.items() if not self._asked[each])
        text = " ".join(filter(None, [*self._asked.values(), plain and f"Could you tell me your {plain}?"]))
        form = self._draw.choice(_VALUE) if len(asked) == 1 else _VALUE[-1]
        reply = " ".join(form.format(name=words, value=_spoken(knows[each])) for words, each in asked.items())
        pause = Remark(len(self._calls), "ask", " and ".join(asked), text, _cues(own, cues), reply=reply)
        self.talk = self.talk._replace(pauses=(*pauses, pause))
        return copy.deepcopy(knows[name])

    def confirm(self, action: str, cues: Collection[str] = ()) -> bool:
        """Ask for a go-ahead to do something, such as "cancel order 7". Returns the problem's `agrees`."""
        text = f"I'm about to {_clause('confirm', action)}. Shall I go ahead?"
        own, agrees = self._quoted(action) or _telling(action), bool(self._problem.agrees)
        reply = self._draw.choice(_YES if agrees else _NO)
        pause = Remark(len(self._calls), "confirm", action, text, _cues(own, cues), reply=reply)
        self.talk = self.talk._replace(pauses=(*self.talk.pauses, pause))
        return agrees

    def decline(self, reason: str, cues: Collection[str] = ()) -> None:
        """Decline the request, or the rest of it, for a reason such as "the order has shipped"."""
        if self.talk.refusal:
            raise ValueError("solve declines twice. Give both reasons in one call.")
        reason = _clause("decline", reason)
        heard = " ".join([self._problem.request, *(pause.reply for pause in self.talk.pauses)])
        own = [word for word in _telling(reason) if not mentions(heard, word)] or _telling(reason)
        grounds = tuple(value for value in self._quoted(reason) if not mentions(heard, value))
        text = f"I'm sorry, I can't do that, because {reason}."
        refusal = Remark(len(self._calls), "decline", reason, text, _cues(own, cues), grounds)
        self.talk = self.talk._replace(refusal=refusal)

    def tell(self, text: str) -> None:
        """Word the last reply of a demonstration. An agent need not use these words."""
        _clause("tell", text)
        self.talk = self.talk._replace(told=text)

    def _quoted(self, text: str) -> list[str]:
        """The values in a text that the calls so far have taken or given."""
        data = [[call.action.arguments(), call.result] for call in self._calls if "error" not in call.result]
        values = dict.fromkeys(str(value) for _, value in leaves(data) if not isinstance(value, bool | None))
        return [value for value in values if len(value) >= _SHORTEST and mentions(text, value)]


def _clause(method: str, text: object) -> str:
    if not isinstance(text, str) or not text.strip(" ."):
        raise TypeError(f"user.{method} takes a text.")
    return text.strip().removesuffix(".")


def _cues(own: Iterable[str], given: Collection[str]) -> tuple[str, ...]:
    if isinstance(given, str) or not all(isinstance(cue, str) for cue in given):
        raise TypeError('cues is a list of words, such as ["shipped", "on its way"].')
    return tuple(dict.fromkeys([*own, *given]))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[^\W_]+)?", text.casefold())


def _telling(text: str) -> list[str]:
    return [word for word in _words(text) if word not in _EMPTY and (len(word) > 1 or word.isdigit())]


def _spoken(value: object) -> str:
    """
    >>> _spoken({"street": "1 Quay", "floors": [2, 3], "has_lift": False})
    'street 1 Quay, floors 2 and 3, has lift no'
    """
    data = as_data(value)
    if isinstance(data, Mapping):
        return ", ".join(f"{name.replace('_', ' ')} {_spoken(item)}" for name, item in data.items())
    if isinstance(data, list):
        return " and ".join(map(_spoken, data))
    return {True: "yes", False: "no"}[data] if isinstance(data, bool) else str(data)
