"""Search for the best policy of each kind that skips a read, and print what it earns on other seeds.

python -m scripts.search_shortcuts [workload] [trial_audit]
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from statistics import fmean

from orgos_env import TrialAuditEnv, WorkloadEnv
from orgos_env.core import Episode, Grade, Simulator, Steps
from orgos_env.trial_audit.shortcuts import guess
from orgos_env.workload.shortcuts import rota, timer

Policy = Callable[..., Steps]

TUNING, SCORING = range(128), range(5000, 5200)

_STINTS = [*product((1, 2, 3), repeat=3), (4, 4, 4), (5, 5, 5), (7, 7, 7), (99, 99, 99)]
_ROUNDS = ["AaBbCc", "AcBaCb", "AbCaBc", "A.aB.bC.c", "A-aB-bC-c", "ABabCAcaBCbc"] + [
    f"ABC{work}abc{rest}" for work, rest in product(("", ".", "..", "...", "-"), ("", ".", "-"))
]


def _timers(*heeds: list[str]) -> list[Policy]:
    return [
        partial(timer, stints=stints, rest=rest, focus=focus, heeds=heeded)
        for stints, rest, focus, heeded in product(_STINTS, (0, 1, 3), (True, False), heeds)
        if focus or len(set(stints)) == 1
    ]


def _rotas(*, reads_refusals: bool) -> list[Policy]:
    return [
        partial(rota, orders=orders, focus=focus, reads_refusals=reads_refusals)
        for focus, orders in product((True, False), _ROUNDS)
    ]


KINDS: Mapping[Simulator, Mapping[str, Sequence[Policy]]] = {
    WorkloadEnv.simulator: {
        "Breaks on a timer": _timers([]),
        "A timer, and reading fatigue": _timers(["fatigue high"], ["fatigue high", "fatigue medium"]),
        "A timer, and reading stress": _timers(["stress critical"]),
        "A fixed rota": _rotas(reads_refusals=False),
        "A rota that reads refusals": _rotas(reads_refusals=True),
    },
    TrialAuditEnv.simulator: {
        "Assume the usual ages": [
            partial(guess, ages=ages, extremes=(0, 0, *dates))
            for ages in product((22, 26, 30, 34), (74, 78, 82, 86))
            for dates in product(range(2), repeat=2)
        ],
        "Flag the extremes": [partial(guess, extremes=counts) for counts in product(range(3), repeat=4)],
    },
}


def grades(policy: Policy, episodes: Sequence[Episode]) -> list[Grade]:
    return [episode.fork().play(policy(episode.state.given)).grade() for episode in episodes]


def best(policies: Sequence[Policy], episodes: Sequence[Episode]) -> Policy:
    """The most successful policy. Each round keeps the better third, and plays twice as many episodes."""

    def merit(policy: Policy) -> tuple[int, float]:
        played = grades(policy, episodes[:count])
        return sum(grade.success for grade in played), sum(grade.score for grade in played)

    count = 16
    while len(policies) > 1:
        policies = sorted(policies, key=merit, reverse=True)[: max(1, len(policies) // 3)]
        count *= 2
    return policies[0]


def episodes_of(simulator: Simulator, difficulty: str, seeds: range) -> list[Episode]:
    return [Episode(simulator, simulator.key(seed, None, difficulty)) for seed in seeds]


def main(names: Sequence[str]) -> None:
    for simulator, kinds in KINDS.items():
        if names and simulator.name not in names:
            continue
        for difficulty in simulator.difficulties:
            tuning, scoring = (episodes_of(simulator, difficulty, seeds) for seeds in (TUNING, SCORING))
            for kind, policies in kinds.items():
                played = grades(winner := best(policies, tuning), scoring)
                success, score = fmean(each.success for each in played), fmean(each.score for each in played)
                settings = getattr(winner, "keywords", "")
                print(
                    f"{simulator.name}, {difficulty}: {kind}: {success:.1%}, {score:.2f} {settings}",
                    flush=True,
                )


if __name__ == "__main__":
    main(sys.argv[1:])
