"""How often lazy agents succeed in OrgOS: `python -m benchmarks.shortcuts [FIRST_SEED]`.

Each is the reference solution, with one thing that it fails to notice.
"""

import sys
from collections.abc import Callable, Iterable
from statistics import fmean

from benchmarks.measure import table
from orgos_env import OrgOSEnv
from orgos_env.core import Action, Episode, Result, Steps
from orgos_env.engine import Listing
from orgos_env.engine.shortcuts import first_hit, guess_the_rules, misled, one_page
from orgos_env.engine.state import WorkflowState

SEEDS = 200
SWEEPS = ("sla_sweep", "gdpr_request", "queue_rebalance", "incident")


def _first_hit(action: Action, result: Result) -> Result:
    # The search for an account at risk is by its health, and all the others are by a name.
    if getattr(action, "health", None) and "rows" in result:
        return result | {"rows": result["rows"][:1]}
    return first_hit(action, result)


def _assume_done(action: Action, result: Result) -> Result:
    if "late_replies" not in result:
        return result
    return result | {
        "late_replies": [{"result": {}} | late | {"went_through": True} for late in result["late_replies"]]
    }


def _assume_lost(action: Action, result: Result) -> Result:
    return {key: value for key, value in result.items() if key != "outcome"}


def _longest_pages(steps: Steps) -> Steps:
    action = next(steps)
    while True:
        result = yield (action.model_copy(update={"limit": 25}) if isinstance(action, Listing) else action)
        try:
            action = steps.send(result)
        except StopIteration:
            return


def _read_no_rule(episode: Episode) -> Steps:
    assert isinstance(episode.state, WorkflowState)
    return guess_the_rules(episode.state.ledger.plan)


POLICIES: dict[str, Callable[[Episode], Steps]] = {
    "Read no rule": _read_no_rule,
    "Take the first hit": lambda episode: misled(episode.reference(), _first_hit),
    "Never turn a page": lambda episode: _longest_pages(misled(episode.reference(), one_page)),
    "Never repeat after a timeout": lambda episode: misled(episode.reference(), _assume_done),
    "Always repeat after a timeout": lambda episode: misled(episode.reference(), _assume_lost),
}


def success(policy: str, task: str | None, difficulty: str, seeds: Iterable[int]) -> float:
    episodes = (Episode(OrgOSEnv.simulator, OrgOSEnv.simulator.key(seed, task, difficulty)) for seed in seeds)
    return fmean(episode.play(POLICIES[policy](episode)).grade().success for episode in episodes)


def main(first_seed: str = "0") -> None:
    seeds = range(int(first_seed), int(first_seed) + SEEDS)
    rows = []
    for policy in POLICIES:
        tasks = SWEEPS if policy == "Never turn a page" else OrgOSEnv.simulator.tasks
        expert, master = (
            {task: success(policy, task, level, seeds) for task in tasks} for level in ("expert", "master")
        )
        best = max(master, key=master.__getitem__)
        rows.append(
            [
                policy,
                f"{fmean(expert.values()):.0%}",
                f"{fmean(master.values()):.0%}",
                f"{master[best]:.0%}, `{best}`",
            ]
        )
    print(table(["Policy", "`expert`", "`master`", "Its best task at `master`"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
