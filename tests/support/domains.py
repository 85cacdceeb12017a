"""Episodes of domains, found by what their requests hold."""

from itertools import count, islice

from orgos_env.core import Episode
from orgos_env.domains import domain_env

SIX = ("hotel", "cloud_ops", "physics_lab", "household", "freight", "clinic")


def started(env, task=None, difficulty="medium", seed=0, split="train"):
    simulator = (domain_env(env) if isinstance(env, str) else env).simulator
    return Episode(simulator, simulator.key(seed, task, difficulty, split))


def solved(episode):
    twin = episode.fork()
    return twin.play(twin.reference())


def calls_of(episode):
    return [step.action for step in solved(episode).trace if not step.error]


def played(episode, calls):
    twin = episode.fork()
    for call in calls:
        while not twin.done and twin.step(call).get("error") in ("timeout", "unavailable", "rate_limited"):
            pass
    return twin


def find(task, difficulty, *tags, where=lambda episode: True, env="hotel"):
    """The first episode that has these parts of the grammar."""
    episodes = (started(env, task, difficulty, seed) for seed in islice(count(), 600))
    return next(each for each in episodes if set(tags) <= set(each.state.tags) and where(each))


def close(outcome="done", answer=None):
    return {"operation": "close_request", "args": {"outcome": outcome, "answer": answer}}


def changed(action, **arguments):
    return {"operation": action.operation, "args": action.arguments() | arguments}


def uses(operation):
    return lambda episode: (
        [call.operation for call in calls_of(episode) if call.kind == "write"] == [operation]
    )
