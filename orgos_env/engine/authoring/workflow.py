"""A workflow: one kind of request, how to plant it, and how to carry it out."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from orgos_env.core import Draw, Steps
from orgos_env.core.action import snake_case
from orgos_env.engine.authoring.case import Case, Request
from orgos_env.engine.authoring.declining import Reason
from orgos_env.engine.authoring.desk import Desk
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.authoring.scene import Scene
from orgos_env.engine.data.operations import Operation

SceneT = TypeVar("SceneT", bound=Scene)
DeskT = TypeVar("DeskT", bound=Desk)


class Agenda(ABC):
    """What a task asks for: one workflow, or an inbox of several. Its name is the class's in snake case."""

    @cached_property
    def name(self) -> str:
        return snake_case(type(self).__name__)

    @property
    @abstractmethod
    def members(self) -> Sequence["AnyWorkflow"]:
        """The workflows that an episode may hold."""

    def cast(self, draw: Draw) -> Sequence["AnyWorkflow"]:
        """The workflow of each request in one episode."""
        return self.members


class Workflow(Agenda, Generic[SceneT, DeskT]):
    """One kind of request. The first line of a subclass's docstring describes the task.

    Attributes:
        calls: The most calls that `solve` makes, faults and renamed fields aside. The call budget and the step
            limit follow from it. It is the same on every seed, so the limit gives nothing away.
        wordings: Ways to put the request, with a placeholder for each value in `Case.request`.
        transfer_wordings: The same for the `transfer` split alone.
        procedure: Sentences for the briefing that decide the right values, and never change.
        rules: The rules that apply, and may drift.
        checklist: Each step, with the operations that tick it. Between them they are all that the task needs.
        blockers: Reasons to decline the request, besides those that fit any.
        clashes: The workflows that cannot share an inbox with this one. It may name itself.
        urgent: Whether its deadline is so near that an inbox must put it first.
        sweeps: Whether it works through a list, in which a stop excludes one record. It is then never declined.
        defeats: The shortcuts that the audit should find to fail, by the names that `Shortcut` has.
        page_limit: The most rows that a list shows at a time, if fewer than usual. The briefing says so.
    """

    role: ClassVar[str]
    calls: ClassVar[int]
    wordings: ClassVar[Sequence[str]]
    transfer_wordings: ClassVar[Sequence[str]]
    procedure: ClassVar[Sequence[str]] = ()
    rules: ClassVar[Sequence[Rule]] = ()
    checklist: ClassVar[Mapping[str, Sequence[type[Operation]]]]
    blockers: ClassVar[Sequence[Reason]] = ("change_freeze",)
    clashes: ClassVar[Sequence[str]] = ()
    urgent: ClassVar[bool] = False
    sweeps: ClassVar[bool] = False
    defeats: ClassVar[Collection[str]] = ()
    page_limit: ClassVar[int | None] = None

    @property
    def members(self) -> Sequence["AnyWorkflow"]:
        return (self,)

    @property
    def operations(self) -> list[type[Operation]]:
        return [operation for step in self.checklist.values() for operation in step]

    @abstractmethod
    def plant(self, scene: SceneT) -> Case:
        """Add the targets and their near misses. Return the request, the goals, and what may be touched."""

    @abstractmethod
    def solve(self, request: Request, desk: DeskT) -> Steps:
        """Do the work as an agent would, from results alone. Pass the subject to `desk.vet` before any write."""


AnyWorkflow = Workflow[Any, Any]
