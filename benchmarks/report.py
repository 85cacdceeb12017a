"""The time, memory and page size of `orgos report` on 10,000 episodes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tool_envs.evaluation import evaluate
from tool_envs.records import layout

EPISODES = 10_000

# The random policy plays to the step limit, so its episodes are the longest that a simulator gives.
_STAGES = {layout.BASELINE: "random", layout.TRAINED: "reference"}
_COMMAND = "import sys; from tool_envs.cli import main; sys.exit(main())"


def run() -> list[tuple[str, str, str, bool]]:
    """Each measure with its value, its target and whether that is met."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for stage, policy in _STAGES.items():
            out = layout.stage_folder(folder, stage)
            evaluate(policy, "orgos", tasks=["bug_fix"], episodes=EPISODES // len(_STAGES), out=out)

        # A process of its own, so that the time includes the imports and the memory is the report's alone.
        command = [sys.executable, "-c", _COMMAND, "report", scratch]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise RuntimeError("orgos report failed.")
        memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        size = (folder / layout.REPORT).stat().st_size / 1e6

    name = f"Report of {EPISODES:,} episodes"
    return [
        (f"{name}: time", f"{seconds:.1f} s", "under 30 s", seconds < 30),
        (f"{name}: peak memory", f"{memory:.0f} MB", "under 1,000 MB", memory < 1000),
        (f"{name}: page", f"{size:.1f} MB", "under 10 MB", size < 10),
    ]


if __name__ == "__main__":
    for row in run():
        print(*row, sep="\t")
