"""The arguments of one call, and the wording that they fill."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.drawing.story import NO_STORY, Story
from orgos_env.domains.grammar.part import Pick, Slot, Term, Value
from orgos_env.domains.grammar.parts.computed import computed
from orgos_env.domains.grammar.parts.stated import Implied, Stated
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Operation, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import Option, Options
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.model.wording import SUBJECT, Wording
from orgos_env.domains.model.words import Flag

_OPTIONS_SET = (0, 0, 0, 1, 1, 1, 1, 1, 2, 2)
_MOST_EXTRAS = 2  # With more optional values than this, a sentence reads as a list of parameters.


def _wording(scene: Scene, operation: Operation, drops: bool) -> Wording:
    """With `drops`, it is if possible one that can do without a required value."""
    for _ in operation.says:
        wording = scene.wording_for(operation, operation.says)
        if not drops or operation.required.keys() - wording.fixed:
            break
    return wording


def _can_state(operation: Operation, wording: Wording, name: str) -> bool:
    """A lookup's value gets a sentence of its own only if no wording has a place for it, and its flag never does."""
    if isinstance(operation, Verb) or name in wording.names:
        return True
    placed = any(name in each.names for each in operation.says)
    return not placed and not isinstance(operation.takes[name], Flag)


def draw_options(scene: Scene, operation: Operation) -> Options:
    """Mostly one or two, and never all of several."""
    if scene.customer or not (offered := operation.options):
        return {}
    count = min(scene.draw.choice(_OPTIONS_SET), max(len(offered) - 1, 1))
    return {option: _setting(scene, option) for option in scene.draw.sample(offered, count)}


def _setting(scene: Scene, option: Option) -> Any:
    """It may be the default, if there are words for that."""
    if isinstance(option.field, Flag) and not option.affirms:
        return not option.default
    return option.field.stated(scene.draw)


def _given(scene: Scene, operation: Operation, wording: Wording, story: Story) -> list[str]:
    """The names of the arguments that get a value."""
    alone = isinstance(operation, Verb) and not operation.sets and not operation.required
    needed = {
        *operation.required,
        *wording.fixed,
        *story.occasion.uses,
        *(story.ask.implied if story.ask else ()),
    }
    needed |= {each.facet.start.name for each in story.when if each.given}

    often = alone or (scene.wide and not operation.optional.isdisjoint(wording.names))

    def by_chance(name: str, field: Field) -> bool:
        has_place = name in wording.names if story.ask else _can_state(operation, wording, name)
        return field.graded and scene.draw.chance(0.5 + 0.3 * often) and has_place

    extras = [
        name for name, field in operation.takes.items() if name not in needed and by_chance(name, field)
    ]
    needed.update(scene.draw.sample(extras, _MOST_EXTRAS) if len(extras) > _MOST_EXTRAS else extras)
    return [name for name in operation.takes if name in needed]


def _is_open(slot: Slot) -> bool:
    """Whether its value may be of any kind. One that the occasion settles could be told from the wording."""
    story, name = slot.story, slot.field.name
    settled = any(each.test in ("is", "has") for each in story.wishes(slot.field))
    implied = name in story.occasion.uses or (
        story.ask and (name in story.ask.implied or name == story.ask.mine)
    )
    return slot.field.graded and not settled and not implied


def _plain_term(scene: Scene, slot: Slot) -> Term:
    story, field = slot.story, slot.field
    if use := story.occasion.uses.get(field.name):
        return computed(scene, slot, use)
    implied = story.ask and field.name in story.ask.implied and not isinstance(field, Link)
    return (Implied if implied else Stated).draw(scene, slot)


