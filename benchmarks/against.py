"""Time this checkout beside another commit: `python -m benchmarks.against COMMIT`.

Each runs in a process of its own, and they take turns, so that a busy machine slows them alike.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.measure import table

ROOT = Path(__file__).parents[1]
ROUNDS = 30
JOBS = {"episode": "Reset, ten lists and the score", "fork": "`fork()`"}

# It uses only what every release has, since it runs in the other commit too.
_WORKER = """
import sys
from benchmarks.measure import seconds_per_call
from benchmarks.simulator import OrgOSTools, short_episode

tools, played = OrgOSTools(), [short_episode(OrgOSTools(), seed) for seed in range(104)]
jobs = {"episode": lambda seed: short_episode(tools, seed), "fork": lambda seed: played[seed].env.fork()}
for _ in sys.stdin:
    print(*seconds_per_call(jobs, len(played), rounds=1).values(), flush=True)
"""


def _start(tree: Path) -> subprocess.Popen[str]:
    env = os.environ | {"PYTHONPATH": str(tree)}
    command = [sys.executable, "-c", _WORKER]
    return subprocess.Popen(
        command, cwd=tree, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def _round(worker: subprocess.Popen[str]) -> list[float]:
    assert worker.stdout
    print(file=worker.stdin, flush=True)
    return [float(seconds) for seconds in worker.stdout.readline().split()]


def main(commit: str) -> None:
    with ExitStack() as stack:
        other = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", other], input=archive, check=True)
        workers = [stack.enter_context(_start(tree)) for tree in (other, ROOT)]
        rounds = [[_round(worker) for worker in workers] for _ in range(ROUNDS)]
    rows = []
    for at, name in enumerate(JOBS.values()):
        theirs, ours = (min(each[side][at] for each in rounds) for side in (0, 1))
        typical = median(new[at] / old[at] for old, new in rounds)
        rows.append(
            [name, f"{theirs * 1e6:.1f} µs", f"{ours * 1e6:.1f} µs", f"{ours / theirs:.2f}", f"{typical:.2f}"]
        )
    print(table(["CPU time", commit, "This checkout", "Ratio of best rounds", "Median ratio"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
