"""How well the reader agrees with model-labelled replies: `python -m benchmarks.replies`.

Each row of replies.jsonl.xz has the `model` that wrote its `text`, what was `expected` of it, whether it is `right`,
and its `half`. The reader's rules have since been mended on both, so a new measurement needs new replies.
"""

import sys
from collections import defaultdict
from decimal import Decimal
from pathlib import Path
from typing import Any

from benchmarks.measure import table
from orgos_env.core.answers import Amount, AnyOrder, YesNo
from orgos_env.core.chat import Expected, read_reply
from tool_envs.records import read_rows

LABELLED = Path(__file__).with_name("replies.jsonl.xz")
LEAST_AGREEMENT, MOST_WRONG_PASSED = 0.95, 0.03


def value_of(stored: Any) -> Any:
    match stored:
        case {"number": number, "unit": unit}:
            return Amount(Decimal(number), unit)
        case {"value": flag, "yes": yes, "no": no}:
            return YesNo(flag, yes, no)
        case {"items": items}:
            return AnyOrder(value_of(items))
        case list():
            return [*map(value_of, stored)]
    return stored


def verdicts() -> dict[tuple[str, str], list[tuple[bool, bool]]]:
    """Each reply's label, and whether the reader passes it, by half and by model."""
    found = defaultdict(list)
    for row in read_rows(LABELLED):
        expected = Expected(**{name: value_of(stored) for name, stored in row["expected"].items()})
        for model in ("all", row["model"]):
            found[row["half"], model].append((row["right"], read_reply(row["text"], expected).passed))
    return found


def main() -> None:
    rows, met = [], True
    for (half, model), pairs in sorted(verdicts().items()):
        agreement = sum(right == passed for right, passed in pairs) / len(pairs)
        wrong = [passed for right, passed in pairs if not right]
        rows.append([half, model, len(pairs), f"{agreement:.1%}", f"{sum(wrong)} of {len(wrong)}"])
        if model == "all":
            met &= agreement >= LEAST_AGREEMENT and sum(wrong) <= MOST_WRONG_PASSED * len(wrong)
    print(table(["Half", "Written by", "Replies", "Agreement", "Wrong ones passed"], rows))
    sys.exit(not met)


if __name__ == "__main__":
    main()
