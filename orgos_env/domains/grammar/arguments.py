"""The arguments of one call, in one of its wordings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick, Slot, Term, Value
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.stated import Stated
from orgos_env.domains.grammar.wording.speech import SAME_AS, Speech
from orgos_env.domains.model.domain import Link, Operation, Table, Verb
from orgos_env.domains.model.wording import SUBJECT, Wording
from orgos_env.domains.model.words import Flag


def argument_name(operation: Operation, name: str) -> str:
    """What a sentence calls an argument."""
    field = operation.takes[name]
    added = operation.adds_to(field)
    if added and field.ranked and not field.title.startswith("number of "):
        return f"increase in {field.title}"
    return f"{field.title} to add" if added else field.title


def _wording(scene: Scene, operation: Operation, drops: bool) -> Wording:
    """With `drops`, it is if possible one that can do without a required value."""
    for _ in operation.says:
        wording = scene.wording(operation.says)
        if not drops or operation.takes.keys() - operation.optional - wording.fixed:
            break
    return wording


def _can_state(operation: Operation, wording: Wording, name: str) -> bool:
    """A lookup's flag is worded to fit inside its sentence, as "by express courier" is, and fits no other."""
    return isinstance(operation, Verb) or name in wording.names or not isinstance(operation.takes[name], Flag)


@dataclass(eq=False)
class Named(Term):
    """A record that has been named already."""

    phrase: str

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        return self.phrase


@dataclass(eq=False)
class Arguments:
    operation: Operation
    wording: Wording
    terms: dict[str, Term]

    @classmethod
    def draw(
        cls,
        scene: Scene,
        operation: Operation,
        ids: Sequence[str | None] = (None,),
        plain: bool = False,
        wording: Wording | None = None,
    ) -> Self:
        """For the records with these ids. All but one or two of the values are simply stated."""
        draw, takes = scene.draw, operation.takes
        wanted = [] if plain else [kind for kind in scene.wanted if kind in Value.kinds]
        wording = wording or _wording(scene, operation, drops=bool(wanted))
        table = operation.table if isinstance(operation, Verb) else None
        alone = isinstance(operation, Verb) and not operation.sets and not takes.keys() - operation.optional
        names = [
            name
            for name, field in takes.items()
            if name not in operation.optional
            or name in wording.fixed
            or (field.graded and draw.chance(0.5 + 0.3 * alone) and _can_state(operation, wording, name))
        ]
        if any(
            ids
        ):  # The records that led to the subject have been dealt with by the time its values are said.
            scene.described = [each for each in scene.described if each is table]
        values: dict[str, Any] = {}
        subjects = [Subject(table, record_id, values) for record_id in ids]
        slots = [Slot(operation, takes[name], name not in wording.fixed, subjects, plain) for name in names]
        special = [] if plain else draw.shuffled(slot for slot in slots if slot.field.graded)
        if wanted:
            special.sort(key=lambda slot: not any(kind.fits(scene, slot) for kind in wanted))
        special = special[: max(len(wanted), 1 + (scene.rung > 3))]
        # What the others may depend on comes first.
        slots.sort(
            key=lambda slot: (not isinstance(slot.field, Link), slot in special, bool(slot.field.governor))
        )
        terms = {}
        for slot in slots:
            kind = scene.choose(Value.kinds, slot) if slot in special else Stated
            term = terms[slot.field.name] = kind.draw(scene, slot)
            values[slot.field.name] = term.value
        return cls(operation, wording, terms)

    def drawn(self, table: Table, record_id: str | None) -> Subject:
        return Subject(table, record_id, {name: term.value for name, term in self.terms.items()})

    def picks(self) -> list[Pick]:
        return [term for term in self.terms.values() if isinstance(term, Pick)]

    def complete(self) -> bool:
        """Whether its wording holds every value, with no further sentence."""
        return all(
            name in self.wording.shown(self._inline())
            for name in self.terms
            if self.operation.takes[name].graded
        )

    def _inline(self) -> set[str]:
        takes, fixed = self.operation.takes, self.wording.fixed
        return {
            SUBJECT,
            *(n for n, term in self.terms.items() if term.inline and (takes[n].graded or n in fixed)),
        }

    def words(self, speech: Speech, subject: Term | None = None) -> str:
        """The wording, filled in. A value that it has no place for gets a sentence of its own."""
        said: dict[str, str] = {}

        def word(name: str, before: str, after: str) -> str:
            term = subject if subject and name == SUBJECT else self.terms[name]
            if name not in said:
                said[name] = term.words(speech, before or " ", after)
            return said[name]

        text = self.wording.fill(self._inline(), word)
        for name, term in self.terms.items():
            if name not in said and self.operation.takes[name].graded and (phrase := term.words(speech)):
                speech.add(self._sentence(speech, name, phrase))
        return text

    def _sentence(self, speech: Speech, name: str, phrase: str) -> str:
        operation, what = self.operation, argument_name(self.operation, name)
        if phrase.startswith(SAME_AS):
            return (
                f"{speech.pick('Use', 'Go with', 'Take')} the same {what} as {phrase.removeprefix(SAME_AS)}."
            )
        if isinstance(operation, Verb) and sum(field.graded for field in operation.takes.values()) == 1:
            if operation.adds_to(operation.takes[name]):
                return f"Add {phrase}."
            return speech.pick("Use {}.", "Go with {}.", "It should be {}.").format(phrase)
        if what in phrase and not self.terms[name].inline and phrase.startswith("the standard"):
            return f"Use {phrase}."
        last = "Make the {} {}." if self.terms[name].inline else "As the {}, use {}."
        return speech.pick("For the {}, use {}.", "The {} should be {}.", last).format(what, phrase)

    def solve(self, desk: Desk, table: Table | None = None, record_id: str | None = None) -> Calls[Subject]:
        values: dict[str, Any] = {}
        subject = Subject(table, record_id, values)
        for name, term in self.terms.items():
            values[name] = yield from term.solve(desk, subject)
        return subject
