"""The sentences of one clause, as its parts contribute them."""

import re
from typing import Any

from orgos_env.core import Draw
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.wording.variety import one_of
from orgos_env.domains.model.english import capital, small
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count, Day, Number, Quantity
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.wording import NO_PREPOSITION
from orgos_env.domains.model.words import Flag, Note, Text
from orgos_env.engine.data.world import World

SAME_AS = "the same as "
_SOON = {
    0: "today",
    1: "tomorrow",
    7: "a week from today",
    14: "two weeks from today",
    21: "three weeks from today",
}
_SOON |= {days: f"{word} days from today" for days, word in enumerate(("two", "three", "four", "five"), 2)}


class Speech:
    """
    Attributes:
        clauses: How many the request has.
        numbered: Whether the clauses are numbered steps, and `terse` whether they go without courtesies.
        postscripts: Sentences for the end of the whole request.
        said: How each value was put, which is the audit's proof that the agent was told it.
    """

    def __init__(self, world: World, today: int, level: Difficulty, draw: Draw, transfer: bool) -> None:
        self.world, self.today, self.level, self.draw, self.transfer = world, today, level, draw, transfer
        self.clauses, self.numbered, self.terse = 1, False, False
        self.postscripts: list[str] = []
        self.said: list[tuple[Field, Any, str]] = []
        self._before: list[str] = []
        self._after: list[str] = []
        self._main, self._opener = "", ""

    def pick(self, *options: str) -> str:
        return one_of(self.draw, options, self.transfer)

    def place(self, step: int) -> str:
        """Where a clause stands in the request, if it is not the only one."""
        if self.numbered:
            return f" in step {step + 1}"
        return f" in the {('first', 'second', 'third')[step]} part" * (self.clauses > 1)

    def clause(self, clause: Any, opener: str = "") -> str:
        """A clause's sentences, the first of which starts with `opener`."""
        self._before, self._after, self._opener = [], [], opener
        clause.words(self)
        sentences = [*self._before, self._main, *self._after]
        first, rest = sentences[0], sentences[1:]
        text = " ".join([f"{opener} {small(first)}" if opener else first, *rest])
        return text.replace(" that that ", " that this ")

    def introduce(self, phrase: str, noun: str, many: bool = False) -> str:
        """Give a long phrase a sentence of its own, and return the short one that then stands for it."""
        if self._before:
            verb = self.pick("Then find", "Next, look up", "Then look up", "From there, find")
        else:
            verb = self.pick("Find", "Look up", "Pull up", "Look for", "Track down")
        self.preface(f"{verb} {phrase}.")
        return f"those {noun}" if many else f"that {noun}"

    def preface(self, sentence: str) -> None:
        self._before.append(sentence)

    def state(self, sentence: str) -> None:
        self._main = capital(sentence)

    def add(self, sentence: str) -> None:
        self._after.append(capital(sentence))

    def order(self, imperative: str) -> None:
        if self.terse or self._opener or len(self._before) > 1:
            frame = "{}."
        elif self._before:
            frame = self.pick("{}.", "Then {}.", "Please {}.", "Then please {}.")
        else:
            frame = self.pick(
                *(
                    "Please {}.",
                    "{}.",
                    "Could you {}?",
                    "I need you to {}.",
                    "Can you {}?",
                    "Would you {}, please?",
                ),
                "I'd like you to {}.",
            )
        self.state(frame.format(imperative))

    def inquire(self, phrase: str, question: str = "") -> None:
        """Ask for an answer, given as a noun phrase and perhaps as a question too."""
        if question and not self._opener and self.draw.chance(0.45):
            self.state(question)
        elif self.terse or self._opener or self._before:
            self.state(
                self.pick("Tell me {}.", "Let me know {}.", "Report {}.", "Get back to me with {}.").format(
                    phrase
                )
            )
        else:
            frame = self.pick(
                *("Tell me {}.", "I need to know {}.", "Can you find out {}?", "Please let me know {}."),
                *("Could you tell me {}?", "I'm trying to find out {}."),
            )
            self.state(frame.format(phrase))

    def value(self, field: Field, value: Any, before: str = "", after: str = "", quote: bool = True) -> str:
        """A value as a person would put it, given the text on either side."""
        words = field.speak(value, self.today)
        if isinstance(field, Day):
            relative = value in _SOON and before and not before.endswith("from ") and not self.level.plain
            words = _SOON[value] if relative and (not value or self.draw.chance(0.6)) else words
            self.said.append((field, value, words))
            return NO_PREPOSITION + words if words in _SOON.values() else words
        if isinstance(field, Flag):
            named = not before or field.says.lower() in f"{before} {after}".lower()
            return words if named and not field.spec.words else field.describe(value)
        item = field.item if isinstance(field, Several) else field
        if (
            isinstance(item, Quantity)
            and item.spec.unit
            and after.lstrip(" -").startswith(item.spec.unit[:-1] or "%")
        ):
            words = re.sub(r"(?<=\d)[^\d]+$", "", words)
        for each in value if isinstance(field, Several) else [value]:
            shown = item.figure(each) if isinstance(item, Count | Number) else item.speak(each, self.today)
            self.said.append((item, each, shown))
        exact = isinstance(field, Note) or (isinstance(field, Text) and field.quoted)
        return f'"{words}"' if exact and (quote or words.count(" ") > 3) else words