@dataclass(eq=False)
class Arguments:
    """`wording` is the one of the domain's own that they fill. It decides which of them may be left out.

    Attributes:
        mentioned: What its further placeholders stand for.
    """

    operation: Operation
    wording: Wording
    terms: dict[str, Term]
    options: Options = dataclasses.field(default_factory=dict)
    story: Story = NO_STORY
    mentioned: dict[str, Term] = dataclasses.field(default_factory=dict)

    @classmethod
    def draw(
        cls,
        scene: Scene,
        operation: Operation,
        ids: Sequence[str | None] = (None,),
        plain: bool = False,
        wording: Wording | None = None,
        story: Story = NO_STORY,
    ) -> Self:
        """For the records with these ids. All but one or two of the values are simply stated."""
        ask, takes = story.ask, operation.takes
        wanted = [] if plain else [kind for kind in scene.wanted if kind in Value.kinds]
        wording = ask.wording if ask else wording or _wording(scene, operation, drops=bool(wanted))
        table = operation.table if isinstance(operation, Verb) else None
        values: dict[str, Any] = {}
        subjects = [Subject(table, record_id, values) for record_id in ids]
        slots = [
            Slot(operation, takes[name], name not in wording.fixed, subjects, plain, story)
            for name in _given(scene, operation, wording, story)
        ]
        open_slots = [] if plain else scene.draw.shuffled(filter(_is_open, slots))
        if wanted:
            open_slots.sort(key=lambda slot: not any(kind.fits(scene, slot) for kind in wanted))
        special = [slot.field for slot in open_slots[: max(len(wanted), 1)]]

        def turn(slot: Slot) -> tuple[bool, ...]:
            """What the others may depend on comes first."""
            field = slot.field
            follows = bool(field.governor) or any(each.other for each in story.wishes(field))
            return not isinstance(field, Link), field.name in story.occasion.uses, follows, field in special

        terms = {}
        for slot in sorted(slots, key=turn):
            is_special = slot.field in special
            term = (
                scene.choose(Value.kinds, slot).draw(scene, slot) if is_special else _plain_term(scene, slot)
            )
            terms[slot.field.name], values[slot.field.name] = term, term.value
        self = cls(operation, wording, terms, {} if plain else draw_options(scene, operation), story)
        if ask:
            self.mentioned = {name: Stated(field, story.figures[name]) for name, field in ask.figures.items()}
            for name in ask.namings.keys() & terms.keys():
                self.mentioned |= terms[name].mentions()
        return self

    @property
    def values(self) -> dict[str, Any]:
        """As they were drawn."""
        return {name: term.value for name, term in self.terms.items()}

    def stating(self, *terms: Stated) -> Self:
        """The same call, but for these values."""
        return dataclasses.replace(self, terms=self.terms | {term.field.name: term for term in terms})

    def picks(self) -> list[Pick]:
        return [term for term in self.terms.values() if isinstance(term, Pick)]

    def complete(self) -> bool:
        """Whether its wording holds every value, with no further sentence."""
        return self.spoken() <= self.wording.shown(self.inline())

    def spoken(self) -> set[str]:
        """The names of those that need words of their own."""
        return self.graded().difference(self.story.ask.implied if self.story.ask else ())

    def inline(self) -> set[str]:
        """The names of the placeholders that it can fill."""
        names = {name for name, term in self.terms.items() if term.inline}
        return {SUBJECT, *self.mentioned} | (names & (self.graded() | self.wording.fixed))

    def graded(self) -> set[str]:
        return {name for name in self.terms if self.operation.takes[name].graded}

    def settled(self, desk: Desk) -> Calls["Arguments"]:
        """For a sweep: with the values found that all its calls share."""
        terms = dict(self.terms)
        for name, term in self.terms.items():
            if term.shared:
                terms[name] = Stated(self.operation.takes[name], (yield from term.solve(desk)))
        return self if terms == self.terms else dataclasses.replace(self, terms=terms)

    def solve(self, desk: Desk, table: Table | None = None, record_id: str | None = None) -> Calls[Subject]:
        values: dict[str, Any] = {}
        subject = Subject(table, record_id, values, self.options)
        for name, term in self.terms.items():
            values[name] = yield from term.solve(desk, subject)
        return subject
