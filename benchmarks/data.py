"""How fast `orgos data demos` writes, and whether its memory stays flat.

The second takes about 10 minutes, so it is no part of `make bench`: python -m benchmarks.data
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.measure import Row, table
from tool_envs.data import demo_rows, write_rows

FORMATS = ("jsonl", "parquet")
OPTIONS: dict[str, Any] = {"difficulty": "direct", "tools": 3, "no_tool_share": 0.15}
ROWS = 3000


def run() -> list[Row]:
    """Past the first rows, in which each domain is loaded."""
    source, rows = demo_rows("suite", **OPTIONS), []
    with TemporaryDirectory() as folder:
        write_rows(source, Path(folder, "first.parquet"), count=ROWS)
        for kind in FORMATS:
            start = time.thread_time()
            write_rows(source, Path(folder, f"demos.{kind}"), count=ROWS)
            rate = ROWS / (time.thread_time() - start)
            measure = f"`orgos data demos` on the suite at `direct`, as `.{kind}`"
            rows.append(Row(measure, f"{rate:,.0f} rows a second", "at least 200", rate >= 200))
    return rows


def peak_mb(kind: str, count: int) -> float:
    """The peak of resident memory of the command, in a process of its own."""
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]
    with TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-c",
            "import sys, tool_envs.cli as cli; sys.exit(cli.main())",
            "data",
            "demos",
        ]
        arguments = ["--env=suite", f"--count={count}", f"--out={folder}/demos.{kind}", *flags]
        _, status, usage = os.wait4(subprocess.Popen([*command, *arguments], stdout=sys.stderr).pid, 0)
    if status:
        sys.exit(f"Writing {count} rows as {kind} failed.")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


if __name__ == "__main__":
    peaks = {kind: (peak_mb(kind, 10_000), peak_mb(kind, 100_000)) for kind in sys.argv[1:] or FORMATS}
    cells = [
        [kind, f"{few:.0f} MB", f"{many:.0f} MB", f"{many / few - 1:+.0%}"]
        for kind, (few, many) in peaks.items()
    ]
    print(table(["Format", "10,000 rows", "100,000 rows", "Growth"], cells))
    sys.exit(any(many > 1.2 * few for few, many in peaks.values()))
