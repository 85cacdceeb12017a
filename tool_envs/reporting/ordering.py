"""A sort key for names whose alphabetical order would mislead."""

import re


def natural_order(name: object) -> list[str | int]:
    """Puts step_20 before step_100."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", str(name))]
