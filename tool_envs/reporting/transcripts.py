"""Episodes as the page's browser shows them, and the choice of those that fit."""

import json
import re
import zlib
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from orgos_env.core import Draw, EpisodeKey
from tool_envs.records import EpisodeRecord
from tool_envs.reporting.ordering import easiest_first

_LONGEST_TEXT = 20_000

# TRL answers a call of an unknown tool with a Python dict, not with JSON.
_TRAINERS_ERROR = re.compile(r"\{'error': ")

_readable = json.JSONEncoder(ensure_ascii=False).encode

Turn = dict[str, Any]


class Transcript(NamedTuple):
    """One episode, ready for the page."""

    key: EpisodeKey
    kind: tuple[str, ...]
    size: int
    packed: bytes
    """Compressed, because all are held until it is known which of them fit."""

    @property
    def json(self) -> str:
        return zlib.decompress(self.packed).decode()


def transcribe(record: EpisodeRecord, run: str, stage: str) -> Transcript:
    turns = _turns(record.messages)
    start = next((i for i, turn in enumerate(turns) if turn["role"] not in ("system", "user")), len(turns))
    outcome = "no score" if record.score is None else "success" if record.success else "failure"
    entry = (
        record.model_dump(
            include={
                "task",
                "difficulty",
                "split",
                "trial",
                "score",
                "violations",
                "damage",
                "iteration",
                "error",
            }
        )
        | {
            "key": "/".join(map(str, record.key)),
            "seed": str(record.seed),  # JavaScript would round a long one.
            "run": run,
            "stage": stage,
            "outcome": outcome,
            "stop": record.stop_reason,
            "goals": list(record.goals.items()),
            "breakdown": [(name, f"{value:.3g}") for name, value in record.breakdown.items()],
            "opening": turns[:start],
            "turns": turns[start:],
        }
    )
    # With "<" escaped, nothing in it can end the script element that holds it.
    text = json.dumps(entry, separators=(",", ":")).replace("<", "\\u003c")
    kind = (stage, record.task, record.difficulty, outcome)
    return Transcript(record.key, kind, len(text), zlib.compress(text.encode(), 1))


def _text(value: object) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else _readable(value)
    over = len(text) - _LONGEST_TEXT
    return f"{text[:_LONGEST_TEXT]}\n[{over:,} more characters are in the file]" if over > 0 else text


def _turns(messages: Iterable[Mapping[str, Any]]) -> list[Turn]:
    """The messages, with each result joined to its call."""
    turns: list[Turn] = []
    waiting: deque[Turn] = deque()
    for message in messages:
        role, content = _text(message.get("role")), message.get("content")
        if role == "tool":
            if not waiting:
                turns.append(_call({"name": message.get("name")}))
            (waiting.popleft() if waiting else turns[-1]).update(_result(content))
            continue
        if reasoning := _text(message.get("reasoning_content")).strip():
            turns.append({"role": "reasoning", "text": reasoning})
        if text := _text(content).strip():
            turns.append({"role": role, "text": text})
        calls = message.get("tool_calls") or []
        waiting = deque(map(_call, calls if isinstance(calls, list) else [calls]))
        turns += waiting
    return turns


def _call(call: object) -> Turn:
    function = call.get("function", call) if isinstance(call, Mapping) else call
    if not isinstance(function, Mapping):
        function = {"arguments": function}
    return {"role": "call", "name": _text(function.get("name")), "text": _text(function.get("arguments"))}


def _result(content: object) -> Turn:
    marks: Turn = {"result": _text(content)}
    try:
        result = json.loads(content) if isinstance(content, str) else content
    except (ValueError, RecursionError):
        return (
            marks | {"error": "refused by the trainer"} if _TRAINERS_ERROR.match(marks["result"]) else marks
        )
    if isinstance(result, Mapping):
        if "error" in result:
            marks["error"] = _text(result["error"])
        if result.get("violation") or result.get("violations"):
            marks["violation"] = True
    return marks


def choose(transcripts: Iterable[Transcript], budget: int) -> list[Transcript]:
    """As many as fit in `budget` bytes, in order of split, task, difficulty and seed.

    An episode comes with all its stages, in order, so that they can be compared. Each combination of task, difficulty
    and outcomes takes its turn, so that a rare failure is not lost among many successes.
    """
    episodes: defaultdict[EpisodeKey, list[Transcript]] = defaultdict(list)
    for transcript in transcripts:
        episodes[transcript.key].append(transcript)
    kinds: defaultdict[frozenset[tuple[str, ...]], list[EpisodeKey]] = defaultdict(list)
    for key in sorted(episodes, key=lambda key: Draw(*key).uniform()):
        kinds[frozenset(transcript.kind for transcript in episodes[key])].append(key)
    chosen = []
    for key in filter(None, chain.from_iterable(zip_longest(*kinds.values()))):
        if (size := sum(transcript.size + 1 for transcript in episodes[key])) <= budget:
            chosen.append(key)
            budget -= size
    chosen.sort(key=lambda key: (key.split, key.env, key.task, easiest_first(key.difficulty), key.seed))
    return [transcript for key in chosen for transcript in episodes[key]]
