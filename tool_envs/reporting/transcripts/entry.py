"""One episode as the JSON that the page's script reads."""

import json
import zlib
from typing import NamedTuple

from orgos_env.core import EpisodeKey
from tool_envs.records import EpisodeRecord
from tool_envs.reporting.problems import problems_of
from tool_envs.reporting.transcripts.score import factors
from tool_envs.reporting.transcripts.turns import turns_of
from tool_envs.statistics.slicing import easiest_first

_COPIED = {"env", "task", "difficulty", "split", "trial", "score", "iteration", "error"}
_FRAME = len('{"place":9999,,')


class Transcript(NamedTuple):
    """One episode, ready for the page."""

    key: EpisodeKey
    kind: tuple[str, ...]
    """A sample holds some of every kind."""
    size: int
    packed: bytes
    """Compressed, because all are held until it is known which of them fit."""
    place: int = 0
    """The number of its stage among those of the page."""

    @property
    def json(self) -> str:
        return f'{{"place":{self.place},{zlib.decompress(self.packed).decode()}'


def transcribe(record: EpisodeRecord) -> Transcript:
    turns = turns_of(record)
    opening = ("system",) if record.turns else ("system", "user")
    start = next((i for i, turn in enumerate(turns) if turn["role"] not in opening), len(turns))
    outcome = "no score" if record.score is None else "success" if record.success else "failure"
    entry = (
        record.model_dump(include=_COPIED)
        | {
            "key": "/".join(map(str, record.key)),
            "seed": str(record.seed),  # JavaScript would round a long one.
            "rank": easiest_first(record.difficulty)[0],
            "outcome": outcome,
            "stop": record.stop_reason,
            "tags": list(record.tags),
            "violations": record.violations,
            "damage": record.damage,
            "problems": problems_of(record),
            "goals": list(record.reached_goals.items()),
            "factors": factors(record),
            "breakdown": [(name, f"{value:.3g}") for name, value in record.breakdown.items()],
            "opening": turns[:start],
            "turns": turns[start:],
        }
        | ({"chat": True, "unreached": record.unreached} if record.turns else {})
    )
    # With "<" escaped, nothing in it can end the script element that holds it.
    text = json.dumps(entry, separators=(",", ":")).replace("<", "\\u003c").removeprefix("{")
    rare = (record.stop_reason, str(bool(record.violations or record.damage)))
    kind = (record.task, record.difficulty, outcome, *rare)
    return Transcript(record.key, kind, _FRAME + len(text), zlib.compress(text.encode(), 1))
