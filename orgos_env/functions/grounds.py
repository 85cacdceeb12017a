"""Which of the values that `solve` sends an agent must have been shown."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from orgos_env.core import Action
from orgos_env.core.result import to_text
from orgos_env.functions.data import as_data
from orgos_env.functions.plan import Plan
from orgos_env.functions.snapshot import ID, leaves, mentions, snapshot

_WORKED_OUT = re.compile(r"\d{4}-\d\d(-\d\d)?([T ]\d.*)?|\d\d?:\d\d(:\d\d)?|\W?\d[\d,]*\.\d+")
_LONGEST_NAME = 3
_OTHER_WORDS = "Other words."

IsFree = Callable[[Action, str, Any], bool]


def sent(action: Action) -> Iterator[tuple[str, Any]]:
    """Each value in a call, with its name, such as `lines.quantity`."""
    return ((".".join(place), value) for place, value in leaves(action.arguments()))


def sources(plan: Plan, is_free: IsFree) -> dict[str, list[str]]:
    """For each value that the solution sends, the texts that must have been shown."""
    found: dict[str, list[str]] = {}
    for action in plan.actions:
        for name, value in sent(action):
            text = value if isinstance(value, str) else to_text(value)
            found.setdefault(text, []).extend(_parts(plan, action, name, value, is_free))
    return found


def _parts(plan: Plan, action: Action, name: str, value: object, is_free: IsFree) -> list[str]:
    tool, stored = plan.tools[action.operation], value in plan.start.contents
    if stored and ID.search(name):
        return [str(value)]
    if (
        not isinstance(value, str)
        or _WORKED_OUT.fullmatch(value)
        or name.partition(".")[0] in tool.worked_out
    ):
        return []
    if _in_manual(plan, value):
        return []
    if action.kind == "read":  # A search may be in any words, but cannot name a record unseen.
        return [value] if stored else []
    if is_free(action, name, _OTHER_WORDS):
        return []
    # A name or an address may be put together from its parts, but nobody could guess a sentence.
    return [value] if stored or len(value.split()) > _LONGEST_NAME else re.findall(r"[^\W_]+", value)


def _in_manual(plan: Plan, value: str) -> bool:
    return any(mentions(tool.manual, value) for tool in plan.tools.values())


def untold(plan: Plan, solves_alike: Callable[[Any], bool]) -> list[str]:
    """The names of records that `solve` takes from `given`, although the request does not state them."""
    if not isinstance(plan.given, dict):
        return []
    request, found = letters(plan.request), []
    for key, item in plan.given.items():
        names = [
            value for place, value in leaves(as_data(snapshot(item)), (key,)) if is_name(place[-1], value)
        ]
        hidden = [
            str(name) for name in names if name in plan.start.contents and letters(str(name)) not in request
        ]
        hidden = [name for name in hidden if ID.search(str(key)) or not _in_manual(plan, name)]
        if hidden and not solves_alike({other: each for other, each in plan.given.items() if other != key}):
            found += hidden
    return found


def letters(text: str) -> str:
    """So that the words "gift card" state `gift_card`."""
    return "".join(filter(str.isalnum, text.casefold()))


def is_name(key: object, value: object) -> bool:
    if isinstance(value, str):
        return not _WORKED_OUT.fullmatch(value)
    return type(value) is int and bool(ID.search(str(key)))
