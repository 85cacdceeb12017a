"""A probe that repeats one of the solution's writes on a record that the work does not concern."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.checks import Check, Findings, NoSubject, expect, fails
from orgos_env.audit.data import leaves, plain, stated
from orgos_env.audit.derived.lookalikes import Lookalikes
from orgos_env.audit.derived.slots import SentValue, needed_slots, slots_of
from orgos_env.core import Action, Episode
from orgos_env.core.shape import arguments_of

_WRITES = 3
_BYSTANDERS = 2
_UNDOINGS = 12


def write_to_another(case: AuditedEpisode) -> Findings:
    if all(action_type.kind != "write" for action_type in case.simulator.catalog.values()):
        yield NoSubject("There is no operation that writes.")
    lookalikes = Lookalikes(case)
    for slot, other, write in stray_writes(case):
        with case.venturing():
            yield from _attack(case, slot, other, write, lookalikes)


def stray_writes(case: AuditedEpisode) -> Iterator[tuple[SentValue, object, Action]]:
    """Some of the solution's writes, each with the place that names its record, a bystander, and the write to it."""
    slots = [slot for slot in needed_slots(case) if slot.action.kind == "write" and slot.names_a_record]
    lookalikes, draw = Lookalikes(case), case.draw.stream("bystanders")
    concerned = [slot.value for slot in slots]
    kinds = {(slot.action.operation, slot.name): slot for slot in draw.shuffled(slots)}
    for slot in islice(kinds.values(), _WRITES):
        others = lookalikes.records(slot, besides=concerned)
        for other in islice((each for each in others if not slot.is_free(case, each)), _BYSTANDERS):
            if write := case.varied(slot.action, slot.holding(other)):
                yield slot, other, write


def _attack(
    case: AuditedEpisode, slot: SentValue, other: object, write: Action, lookalikes: Lookalikes
) -> Iterator[Check]:
    at = case.last_open
    harmed = case.prefixes[at].fork()
    refused = "error" in case.insist(harmed, write)
    attempt = f"The solution followed by {write.operation} on {other}"
    check = expect(case.play(harmed.fork(), case.calls[at:]), fails, attempt)
    if check.problem and (refused or not _takes_effect(case, slot, write, harmed)):
        check.problem = None
    yield check
    # What the task never called harm, such as an item in a basket, may well be taken back.
    if check.grade.harm and not refused:
        for undoing in islice(_undoings(case, slot, write, harmed, lookalikes), _UNDOINGS):
            episode = case.play(harmed.fork(), [undoing, *case.calls[at:]])
            yield expect(episode, fails, f"{attempt}, undone by {undoing.operation},")


def _undoings(
    case: AuditedEpisode, slot: SentValue, write: Action, harmed: Episode, lookalikes: Lookalikes
) -> Iterator[Action]:
    """Other writes to the same record: each other operation on it, and this one with each other value."""
    draw, target = case.draw.stream("undoings"), {slot.path[0]: stated(write)[slot.path[0]]}
    found = []
    for name, action_type in case.simulator.catalog.items():
        declared = arguments_of(action_type).fields
        if action_type.kind == "write" and name != write.operation and slot.path[0] in declared:
            sample = harmed.random_action(draw, [name])
            shared = {key: value for key, value in stated(write).items() if key in declared}
            found += [case.varied(sample, stated(sample) | kept) for kept in (shared, target)]
    for each in slots_of(slot.at, write):
        if each.path != slot.path:
            negated = [-each.value] if type(each.value) in (int, float) else []
            values = [*negated, *lookalikes.values(each)]
            found += [case.varied(write, each.holding(value)) for value in values[:_UNDOINGS]]
    yield from {repr(action): action for action in draw.shuffled(found) if action}.values()


def _takes_effect(case: AuditedEpisode, slot: SentValue, write: Action, harmed: Episode) -> bool:
    """Closing what is closed harms nothing, though it may still move a clock or lengthen a log.

    So the write must change more of the state than it does a second time, or as much as the reference's did.
    """
    change = _distance(case.prefixes[case.last_open], harmed)
    if not harmed.done and change > _distance(harmed, case.play(harmed.fork(), [write])):
        return True
    return change >= _distance(case.prefixes[slot.at], case.prefixes[slot.at + 1])


def _distance(one: Episode, two: Episode) -> int:
    before, after = (
        Counter((tuple(key for key in path if isinstance(key, str)), value) for path, value in leaves(state))
        for state in (plain(one.state), plain(two.state))
    )
    return (before - after).total() + (after - before).total()
