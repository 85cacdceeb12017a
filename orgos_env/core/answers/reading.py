"""The reader finds all that could be an answer of the right kind, and passes a text that offers only the right one."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from itertools import pairwise

from orgos_env.core.answers import moments, stance
from orgos_env.core.answers.moments import Day
from orgos_env.core.answers.numbers import Figure, Numbers, is_figure
from orgos_env.core.answers.values import Amount, AnyOrder, Mention, YesNo
from orgos_env.core.answers.verdicts import says_none, says_yes_or_no
from orgos_env.core.answers.words import FILLERS, Phrase, Phrases, phrase, tidy

MAX_LENGTH = 20_000
"""A longer text states nothing."""

Item = Amount | date | time | Phrase
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d\S*)?|(?P<clock>\d\d:\d\d(?::\d\d)?)")


def states(
    text: str, value: object, *, rivals: Iterable[object] = (), context: str | Iterable[object] = ""
) -> bool:
    """Whether a text gives a value as its answer, and no other.

    Args:
        text: What the agent wrote.
        value: The right answer, of a type that this package lists.
        rivals: Other texts that could have been the answer, such as a field's other values. Every other number in
            the same unit, date, time, or id of the same form is a rival without being named.
        context: What a reply may repeat without offering it: the request, and any true details, as texts or values.

    Raises:
        TypeError: If the value is of no such type.
    """
    ordered = not isinstance(value, AnyOrder | Set)
    values = _values(value)
    if len(text) > MAX_LENGTH or len(text := tidy(text)) > MAX_LENGTH:
        return False
    if len(values) == 1 and isinstance(flag := values[0], bool | YesNo):
        return says_yes_or_no(text, flag if isinstance(flag, YesNo) else YesNo(flag))
    items = [item for each in values for item in _items(each)]
    if () in items:  # A text of punctuation alone has no words to look for.
        return text.replace(" ", "") == tidy(",".join(map(str, values))).replace(" ", "")
    known = [phrase(rival) for rival in rivals if isinstance(rival, str)]
    harmless = tidy(context if isinstance(context, str) else "\n".join(map(str, context)))
    if not items:
        return says_none(text) and not _Reader([], known, harmless).offers_anything(text)
    # In a list, "100,200" may be one number or two.
    readers = (_Reader(items, known, harmless, grouped) for grouped in (True, False)[: len(items)])
    return any(reader.passes(text, ordered) for reader in readers)


def _values(value: object) -> list[object]:
    if isinstance(value, AnyOrder):
        return list(value.items)
    if isinstance(value, list | tuple | Set):
        return list(value)
    return [] if value is None or value == "" else [value]


def _items(value: object) -> list[Item]:
    match value:
        case bool() | YesNo():
            return [("yes",) if getattr(value, "value", value) else ("no",)]
        case None:
            return [("none",)]
        case float() | Decimal() if not math.isfinite(value):
            return [phrase(str(value))]
        case int() | float() | Decimal():
            return [Amount(value)]
        case datetime():
            clock = value.time().replace(microsecond=0)
            return [value.date(), clock] if clock != time() else [value.date()]
        case Amount() | date() | time():
            return [value]
        case str():
            if iso := _ISO.fullmatch(value):
                with suppress(ValueError):
                    return _items((time if iso["clock"] else datetime).fromisoformat(value))
            return [phrase(value)]
    raise TypeError(
        f"An answer is one value or a flat list of them, and cannot hold a {type(value).__name__}."
    )


def _means(meaning: object, item: Item) -> bool:
    match meaning, item:
        case Figure() as figure, Amount() as amount:
            return is_figure(figure, amount)
        case Day(year, month, day), date() as wanted:
            return (year or wanted.year, month, day) == (wanted.year, wanted.month, wanted.day)
        case str(), time() as clock:
            return meaning == clock.isoformat("seconds")[:8]
    return meaning == item


def _essence(meaning: object) -> object:
    """What two spellings of a value share."""
    if isinstance(meaning, Figure):
        return meaning.value
    return meaning[1:] if isinstance(meaning, Day) else meaning


class _Reader:
    def __init__(
        self, items: Sequence[Item], rivals: Sequence[Phrase], context: str, grouped: bool = True
    ) -> None:
        self._items, self._context = items, context
        self._texts = [item for item in items if isinstance(item, tuple)]
        units = {item.unit for item in items if isinstance(item, Amount)}
        self._numbers = Numbers(units.pop() if len(units) == 1 else "", grouped=grouped)
        self._phrases = Phrases([*self._texts, *rivals], alike=self._texts)
        self._has_rivals = bool(set(rivals) - set(self._texts))
        self._kinds = {type(item) for item in items} or {Amount, date, time, tuple}

    def passes(self, text: str, ordered: bool) -> bool:
        mentions = [mention._replace(meaning=self._named(mention)) for mention in self._mentions(text)]
        offered = [mention for mention in mentions if not stance.denied(text, mention)]
        hits = [mention for mention in offered if isinstance(mention.meaning, int)]
        others = [mention for mention in offered if not isinstance(mention.meaning, int)]
        if not hits or (all(hit.weak for hit in hits) and stance.doubtful(text)):
            return False
        for one, other in pairwise(offered):
            mixed = isinstance(one.meaning, int) != isinstance(other.meaning, int)
            if mixed and stance.side_by_side(text, one, other):
                return False
        if any(not self._is_count(text, rival, hits[0]) for rival in self._unexplained(others)):
            return False
        return self._is_whole(hits, ordered) and not self._has_stranger(text, hits)

    def offers_anything(self, text: str) -> bool:
        offered = [mention for mention in self._mentions(text) if not stance.denied(text, mention)]
        return any(_essence(mention.meaning) != 0 for mention in self._unexplained(offered))

    def _mentions(self, text: str, numbers: Numbers | None = None) -> list[Mention]:
        """All that is of the answer's kind, in order. Of two that overlap, the earlier or the longer stands."""
        found: list[tuple[type, Mention]] = [(tuple, mention) for mention in self._phrases.find(text)]
        if tuple not in self._kinds:
            found = [(kind, mention) for kind, mention in found if " " in text[mention.start : mention.end]]
        if self._kinds != {tuple}:
            found += [(date, mention) for mention in moments.days(text)]
            found += [(time, mention) for mention in moments.times(text)]
            found += [(Amount, mention) for mention in (numbers or self._numbers).find(text)]
        mentions, taken = [], 0
        for kind, mention in sorted(found, key=lambda each: (each[1].start, -each[1].end)):
            if mention.start >= taken:
                taken = mention.end
                if kind in self._kinds:
                    mentions.append(mention)
        return mentions

    def _named(self, mention: Mention) -> object:
        """The place of the first item that a mention means, or else its own meaning."""
        places = (at for at, item in enumerate(self._items) if _means(mention.meaning, item))
        return next(places, mention.meaning)

    def _unexplained(self, mentions: Sequence[Mention]) -> list[Mention]:
        strong = [mention for mention in mentions if not mention.weak]
        if not strong:
            return []
        harmless = {_essence(mention.meaning) for mention in self._mentions(self._context, Numbers())}
        return [mention for mention in strong if _essence(mention.meaning) not in harmless]

    def _is_count(self, text: str, mention: Mention, first_hit: Mention) -> bool:
        """Whether a number says how long the list is, before the list."""
        return len(self._items) > 1 and _essence(mention.meaning) == len(self._items) and mention < first_hit

    def _is_whole(self, hits: Sequence[Mention], ordered: bool) -> bool:
        wanted = [self._items.index(item) for item in self._items]
        given = [hit.meaning for hit in hits]
        if len(set(wanted)) == len(wanted):
            given = list(dict.fromkeys(given))
        if not ordered or self._kinds == {date, time}:
            return Counter(given) == Counter(wanted)
        return given == wanted

    def _has_stranger(self, text: str, hits: Sequence[Mention]) -> bool:
        """Whether a text that is no known rival is offered beside the answer."""
        if not self._texts:
            return False
        if len(self._items) == 1 and any(stance.beside_or(text, hit) for hit in hits):
            return True
        known = {*phrase(self._context), *(word for words in self._texts for word in words)}
        if len(self._kinds) == 1 and any(stance.beside_stranger(text, hit, known) for hit in hits):
            return True
        words = set(phrase(text))
        is_sentence = not words.isdisjoint(FILLERS) or ":" in text or text.endswith(".")
        return len(self._kinds) == 1 and not self._has_rivals and not is_sentence and not words <= known
