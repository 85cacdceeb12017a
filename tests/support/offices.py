"""OrgOS episodes for tests, with a view behind the scenes."""

from itertools import islice

from orgos_env.core import Episode
from orgos_env.enterprise import Difficulty, OrgOSEnv


class Switches(OrgOSEnv):
    """Difficulties that each isolate one effect."""

    difficulties = {
        **OrgOSEnv.difficulties,
        "faults": Difficulty(api_faults=True),
        "renames": Difficulty(schema_drift="mid_episode"),
        "unhinted": Difficulty(schema_drift="start"),
        "policy": Difficulty(policy_drift="mid_episode"),
        "blocked": Difficulty(decline_rate=1.0),
    }


def start(task, difficulty="easy", seed=0, split="train"):
    return Episode(Switches.simulator, Switches.simulator.key(seed, task, difficulty, split))


def episodes(task, difficulty, count=30, split="train"):
    return (start(task, difficulty, seed, split) for seed in range(count))


def first(task, difficulty, wanted):
    """The first episode whose ledger has the wanted property."""
    return next(e for e in episodes(task, difficulty, 2000) if wanted(e.state.ledger))


def solution(episode):
    """The reference's calls that went through."""
    twin = Episode(episode.simulator, episode.key)
    return [step.action for step in twin.play(twin.reference()).trace if not step.error]


def run(episode, actions, stop=None):
    for action in islice(actions, stop):
        episode.step(action)
    return episode


def world(episode):
    return episode.state.ledger.world


def subject(episode):
    return world(episode).latest(episode.state.ledger.plan.cases[0].subject)
