"""Probes that send the solution with a wrong value in it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.checks import Check, Findings, NoSubject, expect, fails
from orgos_env.audit.data import leaves, stated
from orgos_env.audit.derived.lookalikes import Lookalikes
from orgos_env.audit.derived.slots import SentValue, needed_slots, with_records

_VALUES = 2  # For each argument of each operation, so that a number is tried on both sides.
_FURTHER = 8  # Further changes in an episode.
_TRIES = 6  # Values for one place, of which the simulator may refuse some.
_TARGETS = 2
_ADVICE = " If that is right too, name the argument in `Traps.free`, or in `free` of `from_functions`."


def change_each(case: AuditedEpisode) -> Findings:
    lookalikes, first, further = Lookalikes(case), {}, []
    for slot in case.draw.stream("arguments").shuffled(needed_slots(case)):
        changes = _changed(case, slot, lookalikes)
        if (kind := (slot.action.operation, slot.name)) in first:
            further.append(changes)
        elif checks := list(islice(changes, _VALUES)):
            first[kind] = changes
            yield from checks
    if not first:
        yield NoSubject("No write that success depends on has an argument with one right value.")
    yield from islice(_in_turns([*further, *first.values()]), _FURTHER)


def swap_record(case: AuditedEpisode) -> Findings:
    """Do all the work on the record most like the target, its reads included."""
    slots = [slot for slot in needed_slots(case) if slot.names_a_record]
    lookalikes, targets, free = Lookalikes(case), [slot.value for slot in slots], 0
    for slot in case.draw.stream("near misses").shuffled(slots)[:_TARGETS]:
        others = lookalikes.records(slot, besides=targets)
        uses = [each for each in slots if each.value == slot.value]
        wrong = (other for other in others if not all(each.is_free(case, other) for each in uses))
        if (other := next(wrong, None)) is None:
            free += bool(others)
        elif case.varied(slot.action, slot.holding(other)):
            calls = [with_records(case, action, {slot.value: other}) for action in case.calls]
            with case.venturing():
                episode = case.play(case.start.fork(), calls)
                yield expect(episode, fails, f"Doing the work on {other} in place of {slot.value}", _ADVICE)
    if free == len(slots[:_TARGETS]):
        yield NoSubject("No write that success depends on must name one record.")


def _changed(case: AuditedEpisode, slot: SentValue, lookalikes: Lookalikes) -> Iterator[Check]:
    """A refused value shows little, so one stands for all, and only if no value goes through."""
    refused, accepted = None, False
    for words, arguments in islice(_variants(case, slot, lookalikes), _TRIES):
        with case.venturing():
            episode, action = case.prefixes[slot.at].fork(), case.varied(slot.action, arguments)
            if not action or "error" in case.insist(episode, action):
                refused = episode
                continue
            accepted = True
            case.play(episode, case.calls[slot.at + 1 :])
            yield expect(episode, fails, f"{words} as {slot.name} in {slot.action.operation}", _ADVICE)
    if refused and not accepted:
        yield Check(refused)


def _variants(
    case: AuditedEpisode, slot: SentValue, lookalikes: Lookalikes
) -> Iterator[tuple[str, dict[str, Any]]]:
    arguments = stated(slot.action)
    items = arguments[slot.path[0]]
    listed = [value for _, value in leaves(items)] if isinstance(items, list | tuple) else []
    if len(slot.path) == 2 and listed.count(slot.value) == 1 and not slot.is_free(case, None):
        rest = [item for item in items if item != slot.value]
        yield f"Leaving out {slot.value!r}", arguments | {slot.path[0]: rest}
    for value in lookalikes.values(slot):
        if not slot.is_free(case, value):
            yield f"Sending {value!r} for {slot.value!r}", slot.holding(value)


def _in_turns(sources: list[Iterator[Check]]) -> Iterator[Check]:
    while sources:
        source = sources.pop(0)
        if check := next(source, None):
            yield check
            sources.append(source)
