"""What the aims share."""

from collections.abc import Sequence
from typing import Any, ClassVar

from orgos_env.core import Calls
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Part
from orgos_env.domains.grammar.parts.layers import caught
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Prohibition, Verb
from orgos_env.domains.model.field import Field


class Aim(Part):
    """It is drawn only where a clause is built around it: one of those that it stands `within`, or else itself."""

    within: ClassVar[Sequence[type[Clause]]] = ()


def given(subject: Subject, argument: Field, value: Any) -> Subject:
    """The same call, with this value."""
    return subject._replace(values={**subject.values, argument.name: value})


def allows(desk: Desk, verb: Verb, subject: Subject) -> Calls[bool]:
    """Whether no ban in force stands against a call."""
    for page in (yield from desk.pages(verb)):
        if isinstance(page.rule, Ban) and (yield from caught(desk, subject, page.rule.layers)):
            return False
    return True


def forbid(scene: Scene, verb: Verb, subject: Subject, among: Sequence[Prohibition]) -> Ban:
    """Publish a ban on the obvious call. The clause is not blocked by it, since there is another way."""
    blocked = scene.blocked
    ban = scene.use(Ban).publish(scene, verb, [subject], forbids=True, among=among)
    scene.blocked = blocked
    return ban
