"""The simulator's one task."""

from collections.abc import Collection

from orgos_env.core import Action, EpisodeKey, Steps, Task
from orgos_env.workload.actions import CATALOG, Delay, TakeBreak
from orgos_env.workload.briefing import Brief, wording_of
from orgos_env.workload.planner import next_order
from orgos_env.workload.reports import read_report
from orgos_env.workload.scenarios import LEVELS, draw_scenario
from orgos_env.workload.state import WorkloadState


class Schedule(Task):
    """Direct three workers so that every task meets its deadline and nobody is overworked."""

    name = "schedule"

    def build(self, key: EpisodeKey) -> WorkloadState:
        level = LEVELS[key.difficulty]
        return WorkloadState(draw_scenario(key.draw(), level), level, wording_of(key.split))

    def solve(self, given: Brief) -> Steps:
        board = given.board()
        while True:
            read_report(board, (yield next_order(board)), given.terms)

    def operations(self, difficulty: str) -> Collection[str]:
        return tuple(CATALOG)

    def mistake(self, action: Action) -> Action:
        """Wait, where a worker should have been given a break."""
        return Delay(ticks=2) if isinstance(action, TakeBreak) else action
