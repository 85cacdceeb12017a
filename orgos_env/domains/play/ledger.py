"""All that changes during an episode."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from orgos_env.domains.api.common import CloseRequest
from orgos_env.domains.grammar.solving.facts import Memory
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.play.faults import Fault
from orgos_env.engine.data.world import World


@dataclass(slots=True)
class Ledger:
    """Every value but the world is immutable, so that a fork is a shallow copy.

    Attributes:
        told: What the user has said so far.
        slips: The calls that put a wrong value in a field that the request concerns.
        options: By a verb and a record's id, how the options of the last such write depart from their defaults.
        idle_questions: Those to which the requester had no answer.
    """

    world: World
    faults: tuple[Fault, ...]
    told: str = ""
    memory: Memory = field(default_factory=Memory)
    violations: tuple[str, ...] = ()
    damage: tuple[str, ...] = ()
    slips: int = 0
    options: Mapping[tuple[Verb, str], frozenset[object]] = field(default_factory=dict)
    idle_questions: int = 0
    closing: CloseRequest | None = None

    def fork(self) -> Self:
        return replace(self, world=self.world.fork())

    def hear(self, fact: object) -> None:
        self.memory = self.memory._replace(heard=self.memory.heard | {fact})

    def see(self, record_id: str, fields: Collection[Field]) -> None:
        self.memory = self.memory._replace(read=(*self.memory.read, (record_id, fields)))

    def knows(self, facts: tuple[object, ...]) -> bool:
        return all(map(self.memory.knows, facts))

    def violate(self, violation: str) -> None:
        self.violations += (violation,) * (violation not in self.violations)

    def harm(self, record_id: str) -> None:
        self.damage += (record_id,) * (record_id not in self.damage)
