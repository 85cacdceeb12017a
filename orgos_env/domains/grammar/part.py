"""The families of parts. A part draws itself and solves itself, and its goals are what that does to the world.

Its fields are its meaning, which `voice` puts into words. A new part is a subclass with a `name`, a row in the table
of `difficulty.py`, and a case in `voice`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, dataclass_transform

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.drawing.story import NO_STORY, Story
from orgos_env.domains.grammar.program import Page, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Operation, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Table

_BY_NAME_SHARE = 0.95  # Whoever writes about someone or something mostly knows the name.


@dataclass_transform(eq_default=False)
class Part:
    """Every part is a dataclass that equals only itself.

    Attributes:
        name: What tags and difficulties call it.
        task: The task whose requests are built around it.
        guessable: Whether a request built around it alone comes down to a choice between a few answers.
        follows: Whether it needs an earlier clause.
        kinds: The parts of its family.
    """

    name: ClassVar[str]
    task: ClassVar[str | None] = None
    guessable: ClassVar[bool] = False
    follows: ClassVar[bool] = False
    kinds: ClassVar[list[Any]]

    def __init_subclass__(cls) -> None:
        dataclass(eq=False)(cls)
        if "name" in vars(cls):
            cls.kinds.append(cls)
            cls.kinds.sort(key=lambda kind: kind.name)  # Episodes must not depend on the order of imports.

    @classmethod
    def follows_on(cls, scene: Scene, verb: Verb) -> bool:
        """Whether it can refer to what a clause with this verb does."""
        return True

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        """Whether a clause with this verb can be built around it."""
        return True


class Term:
    """A part that comes to a value.

    Attributes:
        value: That value, for drawing the rest of the request. `None` where it is not known until it is solved.
        inline: Whether it stands in a wording's placeholder. The others get a sentence of their own.
        shared: Whether it takes calls to find, and is the same for every record of a sweep.
    """

    inline: ClassVar[bool] = True
    shared: ClassVar[bool] = False
    value: Any

    def mentions(self) -> dict[str, Term]:
        """Where a wording picks it by its fields, what their placeholders stand for."""
        return {}

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        """Unless a part says otherwise, the request gives its value outright."""
        return self.value
        yield


class Pick(Term, Part):
    """One record. It comes to the record's id.

    Attributes:
        linking: Whether it can lead through other records.
        describes: Whether it goes by the record's own fields, and not by a name.
    """

    shared = True
    linking: ClassVar[bool] = True
    describes: ClassVar[bool] = False
    kinds: ClassVar[list[type[Pick]]] = []
    table: Table
    value: str

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return need.table in scene.domain.visible and not need.plain

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Pick:
        raise NotImplementedError

    def revealed(self) -> tuple[Field, ...]:
        """The fields of the record that picking it tells something of."""
        return ()

    def lose(self, scene: Scene) -> Pick | None:
        """The same pick, with no record that fits it. `None` if that cannot be had."""
        return None


class Group(Term, Part):
    """Several records. It comes to their ids."""

    kinds: ClassVar[list[type[Group]]] = []
    table: Table
    value: list[str]

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return need.table in scene.domain.visible

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Group:
        raise NotImplementedError


class Slot(NamedTuple):
    """An argument that needs a value.

    Attributes:
        droppable: Whether the wording can do without it.
        subjects: What the call is about, with the values drawn so far. Several in a sweep.
    """

    operation: Operation
    field: Field
    droppable: bool
    subjects: Sequence[Subject]
    plain: bool = False
    story: Story = NO_STORY


class Value(Term, Part):
    kinds: ClassVar[list[type[Value]]] = []
    value = None

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return slot.droppable

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Term:
        raise NotImplementedError


class Clause(Part):
    """One thing that a request asks for. It `reports` an answer, or else writes, to several records if it `sweeps`.

    A later clause can refer to its record if it `exports` that. A customer may ask for one that is `personal`.
    """

    kinds: ClassVar[list[type[Clause]]] = []
    reports: ClassVar[bool] = False
    sweeps: ClassVar[bool] = False
    exports: ClassVar[bool] = False
    personal: ClassVar[bool] = False

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        material = scene.domain.visible if cls.reports else scene.domain.requestable
        return bool(material) and (cls.personal or not scene.customer)

    @classmethod
    def fits(cls, scene: Scene, reports: bool) -> bool:
        must_export = scene.followers and not scene.step
        return cls.reports == reports and cls.has_material(scene) and (cls.exports or not must_export)

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        """Whether it can be built around a part of another family."""
        return False

    @classmethod
    def draw(cls, scene: Scene) -> Clause:
        raise NotImplementedError

    def solve(self, desk: Desk) -> Calls[None]:
        raise NotImplementedError


class Rule(Part):
    """What the handbook says of a verb. Drawing one publishes its pages.

    Attributes:
        topic: What its editions share.
        order: When it is enforced, among the rules of its verb.
    """

    kinds: ClassVar[list[type[Rule]]] = []
    order: ClassVar[int] = 0
    topic = ""

    @classmethod
    def fits(cls, scene: Scene, verb: Verb) -> bool:
        return cls.suits(scene, verb)

    @classmethod
    def draw(cls, scene: Scene, verb: Verb, subjects: Sequence[Subject]) -> Rule:
        raise NotImplementedError

    def enforce(self, desk: Desk, subject: Subject, page: Page) -> Calls[bool]:
        """Apply it to a write that is about to be made. True if it had another write made first."""
        return False
        yield


class Obstacle(Part):
    """It is put in the way of a finished request, so the wording cannot give it away."""

    kinds: ClassVar[list[type[Obstacle]]] = []

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        raise NotImplementedError

    @classmethod
    def plant(cls, scene: Scene, clause: Any) -> Clause:
        raise NotImplementedError


def pick(scene: Scene, need: Need) -> Pick:
    kinds, free = Pick.kinds, not (need.plain or need.naming or need.mine)
    if free and need.table.label and scene.draw.chance(_BY_NAME_SHARE):
        named = [kind for kind in kinds if not kind.describes or kind in scene.wanted]
        kinds = named if any(kind.fits(scene, need) for kind in scene.in_mix(named)) else kinds
    elif free and scene.roundabout and need.depth:
        linking = [kind for kind in kinds if kind.linking or kind in scene.wanted]
        if any(kind.fits(scene, need) for kind in scene.in_mix(linking)) and scene.draw.chance(0.8):
            kinds = linking
    return scene.choose(kinds, need).draw(scene, need)


def group(scene: Scene, need: Need) -> Group:
    return scene.choose(Group.kinds, need).draw(scene, need)
