"""A user's own simulator, as small as one can be: find a parcel and open its locker."""

import copy
from typing import Literal

from pydantic import Field

from orgos_env.core import (
    Action,
    Catalog,
    Grade,
    Observation,
    Refusal,
    Simulator,
    SimulatorEnv,
    Task,
)
from tests.support.bare import BareState
from tool_envs.tools import ToolEnv


class FindParcel(Action):
    """Find the locker that holds a parcel.

    The answer is its number.
    """

    kind = "read"
    name: str = Field(description="Who the parcel is for.")
    size: Literal["small", "large"] | None = Field(None, description="Its size: small or large.")
    labels: dict[str, str] = Field(default_factory=dict, description="Labels to match.")

    def apply(self, state):
        if self.name == "bug":
            raise KeyError("a bug in the simulator")
        return {"locker": state.locker}


class OpenLocker(Action):
    """Open a locker."""

    force: bool = Field(False, description="Break the lock.")
    number: int = Field(description="From 1 to 99.")

    def apply(self, state):
        if not 1 <= self.number <= 99:
            raise Refusal("not_found", "There is no such locker.")
        state.opened |= {self.number}
        return {"opened": self.number}


class Leave(Action):
    """Leave the room."""

    kind = "final"

    def apply(self, state):
        return {"left": True}


class Room(BareState):
    step_limit = 6

    def __init__(self, key):
        draw = key.draw()
        self.locker, self.given = draw.integer(1, 98), f"guest{draw.integer(1, 10**6)}"
        self.briefing = f"Open the locker with the parcel for {self.given}."
        self.opened = frozenset()

    def grade(self):
        found = self.locker in self.opened
        damage = tuple(f"locker {number}" for number in sorted(self.opened - {self.locker}))
        return Grade(float(found), 1.0, {"opened": found}, {"progress": float(found)}, damage=damage)

    def fork(self):
        return copy.copy(self)


class Collect(Task):
    """Open the right locker."""

    name = "collect"

    def build(self, key):
        return Room(key)

    def solve(self, given):
        found = yield FindParcel(name=given)
        yield OpenLocker(number=found["locker"])

    def operations(self, difficulty):
        return {"find_parcel", "open_locker"}

    def mistake(self, action):
        return OpenLocker(number=0) if isinstance(action, OpenLocker) else action


class CollectAndLeave(Collect):
    """Open the right locker, and leave."""

    name = "collect_and_leave"

    def solve(self, given):
        yield from super().solve(given)
        yield Leave()

    def operations(self, difficulty):
        return {*super().operations(difficulty), "leave"}


class LockerEnv(SimulatorEnv):
    observation_type = Observation
    simulator = Simulator(
        name="lockers",
        revision=1,
        catalog=Catalog([FindParcel, OpenLocker, Leave]),
        tasks={task.name: task for task in (Collect(), CollectAndLeave())},
        aliases={"fetch": "collect"},
    )


class LockerTools(ToolEnv):
    env_class = LockerEnv
