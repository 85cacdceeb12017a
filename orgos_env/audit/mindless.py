"""Probes that play without thinking, and the bounds on what that may earn."""

import math
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from orgos_env.audit.case import Case, accepted
from orgos_env.core import Episode

_FALSE_ALARM = 1e-4  # For one bound. An audit of every task and difficulty judges a few hundred.
_LARGE_SAMPLE = 30
_STANDARD_ERRORS = statistics.NormalDist().inv_cdf(1 - _FALSE_ALARM)


class Policy(NamedTuple):
    """A mindless policy, and the most that it may earn on average."""

    name: str
    score: float
    success: float = 1.0


Plays = Iterator[tuple[Policy, Episode]]


def replay(case: Case) -> Plays:
    if case.previous:
        bounds = case.simulator.bounds
        policy = Policy("another seed's solution", bounds.replay_score, bounds.replay_success)
        yield policy, case.play(case.start.fork(), accepted(case.previous))


def random_calls(case: Case) -> Plays:
    bounds, episode = case.simulator.bounds, case.start.fork()
    while not episode.done:
        case.step(episode, episode.random_action(case.draw))
    yield Policy("random calls", bounds.random_score, bounds.random_success), episode


def blankets(case: Case) -> Plays:
    for name in case.traps.one_answer:
        episode = case.run(0, lambda traps: traps.one_answer[name])  # noqa: B023
        yield Policy(name, case.simulator.bounds.one_answer_score), episode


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
