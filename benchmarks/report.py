"""The time, memory and page size of `orgos report` on 10,000 episodes."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import Row
from tool_envs.evaluation import evaluate
from tool_envs.records import layout

EPISODES = 10_000

# The random policy plays to the step limit, so its episodes are the longest that a simulator gives.
_STAGES = {layout.BASELINE: "random", layout.TRAINED: "reference"}
_COMMAND = "import sys; from tool_envs.cli import main; sys.exit(main())"
# A process's peak starts at its parent's size, so a small one stands in between.
_WATCH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for stage, policy in _STAGES.items():
            out = layout.stage_folder(folder, stage)
            evaluate(policy, "orgos", tasks=["bug_fix"], episodes=EPISODES // len(_STAGES), out=out)

        # A process of its own, so that the time includes the imports and the memory is the report's alone.
        command = [sys.executable, "-c", _WATCH, sys.executable, "-c", _COMMAND, "report", scratch]
        start = time.perf_counter()
        memory = int(subprocess.check_output(command)) * (1 if sys.platform == "darwin" else 1024) / 1e6
        seconds = time.perf_counter() - start
        size = (folder / layout.REPORT).stat().st_size / 1e6

    name = f"Report of {EPISODES:,} episodes"
    return [
        Row(f"{name}: time", f"{seconds:.1f} s", "under 30 s", seconds < 30),
        Row(f"{name}: peak memory", f"{memory:.0f} MB", "under 1,000 MB", memory < 1000),
        Row(f"{name}: page", f"{size:.1f} MB", "under 10 MB", size < 10),
    ]
