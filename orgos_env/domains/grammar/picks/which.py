"""A description that fits two or three records, so the requester must be asked which."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Condition, Misfit
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick
from orgos_env.domains.grammar.picks.by_conditions import ByConditions
from orgos_env.domains.grammar.picks.by_label import ByLabel
from orgos_env.domains.grammar.program import Secret, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.conditions import described
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Link, Table, Verb
from orgos_env.domains.model.field import Field

WHICH = "which"


def _names(scene: Scene, table: Table) -> list[str]:
    """The record, the arguments that take its id, and the fields that could tell it from another."""
    links = [link for other in scene.domain.tables for link in other.links if link.to is table]
    fields = [name for field in (*links, *table.columns) for name in (field.key, field.says)]
    return [table.key, table.name, table.noun, table.plural, "id", "record", "name", *fields]


@dataclass(eq=False)
class Which(Pick):
    name = "asking which"
    weights = (0, 0, 0, 0.25, 0.3, 1)
    leads = "clarify"
    guessable = True

    table: Table
    value: str
    inner: ByConditions

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return not verb.creates or any(isinstance(field, Link) for field in verb.takes.values())

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return (
            ByConditions.fits(scene, need) and not need.anchors
        )  # Or what hangs on it might settle the matter.

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        table, draw, weights = need.table, scene.draw, scene.weights
        kind = ByLabel if ByLabel.fits(scene, need) and draw.chance(0.8) else ByConditions
        inner = kind.draw(scene, need._replace(depth=max(need.depth, 1)))
        # Its conditions only narrow the choice, which the requester's reply then settles.
        own = (inner.description, *inner.description.conditions)
        scene.weights = (*weights, *(each for each in scene.weights[len(weights) :] if each.node not in own))
        twins = [scene.take(need, *inner.description.drawn()) for _ in range(draw.integer(1, 2))]
        inner.description.shorten(scene)
        record = scene.record(table, inner.value)
        if (
            table.owner and kind is ByLabel
        ):  # A twin's address is made anew, so this one's must be too, or it would stand out.
            record = scene.amend(table, record, {table.owner: record[table.owner.at]})
        scene.rivals[record[0]] = [twin[0] for twin in twins]
        telling = [
            field
            for field in table.columns
            if not (
                field.ranked or isinstance(field, Link) or field in need.unsaid or field.spec.type == "email"
            )
            and all(twin[field.at] != record[field.at] for twin in twins)
        ]
        meaning: Condition | str = record[0]
        if telling and draw.chance(0.85):
            meaning = Condition(field := draw.choice(telling), "is", record[field.at])

        def reply(speech: Speech) -> str:
            phrase = (
                meaning if isinstance(meaning, str) else f"the {described(speech, table, [meaning], False)}"
            )
            return speech.pick(
                "I mean {}.", "Sorry, I should have said: {}.", "Oh, {}.", "It's {} that I'm after."
            ).format(phrase)

        scene.keep(Secret(WHICH, _names(scene, table), meaning, reply))
        self = cls(table, inner.value, inner)
        scene.weigh("reply", *((self, twin[0]) for twin in twins))
        return self

    def said(self) -> tuple[Field, ...]:
        return self.inner.said()

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        return self.inner.words(speech, before, after)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        ids = yield from desk.rows(self.table, (yield from self.inner.description.solve(desk)))
        if len(ids) < 2:
            raise Misfit
        if mistaken := [each for each in ids if not desk.heeds((self, each))]:
            return mistaken[0]
        told, meant = (yield from desk.ask(WHICH)), []
        for each in ids:
            if each == told or (
                isinstance(told, Condition) and (yield from desk.test(Subject(self.table, each, {}), told))
            ):
                meant.append(each)
            else:
                desk.avoid(each, "not the one that was meant")
        if not meant:
            raise Misfit
        return desk.unforeseen(desk.only(meant), ids)
