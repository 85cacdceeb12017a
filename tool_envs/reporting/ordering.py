"""Sort keys for names whose alphabetical order would mislead."""

import re

from orgos_env.core.simulator import DIFFICULTIES


def natural_order(name: object) -> list[str | int]:
    """Puts step_20 before step_100."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", str(name))]


def easiest_first(difficulty: str) -> tuple[int, str]:
    """A user's own difficulties come last."""
    return ("direct", *DIFFICULTIES, "master", difficulty).index(difficulty), difficulty
