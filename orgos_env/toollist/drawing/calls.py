"""A valid call, drawn before a word of its request."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from orgos_env.core import Draw, Refusal
from orgos_env.core.decoding import as_json
from orgos_env.toollist.drawing.values import Undrawable, ValueMaker
from orgos_env.toollist.meaning.conditions import is_demanded, is_sayable
from orgos_env.toollist.meaning.flags import flag_wordings
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.roles import FLAG, OBJECT, SCOPES
from orgos_env.toollist.meaning.slots import NO_DEFAULT, ArgumentSlot
from orgos_env.toollist.meaning.words import stems

_TRIES, _MOST_ITEMS = 12, 12


class Fact(NamedTuple):
    """A value that a request must state."""

    slot: ArgumentSlot
    value: Any


class DrawnCall(NamedTuple):
    job: ToolJob
    arguments: dict[str, Any]

    def facts(self, without: Collection[str] = ()) -> list[Fact]:
        """To give `line` is to say that `subjectType` is `"LINE"`."""
        implied = [
            name
            for slot, (name, _) in tied(self.job).items()
            if slot.name in self.arguments and not slot.members
        ]
        slots = [slot for slot in self.job.slots if slot.name not in (*without, *implied)]
        return [*facts_of(slots, self.arguments)]

    @property
    def free(self) -> Collection[str]:
        """The arguments that the tool's description asks a caller for, and that the request leaves to it."""
        return self.job.invited.difference(_names_in(self.arguments))

    def changed(self, name: str, value: object) -> "DrawnCall":
        return self._replace(arguments=self.arguments | {name: value})


def _names_in(data: object) -> Iterator[str]:
    yield from data if isinstance(data, dict) else ()
    for each in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _names_in(each)


def facts_of(slots: Sequence[ArgumentSlot], values: Mapping[str, Any]) -> Iterator[Fact]:
    """An object's members are facts of their own, but a list is one fact."""
    for slot in slots:
        if slot.name not in values or slot.settled is not NO_DEFAULT:
            continue
        if slot.members and not (slot.listing or slot.samples) and isinstance(values[slot.name], dict):
            yield from facts_of(slot.members, values[slot.name])
        else:
            yield Fact(slot, values[slot.name])


def draw_call(
    job: ToolJob,
    draw: Draw,
    extras: int = 0,
    given: Mapping[str, Any] = {},
    only: Sequence[ArgumentSlot] | None = None,
) -> DrawnCall:
    """With up to `extras` optional arguments, or with `only` these. `given` has values that are settled already.

    Raises:
        Undrawable: No call was valid.
    """
    problem = ""
    for attempt in range(_TRIES):
        slots = (
            _chosen(job, draw, extras if attempt < _TRIES / 2 else attempt % 2, given)
            if only is None
            else only
        )
        maker = _CallMaker(job, draw, slots)
        for value in given.values():
            maker.avoid(value)
        try:
            drawn = {
                slot.name: given[slot.name] if slot.name in given else maker.whole(slot) for slot in slots
            }
        except Undrawable as error:
            problem = f"No valid value could be drawn for {error}."
            continue
        for slot in slots:
            drawn |= job.needs.implied.get(slot.name, {})
        drawn = {**job.fixed, **drawn, **given}
        drawn |= {slot.name: maker.whole(slot) for slot in _called_for(job, drawn) if only is None}
        arguments = {name: drawn[name] for name in job.schema.shape.members if name in drawn}
        if not (problem := _problem(job, drawn)):
            return DrawnCall(job, arguments)
    raise Undrawable(problem)


def redrawn(call: DrawnCall, slot: ArgumentSlot, draw: Draw) -> DrawnCall | None:
    """The call with another value for one argument, if there is one."""
    maker = _CallMaker(call.job, draw, [slot])
    for value in call.arguments.values():
        maker.avoid(value)
    try:
        other = call.changed(slot.name, maker.whole(slot))
    except Undrawable:
        return None
    return None if other == call or _problem(call.job, other.arguments) else other


def _problem(job: ToolJob, arguments: Mapping[str, Any]) -> str:
    """By a description, by the schema, or by the limits that hold for any call."""
    for slot in job.slots:
        if slot.name not in arguments and is_demanded(slot, arguments):
            return f"Its description requires {slot.name} there."
    try:
        return job.schema.problem(as_json(arguments)) or ""
    except Refusal as refusal:
        return str(refusal.result["message"])


