"""Probes that an episode depends on its key and its calls, and on nothing else."""

import pickle
import random
import sys
from collections.abc import Iterator
from itertools import zip_longest

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.checks import Check, fingerprint, sent
from orgos_env.core import Action, Episode


def regrade(case: AuditedEpisode) -> Iterator[Check]:
    episode, actions = case.fresh(), sent(case.solved)
    for action in actions:
        if episode.state.grade() != episode.state.grade():
            yield Check(episode, "Asking for the score twice gives two answers.")
        _send(case, episode, [action])
    yield _compare(episode, case.expected, "Asking for the score in mid-episode changes it.")


def repeat(case: AuditedEpisode) -> Iterator[Check]:
    before, key = _global_random_state(), case.key
    options = {"task": key.task, "difficulty": key.difficulty, "split": key.split}
    case.env.reset(seed=key.seed, options=options)
    reused = case.env.episode
    reused.play(reused.reference())
    if _global_random_state() != before:
        yield Check(reused, "The episode changes the global random state.")
    expected, actions = case.expected, sent(case.solved)
    yield _compare(reused, expected, "A reused instance gives another episode than a fresh one.")

    other = case.previous or case.solved
    one, two = case.fresh(), Episode(case.simulator, other.key)
    for pair in zip_longest(actions, sent(other)):
        for episode, action in zip((one, two), pair, strict=True):
            if action and not episode.done:
                case.step(episode, action)
    yield _compare(one, expected, f"Played in turns with seed {other.key.seed}, the episode differs.")

    parent, at = case.fresh(), case.draw.integer(0, max(len(actions) - 1, 0))
    _send(case, parent, actions[:at])
    twin, idle = parent.fork(), parent.fork()
    at_fork = fingerprint(parent)
    _send(case, twin, actions[at:])
    yield _compare(twin, expected, f"A fork made after {at} calls goes on differently.")
    yield _compare(parent, at_fork, "Playing on in a fork changes its parent.")
    _send(case, parent, actions[at:])
    yield _compare(parent, expected, f"A parent forked after {at} calls goes on differently.")
    yield _compare(idle, at_fork, "Playing on in a parent changes its fork.")


def _send(case: AuditedEpisode, episode: Episode, actions: list[Action]) -> None:
    for action in actions:
        if not episode.done:
            case.step(episode, action)


def _compare(episode: Episode, expected: str, problem: str) -> Check:
    return Check(episode, None if fingerprint(episode) == expected else problem)


def _global_random_state() -> object:
    numpy_random = sys.modules.get("numpy.random")
    return random.getstate(), numpy_random and pickle.dumps(numpy_random.get_state())
