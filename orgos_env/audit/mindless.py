"""Probes that play without thinking, and the bounds on what that may earn."""

import math
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.checks import accepted
from orgos_env.core import Episode

_FALSE_ALARM = 1e-4  # For one bound. An audit of every task and difficulty judges a few hundred.
_LARGE_SAMPLE = 30
_STANDARD_ERRORS = statistics.NormalDist().inv_cdf(1 - _FALSE_ALARM)


class MindlessPolicy(NamedTuple):
    """A mindless policy, and the most that it may earn on average."""

    name: str
    score: float
    success: float = 1.0
    judged: bool = True
    """False where the task states no bound, so that the policy is only measured."""


Plays = Iterator[tuple[MindlessPolicy, Episode]]


def replay(case: AuditedEpisode) -> Plays:
    if case.previous:
        bounds = case.bounds
        policy = MindlessPolicy("another seed's solution", bounds.replay_score, bounds.replay_success)
        yield policy, case.play(case.start.fork(), accepted(case.previous))


def random_calls(case: AuditedEpisode) -> Plays:
    bounds, episode = case.bounds, case.start.fork()
    while not episode.done:
        case.step(episode, episode.random_action(case.draw))
    yield MindlessPolicy("random calls", bounds.random_score, bounds.random_success), episode


def one_answer(case: AuditedEpisode) -> Plays:
    for name in case.traps.one_answer:
        episode = case.run(0, lambda traps: traps.one_answer[name])  # noqa: B023
        yield MindlessPolicy(name, case.bounds.one_answer_score), episode


def exceeds(values: Sequence[float], bound: float) -> bool:
    """Whether values from 0 to 1 have a mean above the bound by more than sampling error explains.

    Chernoff's bound holds for a sample of any size, but assumes the greatest variance. So a large sample is
    also judged by its own standard error.

    >>> exceeds([0, 0, 1], 0.05), exceeds([0.1] * 3, 0.05), exceeds([0.1] * 30, 0.05), exceeds([0, 0, 1], 0)
    (False, False, True, True)
    """
    count, mean = len(values), statistics.fmean(values)
    if mean <= bound or math.isclose(mean, bound):
        return False
    if bound == 0:
        return True
    divergence = sum(
        p * math.log(p / q) for p, q in [(mean, bound), (1 - mean, 1 - bound)] if p > 0 and q > 0
    )
    if count * divergence > -math.log(_FALSE_ALARM):
        return True
    if count < _LARGE_SAMPLE:
        return False
    return mean - bound > _STANDARD_ERRORS * statistics.stdev(values) / math.sqrt(count)
