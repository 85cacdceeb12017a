"""What the reference solution does to an episode, for the grader and the audit to compare with."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from orgos_env.core import Action, Episode, EpisodeKey, Result, Simulator
from orgos_env.engine.data.world import Change
from orgos_env.engine.runtime.ledger import Ledger


@dataclass(frozen=True)
class PlayReference:
    """Equal for equal episodes, so that each caller can keep just what it needs of the result."""

    simulator: Simulator
    key: EpisodeKey

    def __call__(self) -> tuple[Ledger, list[tuple[Action, tuple[Change, ...]]]]:
        """The ledger at the end, and the changes that each call made."""
        episode = Episode(self.simulator, self.key)
        state: Any = episode.state
        effects = []

        def send(action: Action) -> Result:
            written = len(state.ledger.world.journal)
            result = episode.step(action)
            effects.append((action, state.ledger.world.journal[written:]))
            return result

        # A faulty solution is for the audit to report. It must not stop a rollout's grading.
        with suppress(Exception):
            episode.play(episode.reference(), send)
        return state.ledger, effects
