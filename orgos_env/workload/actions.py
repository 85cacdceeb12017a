"""The operations, and their short dict form."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from orgos_env.core import Action, Catalog
from orgos_env.core.catalog import pick
from orgos_env.workload.team.world import TeamWorld

TaskId = Annotated[str, Field(description="The task.")]
WorkerId = Annotated[str | None, Field(description="The worker. Default: w1.")]


class Order(Action):
    """An operation of this simulator. All of them have the same result: a report of what changed."""

    def carry_out(self, world: TeamWorld) -> None:
        """Take effect and let time pass, or raise `Refusal` having changed nothing."""
        raise NotImplementedError


class Work(Order):
    """Put a worker on a task at normal pace."""

    task_id: TaskId
    worker_id: WorkerId = None

    def carry_out(self, world: TeamWorld) -> None:
        world.assign(self.task_id, self.worker_id, "work")


class Focus(Order):
    """Put a worker on a task at double pace, for 2.5 times the energy."""

    task_id: TaskId
    worker_id: WorkerId = None

    def carry_out(self, world: TeamWorld) -> None:
        world.assign(self.task_id, self.worker_id, "focus")


class Switch(Order):
    """Have a worker drop a task for this one, at a cost in energy."""

    task_id: TaskId
    worker_id: WorkerId = None

    def carry_out(self, world: TeamWorld) -> None:
        world.assign(self.task_id, self.worker_id, "work", may_drop=True)


class TakeBreak(Order):
    """Have a worker put down any task and rest until the next order."""

    worker_id: WorkerId = None

    def carry_out(self, world: TeamWorld) -> None:
        world.rest(self.worker_id)


class Delay(Order):
    """Let ticks pass. Returns early when something happens."""

    ticks: int = Field(default=1, ge=1, description="The most ticks to wait.")

    def carry_out(self, world: TeamWorld) -> None:
        world.wait(self.ticks)


def _short_form(sent: Mapping[str, Any]) -> Mapping[str, Any]:
    """Read `{"type": "work", "task_id": "t1"}` and `{"type": "break"}`."""
    kind = sent.get("type")
    if not isinstance(kind, str) or "operation" in sent or "name" in sent:
        return sent
    rest = {key: value for key, value in sent.items() if key != "type"}
    return rest | {"operation": TakeBreak.operation if pick(kind, ["break"]) else kind}


CATALOG = Catalog([Work, Focus, Switch, TakeBreak, Delay], _short_form)
