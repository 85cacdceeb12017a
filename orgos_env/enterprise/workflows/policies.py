"""The drawn rules that several variants share."""

from collections.abc import Mapping
from itertools import permutations
from typing import Any

from orgos_env.enterprise.authoring import Rule
from orgos_env.enterprise.records import TERRITORIES
from orgos_env.enterprise.rules import TICKET_CAP
from orgos_env.enterprise.words import COMPONENTS

EXACT = "Names and titles in a request are exact. A longer one belongs to another record."


def listed(pattern: str, keys: tuple[str, ...], start: int = 0) -> str:
    """A rule's text for a mapping: the pattern for each key, with a place for its value."""
    return "; ".join(pattern.format(key=key, value=f"{{0[{at}]}}") for at, key in enumerate(keys, start))


def redrawn(rule: Rule, numbers: range) -> Rule:
    """One of the usual rules, with its number drawn from many."""
    return Rule.drawn(rule.text, numbers, rule.affects, rule.broken_by)


CAP = redrawn(TICKET_CAP, range(8, 14))
ROUTING = Rule.drawn(
    "The right engineer is the active one with the specialty given here for the component: "
    f"{listed('for {key}, {value}', COMPONENTS)}.",
    permutations(COMPONENTS),
)
COVER = Rule.drawn(
    "An account's right owner is the active {0[0]}-level employee in sales from the territory given here for "
    "the account's territory: "
    f"{listed('for {key}, {value}', TERRITORIES, 1)}.",
    [(level, *order) for level in ("mid", "senior") for order in permutations(TERRITORIES)],
)


def specialty(limits: Mapping[Rule, Any], component: str) -> str:
    return str(limits[ROUTING][COMPONENTS.index(component)])


def owner(limits: Mapping[Rule, Any], territory: str) -> dict[str, str]:
    level, *covering = limits[COVER]
    return {"territory": covering[TERRITORIES.index(territory)], "level": level}
