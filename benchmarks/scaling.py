"""Ten times the work takes about ten times as long, and evaluation's memory stays flat."""

import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial

from benchmarks.measure import Row, seconds_per_call
from tool_envs import evaluate, make_dataset, make_demos

ABOUT_TEN = 12


def evaluation(episodes: int) -> None:
    with tempfile.TemporaryDirectory() as out:
        evaluate("reference", "orgos", episodes=episodes, out=out)


def peak_kib(job: Callable[[], object]) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1024


def run() -> list[Row]:
    rows = []
    for name, job, size in (
        ("`make_dataset`, rows", partial(make_dataset, "orgos"), 256),
        ("`make_demos`, rows", partial(make_demos, "orgos"), 200),
        ("`orgos eval`, episodes of each task", evaluation, 20),
    ):
        jobs = {str(n): lambda _, job=job, n=n: job(n) for n in (size, 10 * size)}
        usual, tenfold = seconds_per_call(jobs, calls=1, rounds=3).values()
        value = f"{usual:.3f} s to {tenfold:.3f} s, {tenfold / usual:.1f} times"
        target = f"about 10: at most {ABOUT_TEN}"
        rows.append(Row(f"{name}: {size:,} to {10 * size:,}", value, target, tenfold <= ABOUT_TEN * usual))
    usual, tenfold = (peak_kib(partial(evaluation, episodes)) for episodes in (20, 200))
    value = f"{usual:,.0f} KiB to {tenfold:,.0f} KiB"
    return [
        *rows,
        Row(
            "`orgos eval`, peak allocations, likewise",
            value,
            "flat: under 1 MiB more",
            tenfold < usual + 1024,
        ),
    ]
