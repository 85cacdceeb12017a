"""Several requests in one episode."""

from collections.abc import Sequence

from orgos_env.core import Draw
from orgos_env.engine.authoring.workflow import Agenda, AnyWorkflow


class Inbox(Agenda):
    """Two to four requests for one role, in one company, on separate records."""

    def __init__(self, workflows: Sequence[AnyWorkflow]) -> None:
        self._workflows = workflows

    @property
    def members(self) -> Sequence[AnyWorkflow]:
        return self._workflows

    def cast(self, draw: Draw) -> Sequence[AnyWorkflow]:
        chosen = [draw.choice(self._workflows)]
        for _ in range(draw.integer(1, 3)):
            fitting = [new for new in self._workflows if all(_fit(new, old) for old in chosen)]
            chosen.append(draw.choice(fitting))
        return sorted(chosen, key=lambda workflow: not workflow.urgent)


def _fit(one: AnyWorkflow, other: AnyWorkflow) -> bool:
    return one.role == other.role and one.name not in other.clashes and other.name not in one.clashes
