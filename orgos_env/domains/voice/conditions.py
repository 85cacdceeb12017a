"""Conditions in words."""

import re
from collections.abc import Sequence

from orgos_env.domains.grammar.condition import Condition
from orgos_env.domains.model.domain import Table
from orgos_env.domains.model.english import article, is_plural, listed, one, owning
from orgos_env.domains.model.quantities import Count, Day
from orgos_env.domains.model.words import Choice, Flag
from orgos_env.domains.voice.speech import Speech

_STATES = ("status", "state", "stage")
_ADJECTIVE = "{}"
_PARTICIPLE = re.compile(
    r"[a-z]+(ed|ive)|(un)?(open|paid|sent|sold|lost|held|clean|dirty|new|pending|overdue|available)"
)
_PREDICATIVE = re.compile(r"(from|on|in|at|for|under|[a-z]+ed (to|by|in|on|at|as|for|under)) ")
_IRREGULAR_PARTICIPLES = ("due", "made", "held", "taken", "sent", "run", "led", "kept")
# Each bound with its own value, and without.
_BOUNDS = {"from": ("at least", "more than"), "to": ("at most", "less than")}
_DAYS = {"from": ("on or after", "after"), "to": ("on or before", "before")}


def _value(speech: Speech, condition: Condition, strict: bool = False, quote: bool = False) -> str:
    field = condition.field
    if condition.test in ("from", "to"):
        bound = (_DAYS if isinstance(field, Day) else _BOUNDS)[condition.test][strict]
        bound = bound.replace("less", "fewer") if isinstance(field, Count) and field.counts else bound
        return f"{bound} {speech.value(field, condition.value)}"
    item = field.item
    words = [speech.value(item, each) for each in condition.values]
    return listed([f'"{each}"' if quote and isinstance(item, Choice) else each for each in words], "or")


def _is_adjective(condition: Condition) -> bool:
    """Whether its value can stand before the noun, as a status of one word usually can."""
    field = condition.field
    if isinstance(field, Flag):
        return field.spec.with_ == _ADJECTIVE and bool(condition.value or field.spec.words)
    if field.spec.with_ or not isinstance(field, Choice) or field.says not in _STATES:
        return field.spec.with_ == _ADJECTIVE and condition.test in ("is", "in")
    return all(map(_PARTICIPLE.fullmatch, condition.values))


def is_participle(word: str) -> bool:
    """A phrase that starts with one needs an "and" after another such phrase."""
    return word.endswith(("ing", "ed")) or word in _IRREGULAR_PARTICIPLES


def predicate(speech: Speech, condition: Condition, strict: bool = False) -> str:
    """What is true of a record: "is marked as open", "has more than 5 nights"."""
    field = condition.field
    if isinstance(field, Flag):
        if field.spec.with_ == _ADJECTIVE:
            return f"is {field.describe(condition.value)}"
        return f"is {'' if condition.value else 'not '}marked as {field.says}"
    if isinstance(field, Choice) and field.says in _STATES:
        return f"is {'marked as ' * (not _is_adjective(condition))}{_value(speech, condition, strict)}"
    if isinstance(field, Choice) and _is_adjective(condition):
        return f"is {one(_value(speech, condition, strict))} one"
    if _PREDICATIVE.match(field.spec.with_ or "") and not field.ranked:
        return f"is {_filled(speech, condition, strict)}"
    return _named(speech, condition, strict)


def _filled(speech: Speech, condition: Condition, strict: bool) -> str:
    """The field's own phrase, with the value in it."""
    words = (
        str(condition.field.spec.with_).replace("{}", _value(speech, condition, strict)).replace('""', '"')
    )
    return re.sub(r"\ban? (?=(\w+))", lambda found: f"{article(found[1])} ", words, count=1)


def _named(speech: Speech, condition: Condition, strict: bool) -> str:
    field, value = condition.field, _value(speech, condition, strict, quote=True)
    if condition.test == "has":
        return f"has {value} among the {field.says}"
    if isinstance(field, Count) and field.counts:
        noun = field.says.removesuffix("s") if condition.value == 1 else field.says
        return f"has {value}" if field.spec.unit else f"has {value} {noun}"
    if not field.ranked:
        return f"has the {field.says} {value}"
    name = field.says if is_plural(field.says) else one(field.says)
    return f"has {name} {value}" if isinstance(field, Day) else f"has {name} of {value}"


def statement(speech: Speech, condition: Condition, subject: str) -> str:
    owner = f"{owning(subject)} {condition.via.says}" if condition.via else subject
    return f"{owner} {predicate(speech, condition)}"


def _modifier(speech: Speech, condition: Condition, strict: bool) -> str:
    field, own = condition.field, condition.field.spec.with_
    if condition.via:
        return f"whose {condition.via.says} {predicate(speech, condition)}"
    if isinstance(field, Flag):
        if own == _ADJECTIVE:
            return f"that {predicate(speech, condition)}"
        own = own if condition.value and own and "{}" not in own else None
        if own or field.spec.words:
            return own or field.describe(condition.value)
    elif own and isinstance(field, Day):
        if "on {}" in own:
            return own.replace("on {}", _value(speech, condition, strict))
    elif own and own != _ADJECTIVE:
        return _filled(speech, condition, strict)
    return re.sub(r"^has", "with", predicate(speech, condition, strict).removeprefix("is "))


def described(
    speech: Speech, table: Table, conditions: Sequence[Condition], many: bool = False, exact: bool = True
) -> str:
    """A noun with its conditions: "open charges for parking with an amount of more than $50".

    A threshold is worded to include its own value, unless no record of the `exact` table has that value.
    """
    adjectives, modifiers = [], []
    for condition in sorted(
        conditions, key=lambda each: (each.field.says not in _STATES, not isinstance(each.field, Flag))
    ):
        field, value = condition.field, condition.value
        if condition.via or not _is_adjective(condition):
            ranged = exact and condition.test in ("from", "to") and not condition.via
            strict = ranged and all(row[field.at] != value for row in speech.scene.world.all(table.kind))
            modifiers.append(_modifier(speech, condition, strict))
        else:
            adjectives.append(field.describe(value) if isinstance(field, Flag) else _value(speech, condition))
    modifiers.sort(key=lambda words: (words.startswith(("whose", "that ")), words.startswith("with ")))
    if any(each.startswith("that ") for each in modifiers):
        modifiers = [re.sub(r"^with (?=an? |the |more |fewer |at )", "that has ", each) for each in modifiers]
    words, last = " ".join([*adjectives, table.plural if many else table.noun]), ""
    for modifier in modifiers:
        if many:
            modifier = re.sub(r"^that has", "that have", re.sub(r"^that is", "that are", modifier))
        first = modifier.partition(" ")[0]
        if last == first and first in ("marked", "that"):
            modifier = modifier.removeprefix(f"{first} ")
        joined = last == first or (
            last and (first in ("not", "whose") or (is_participle(first) and is_participle(last)))
        )
        words += f" and {modifier.removeprefix('with ' * (last == first))}" if joined else f" {modifier}"
        last = first
    return words
