from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from tests.support.lockers import LockerTools
from tool_envs.training.folder import RunFolder
from tool_envs.training.monitor import Monitor


def test_rewards_that_differ_only_by_harm_do_not_hide_that_nothing_is_earned(tmp_path):
    monitor = Monitor(RunFolder(tmp_path, nullcontext, print), group_size=2, stop_tokens=[0])
    _, vandal = group = [LockerTools(), LockerTools()]
    for tools in group:
        tools.reset(seed=0)
    vandal.open_locker(number=99)
    replies = [[{"role": "assistant", "content": "Done."}]] * 2

    def train():
        for step in range(5):
            monitor.record_rollouts([[], []], replies, [[0], [0]], group, SimpleNamespace(global_step=step))
            monitor.end_step(step + 1, loss=0.0, kl=None)

    with pytest.warns(UserWarning, match="No recent rollout earned a reward above 0"):
        train()
