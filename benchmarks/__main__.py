"""Print the tables of docs/performance.md. Name parts to run only those. Exits 1 if a target is missed."""

import sys

from benchmarks import data, domains, functions, report, scaling, simulator, tokens, tool_lists, training
from benchmarks.measure import table

PARTS = {
    "speed": simulator.speed,
    "memory": simulator.memory,
    "imports": simulator.imports,
    "training": training.run,
    "scaling": scaling.run,
    "domains": domains.run,
    "functions": functions.run,
    "tool_lists": tool_lists.run,
    "data": data.run,
    "report": report.run,
    "tokens": tokens.run,
}

chosen = sys.argv[1:] or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    sys.exit(f"There is no part {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
rows = []
for part in chosen:
    print(f"Measuring: {part}", file=sys.stderr)
    rows += PARTS[part]()
cells = [[row.measure, row.value, row.target + ("" if row.met else " (MISSED)")] for row in rows]
print(table(["Measure", "Result", "Target"], cells))
if "tokens" in chosen:
    print(f"\n{tokens.full_table()}")
sys.exit(not all(row.met for row in rows))
