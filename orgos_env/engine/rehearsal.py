"""What the reference solution does to an episode, for the grader and the audit to compare with."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from orgos_env.core import Action, Episode, EpisodeKey, Result, Simulator
from orgos_env.core.following import follow
from orgos_env.engine.data.world import Change
from orgos_env.engine.runtime.ledger import Ledger


@lru_cache(maxsize=1)  # The rollouts of a group are graded in a row.
def rehearse(simulator: Simulator, key: EpisodeKey) -> tuple[Ledger, list[tuple[Action, tuple[Change, ...]]]]:
    """The ledger at the end, and the changes that each call made."""
    episode = Episode(simulator, key)
    state: Any = episode.state
    effects = []

    def send(action: Action) -> Result | None:
        written = len(state.ledger.world.journal)
        result = episode.step(action)
        effects.append((action, state.ledger.world.journal[written:]))
        return None if episode.done else result

    # A faulty solution is for the audit to report. It must not stop a rollout's grading.
    with suppress(Exception):
        follow(episode.reference(), send)
    return state.ledger, effects
