"""The ways of dividing episodes into slices, and the slices' names."""

from collections.abc import Iterable

from orgos_env.core import EpisodeKey
from orgos_env.core.simulator import DIFFICULTIES
from tool_envs.records import EpisodeRecord

WAYS = ("task", "difficulty", "tag", "simulator")


def slices_of(key: EpisodeKey, tags: Iterable[str]) -> list[tuple[str, str]]:
    """Each slice that holds an episode, as a way and a name. Simulators that share a task share its slice."""
    tagged = [("tag", tag) for tag in dict.fromkeys(tags)]
    return [("task", key.task), ("difficulty", key.difficulty), *tagged, ("simulator", key.env)]


def sliced_tags(record: EpisodeRecord) -> tuple[str, ...]:
    """A conversation's tags leave out its kinds of turn, which are counted turn by turn."""
    return tuple(tag for tag in record.tags if tag not in (record.turns or ()))


def easiest_first(difficulty: str) -> tuple[int, str]:
    """A user's own difficulties come last."""
    return ("direct", *DIFFICULTIES, "master", difficulty).index(difficulty), difficulty
