"""A workflow: one kind of request, how to plant it, and how to carry it out."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from string import Formatter
from typing import ClassVar

from orgos_env.core import Draw, Steps
from orgos_env.core.action import snake_case
from orgos_env.enterprise.app import Role
from orgos_env.enterprise.blockers import REMARKS, Reason
from orgos_env.enterprise.case import Case, Request
from orgos_env.enterprise.desk import Desk
from orgos_env.enterprise.operations import Operation
from orgos_env.enterprise.rules import Rule
from orgos_env.enterprise.scene import Scene


class Job(ABC):
    """What one of OrgOS's tasks asks for. Its name is the class's in snake case."""

    @property
    def name(self) -> str:
        return snake_case(type(self).__name__)

    @property
    @abstractmethod
    def members(self) -> Sequence["Workflow"]:
        """The workflows that an episode may hold."""

    def cast(self, draw: Draw) -> Sequence["Workflow"]:
        """The workflow of each request in one episode."""
        return self.members


class Workflow(Job):
    """One kind of request. The first line of a subclass's docstring describes the task.

    Attributes:
        calls: The most calls that `solve` makes, faults and renamed fields aside. Par and the step limit follow
            from it. It is the same on every seed, so the limit gives nothing away.
        wordings: Ways to put the request, with a placeholder for each value in `Case.request`.
        transfer_wordings: The same for the `transfer` split alone.
        procedure: Sentences for the briefing that decide the right values, and never change.
        rules: The rules that apply, and may drift.
        checklist: Each step, with the operations that tick it. Between them they are all that the task needs.
        blockers: Reasons to decline the request, besides those that fit any.
        clashes: The workflows that cannot share an inbox with this one. It may name itself.
        urgent: Whether its deadline is so near that an inbox must put it first.
    """

    role: ClassVar[Role]
    calls: ClassVar[int]
    wordings: ClassVar[Sequence[str]]
    transfer_wordings: ClassVar[Sequence[str]]
    procedure: ClassVar[Sequence[str]] = ()
    rules: ClassVar[Sequence[Rule]] = ()
    checklist: ClassVar[Mapping[str, Sequence[type[Operation]]]]
    blockers: ClassVar[Sequence[Reason]] = ("change_freeze",)
    clashes: ClassVar[Sequence[str]] = ()
    urgent: ClassVar[bool] = False

    @property
    def members(self) -> Sequence["Workflow"]:
        return (self,)

    @property
    def operations(self) -> list[type[Operation]]:
        return [operation for step in self.checklist.values() for operation in step]

    @abstractmethod
    def plant(self, scene: Scene) -> Case:
        """Add the targets and their near misses. Return the request, the goals, and what may be touched."""

    @abstractmethod
    def solve(self, request: Request, desk: Desk) -> Steps:
        """Do the work as an agent would, from results alone. Pass the subject to `desk.vet` before any write."""

    def check(self) -> None:
        """Raise if the definition is incomplete."""
        if not self.__doc__:
            raise TypeError(f"{self.name} needs a docstring: its first line describes the task.")
        for name in ("role", "calls", "wordings", "transfer_wordings", "checklist"):
            if not getattr(self, name, None):
                raise TypeError(f"{self.name} needs `{name}`.")
        if not isinstance(self.role, Role):
            raise TypeError(f"{self.name}: `role` must be a Role, not {self.role!r}.")
        names = ("wordings", "transfer_wordings", "procedure", "rules", "blockers", "clashes")
        for name, value in ({name: getattr(self, name) for name in names} | dict(self.checklist)).items():
            if isinstance(value, str) or not isinstance(value, Sequence):
                raise TypeError(f"{self.name}: {name!r} must be a tuple. Is a comma missing?")
        if unknown := [reason for reason in self.blockers if reason not in REMARKS]:
            raise ValueError(
                f"{self.name}: unknown blocker {unknown[0]!r}. Choose from: {', '.join(REMARKS)}."
            )

    def checked_plant(self, scene: Scene) -> Case:
        """`plant`, with a case that can be worded, graded and, where the difficulty asks, blocked."""
        case = self.plant(scene)
        if not isinstance(case, Case) or not case.goals:
            raise ValueError(f"{self.name}: plant must return a Case with at least one goal.")
        if missing := self._placeholders.difference(case.request):
            raise ValueError(
                f"{self.name}: a wording has {{{min(missing)}}}, but the Case got no such value."
            )
        if scene.difficulty.decline_rate and "remark" not in case.subject._fields:
            raise TypeError(
                f'{self.name}: its subject, {type(case.subject).__name__}, needs the field `remark: str = ""` '
                "to hold the reason for declining a request."
            )
        return case

    def checked_solve(self, request: Request, desk: Desk) -> Steps:
        """`solve`, held to the checklist and to `calls`, from which the tools on offer and par follow."""
        steps, operations = self.solve(request, desk), self.operations
        with suppress(StopIteration):
            action = next(steps)
            for _ in range(self.calls):
                if type(action) not in operations:
                    raise ValueError(
                        f"{self.name}: solve yields {action!r}, which is no operation of its checklist. "
                        "List it there, or use `yield from` if it is one of the desk's methods."
                    )
                action = steps.send((yield action))
            raise ValueError(f"{self.name}: solve makes more than {self.calls} calls. Raise `calls`.")

    @cached_property
    def _placeholders(self) -> frozenset[str]:
        parts = (
            part for text in (*self.wordings, *self.transfer_wordings) for part in Formatter().parse(text)
        )
        return frozenset(re.split(r"[.[]", name)[0] for _, name, _, _ in parts if name is not None)
