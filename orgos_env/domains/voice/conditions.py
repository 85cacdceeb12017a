"""The conditions of a rule, in words."""

from collections.abc import Callable, Sequence
from typing import Any

from orgos_env.core.english import listed
from orgos_env.domains.model.condition import MIRRORED, Condition, Layer, Test
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.english import owning
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.table import Facet, Link
from orgos_env.domains.model.words import Choice, Flag
from orgos_env.domains.voice.speech import Speech

_BOUNDS = {"from": "at least", "above": "more than", "to": "at most", "below": "less than"}
_DAYS = {"from": "no earlier than", "above": "later than", "to": "no later than", "below": "earlier than"}
_RELATIONS = {"is": "", "in": "", "not": "not", "between": "between"}
_NEAR = {-1: "yesterday", 0: "today", 1: "tomorrow"}


def case(speech: Speech, verb: Verb, layer: Layer) -> str:
    """What is true of a call: "the charge's amount is more than $50 and the room is not step-free"."""
    return listed([_statement(speech, verb, each) for each in layer])


def breach(speech: Speech, verb: Verb, layer: Layer, read: Callable[[Facet], Any]) -> str:
    """A ban of one condition, after the record's value that meets it. It is empty for any other."""
    condition, *others = layer
    if others or (condition.given and not condition.via):
        return ""
    field, statement, title = condition.field, case(speech, verb, layer), title_of(verb, condition.facet)
    if condition.test == "is" or isinstance(field, Flag):
        return f"{statement}, and our policy doesn't allow it in that case"
    if isinstance(field, Link) or not statement.startswith(opening := f"{title} {field.be} "):
        return ""
    value = field.speak(read(condition.facet), speech.today)
    return f"{opening}{value}, and our policy doesn't allow it when that is {statement.removeprefix(opening)}"


def holder(verb: Verb, via: Sequence[Field], given: bool) -> str:
    """The record that some links lead to. Where the call changes the first, it says which of the two is meant."""
    if not via:
        return f"the {'new ' * verb.creates}{verb.table.noun}"
    changes = not verb.creates and via[0].name in verb.takes
    first = f"the {('new ' if given else 'current ') * changes}{via[0].says}"
    return f"{owning(first)} {via[1].says}" if via[1:] else first


def title_of(verb: Verb, facet: Facet) -> str:
    field, via, given = facet
    if given and not via:
        return f"the {'new ' * (not verb.creates and not verb.adds_to(field))}{verb.title(field)}"
    title = f"{'current ' * (not via and field.name in verb.takes)}{field.title}"
    if not via and field.title.startswith(f"{verb.table.noun} "):  # "The order date" says whose it is.
        return f"the {title}"
    if via[1:] or " of " in title or (via and field.title.startswith(f"{via[0].says} ")):
        return f"the {title} for {holder(verb, via, given)}"
    return f"{owning(holder(verb, via, given))} {title}"


def flagged(field: Flag, value: bool) -> str:
    """What a record is, by a flag."""
    if field.spec.words or field.spec.with_ == "{}":
        return field.describe(value)
    return f"{'' if value else 'not '}marked as {field.says}"


def _statement(speech: Speech, verb: Verb, condition: Condition) -> str:
    field, test, title = condition.field, condition.test, title_of(verb, condition.facet)
    if isinstance(field, Flag) and not condition.other:
        to_be = "is to be" if condition.given and not condition.via else "is"
        return f"{holder(verb, condition.via, condition.given)} {to_be} {flagged(field, condition.value)}"
    values = [_value(speech, field.item, each) for each in condition.values]
    if test in ("has", "lacks"):
        return f"{values[0]} is {'not ' * (test == 'lacks')}among {title}"
    if isinstance(field, Day) and test in _BOUNDS and not condition.other and abs(condition.value) > 1:
        return f"{title} is {_distance(field, test, condition.value)}"
    words = (
        title_of(verb, condition.other)
        if condition.other
        else listed(values, "and" if field.ranked else "or")
    )
    relation = {**_RELATIONS, **(_DAYS if isinstance(field, Day) else _BOUNDS)}[test]
    return " ".join(filter(None, [title, "is" if isinstance(field, Link) else field.be, relation, words]))


def _distance(field: Day, test: Test, days: int) -> str:
    """A bound on a date, by how far it lies from today. One that reaches past today says so, where that can be."""
    bound, pools = test if days > 0 else MIRRORED[test], (field.pool, *field.pools.values())
    words = f"{_BOUNDS[bound]} {abs(days)} days {'away' if days > 0 else 'ago'}"
    if bound in ("from", "above") or all(end * days >= 0 for pool in pools for end in (pool[0], pool[-1])):
        return words
    return f"{words} (or {'already past' if days > 0 else 'still to come'})"


def _value(speech: Speech, field: Field, value: object) -> str:
    """A rule stands for months, so its dates are counted from the day of the work."""
    if isinstance(field, Day) and isinstance(value, int):
        return _NEAR.get(value) or f"{abs(value)} days {'from now' if value > 0 else 'ago'}"
    words = speech.value(field, value)
    return f'"{words}"' if isinstance(field, Choice) else words
