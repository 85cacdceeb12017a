"""What an episode asks for: the changes that `solve` makes, or the user's own tests."""

import inspect
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import Any

from orgos_env.core import Action
from orgos_env.functions.changes import Changes, Mark
from orgos_env.functions.snapshot import Place

EVERY_CHANGE = "every change is made"


def places(changes: Changes) -> Counter[Place]:
    """The order of new items is no place of its own."""
    return Counter(change.place for change in changes.elements() if change.place[-1:] != (Mark.SEQUENCE,))


def touched(before: Changes, after: Changes) -> list[Place]:
    return list(places((after - before) + (before - after)))


def is_sweeping(write: Collection[Place], solution: Collection[Place]) -> bool:
    """Whether a write makes one of the solution's changes to more records than the solution does.

    >>> is_sweeping([("orders", 7, "paid"), ("orders", 8, "paid")], [("orders", 7, "paid")])
    True
    """
    made, usual = _patterns(write), _patterns(solution)
    return any(made[pattern] > count for pattern, count in usual.items())


def _patterns(found: Collection[Place]) -> Counter[Place]:
    """Each place with a key left open that may be a record's. The last key of a long place is a field's."""
    patterns: Counter[Place] = Counter()
    for place in found:
        for at in range(len(place) - (len(place) > 2)):
            patterns[*place[:at], ..., *place[at + 1 :]] += 1
    return patterns


def milestones(actions: Sequence[Action], stages: Sequence[Changes]) -> dict[str, Changes]:
    """For part of the score: the lasting changes of each write that has some to itself, if there are several.

    Wrong work moves a counter or a total as well as right work does, so these count only in `EVERY_CHANGE`.
    """
    final, steps = stages[-1], list(pairwise(stages))
    writers = Counter(place for step in steps for place in touched(*step))
    found: dict[str, Changes] = {}
    for action, (before, after) in zip(actions, steps, strict=True):
        made = after - before
        if any(change.place[-1:] == (Mark.NEW,) for change in made - final):
            continue  # It only began a record.
        own = [each for each in made & final if each.place[-1:] == (Mark.NEW,) or writers[each.place] == 1]
        if own:
            name = ", ".join(map(str, action.arguments().values()))
            name = f"{action.operation}: {name}" if name else action.operation
            found[name] = found.get(name, Counter()) | Counter({change: after[change] for change in own})
    return found if sum(before != after for before, after in steps) > 1 else {}


def passes(test: Callable[..., object], state: object, given: Any) -> bool:
    """A test takes the state, and `given` too if it needs a second argument."""
    parameters = list(inspect.signature(test).parameters.values())
    needs_given = len(parameters) > 1 and parameters[1].default is inspect.Parameter.empty
    return bool(test(state, given) if needs_given else test(state))
