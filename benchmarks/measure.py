"""What the benchmarks share."""

import gc
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    value: str
    target: str = ""
    met: bool = True


def seconds_per_call(
    jobs: Mapping[str, Callable[[int], object]], calls: int, rounds: int = 15
) -> dict[str, float]:
    """Each job's CPU time in its best round. The jobs take turns, so that a busy machine slows them alike."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            gc.collect(0)
            start = time.thread_time()
            for call in range(calls):
                job(call)
            best[name] = min(best[name], (time.thread_time() - start) / calls)
    return best


def table(header: list[str], rows: Sequence[Sequence[object]]) -> str:
    lines: list[Sequence[object]] = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