def _chosen(job: ToolJob, draw: Draw, extras: int, given: Collection[str]) -> list[ArgumentSlot]:
    needs, decided = job.needs, tied(job)
    chosen = [*needs.always, *(slot for slot in job.slots if slot.name in given)]
    alternatives = [slot for slot in needs.one_of if slot not in decided]
    chosen += [draw.choice(alternatives)] if alternatives else []
    optional = [
        slot
        for slot in draw.shuffled(needs.optional)
        if slot not in decided
        and (slot.role is not FLAG or flag_wordings(job, slot, slot.default is not True))
    ]
    chosen += [
        slot for slot in optional if slot.role.key in SCOPES and len(slot.words) == 1 and draw.chance(0.4)
    ]
    optional = [slot for slot in optional if slot.role.key not in SCOPES]
    only_names = all(slot.role.mention or slot.role.key == "name" for slot in chosen)
    is_empty = (job.phrase.kind == "update" and only_names) or (not job.reads and not chosen)
    optional = [slot for slot in optional if draw.chance(_share(slot))] or optional * is_empty
    optional = [*{slot if slot.role.key != "lines" else None: slot for slot in optional}.values()]
    chosen += sorted(optional, key=lambda slot: is_empty and slot.role.key == "id")[: max(extras, is_empty)]
    for slot in chosen:
        chosen += [other for other in needs.companions[slot.name] if other not in chosen]
    return [slot for slot in job.slots if slot in chosen]


def _share(slot: ArgumentSlot) -> float:
    """How often it is among those that a request might give."""
    if slot.role.key in ("page", "offset"):
        return 0.1
    return 0.3 if slot.role.rare else 0.5 if slot.role is FLAG else 1


def tied(job: ToolJob) -> dict[ArgumentSlot, tuple[str, object]]:
    """The optional parameters that are named as a value of a required one is, such as `line` and `"LINE"`."""
    values = {
        tuple(stems(str(value))): (slot.name, value)
        for slot in job.slots
        if slot.required
        for value in slot.form.get("enum", ())
    }
    named = (
        (slot, tuple(stems(slot.noun if slot.role.key == "id" else slot.name)))
        for slot in job.slots
        if not slot.required
    )
    return {slot: values[words] for slot, words in named if words in values and is_sayable(slot)}


def _called_for(job: ToolJob, drawn: Mapping[str, Any]) -> list[ArgumentSlot]:
    named = [slot for slot, (name, value) in tied(job).items() if drawn.get(name) == value]
    rest = (slot for slot in job.slots if slot not in named and slot.name not in drawn)
    return named + [slot for slot in rest if is_demanded(slot, drawn) and is_sayable(slot)]


class _CallMaker(ValueMaker):
    def __init__(self, job: ToolJob, draw: Draw, slots: Sequence[ArgumentSlot]) -> None:
        super().__init__(job, draw)
        # Two lists may have to match item for item.
        self._longest = 2 if sum(bool(slot.listing) for slot in slots) < 2 else 1

    def whole(self, slot: ArgumentSlot) -> Any:
        if slot.settled is not NO_DEFAULT:
            return slot.settled
        if slot.samples and slot.role is OBJECT:
            sample = self._draw.choice(slot.samples)
            return [sample] if slot.listing and not isinstance(sample, list) else sample
        if not slot.listing:
            return self._single(slot)
        least, most = int(slot.listing.get("minItems", 1)), int(slot.listing.get("maxItems", _MOST_ITEMS))
        count = max(self._draw.integer(1, self._longest + (slot.role.key == "fields")), least)
        items = [self._single(slot) for _ in range(min(count, most, _MOST_ITEMS))]
        return [item for at, item in enumerate(items) if item not in items[:at]]

    def _single(self, slot: ArgumentSlot) -> Any:
        if slot.role is not OBJECT:
            return self.value(slot)
        if not slot.members:
            raise Undrawable(f"{'.'.join(slot.path)}, whose schema does not say what it holds")
        chosen = [member for member in slot.members if member.required]
        others = [each for each in slot.members if not each.required and each.role is not FLAG]
        others = [each for each in others if is_sayable(each) or each.members] or others
        values = [each for each in others if "value" in each.words]
        if others and (values or all(each.settled is not NO_DEFAULT for each in chosen)):
            chosen.append(self._draw.choice(values or others))
        if not chosen:
            raise Undrawable(".".join(slot.path))
        return {member.name: self.whole(member) for member in slot.members if member in chosen}
