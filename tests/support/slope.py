"""A simulator in which the difficulty alone decides the results, so that no model needs to be trained."""

import itertools
import os
from dataclasses import replace

from tests.support.lockers import Collect, LockerEnv, LockerTools

SLOPE = "tests.support.slope:SlopeTools"

_turns = itertools.count()


class _Sparse(Collect):
    name = "sparse"

    def offers(self, difficulty):
        return difficulty in ("easy", "expert")


class SlopeEnv(LockerEnv):
    simulator = replace(LockerEnv.simulator, name="slope", tasks={"collect": Collect(), "sparse": _Sparse()})


class SlopeTools(LockerTools):
    """Every rollout succeeds at easy and none above medium. At medium, those of every other turn or process do."""

    env_class = SlopeEnv

    def reset(self, **row):
        briefing = super().reset(**row)
        lucky = int(os.environ.get("RANK", next(_turns))) % 2 == 0
        if row["difficulty"] == "easy" or (row["difficulty"] == "medium" and lucky):
            room = self.env.episode.state
            room.opened |= {room.locker}
        return briefing
