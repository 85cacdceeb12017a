"""The reader finds all that could be an answer of the right kind, and passes a text that offers only the right one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from datetime import date, time
from functools import cached_property
from itertools import pairwise

from orgos_env.core.answers import moments, stance
from orgos_env.core.answers.items import Item, Items, essence, items_of, values_of
from orgos_env.core.answers.numbers import Numbers
from orgos_env.core.answers.strangers import offers_stranger
from orgos_env.core.answers.values import Amount, AnyOrder, Mention, YesNo
from orgos_env.core.answers.verdicts import says_none, says_yes_or_no
from orgos_env.core.answers.words import Phrase, Phrases, phrase, tidy

MAX_LENGTH = 20_000
"""A longer text states nothing."""
MOST_ASIDES = 200
_THOUSANDS_GAP = re.compile(r"(?<=\d)[ '](?=\d{3}(?!\d))")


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
    values = values_of(value)
    items = [item for each in values for item in items_of(each)]
    if len(text) > MAX_LENGTH or len(text := tidy(text)) > MAX_LENGTH:
        return False
    harmless = tidy(context if isinstance(context, str) else "\n".join(map(str, context)))
    match values:
        case [bool() | YesNo() as flag]:
            return says_yes_or_no(text, flag if isinstance(flag, YesNo) else YesNo(flag), harmless)
        case [str() as words] if text == tidy(words):
            return True
    if () in items:  # A text of punctuation alone has no words to look for.
        return text.replace(" ", "") == tidy(",".join(map(str, values))).replace(" ", "")
    reader = Reader(items, [phrase(rival) for rival in rivals if isinstance(rival, str)], harmless)
    if not items:
        return says_none(text, harmless) and not reader.unexplained(text)
    ordered = not isinstance(value, AnyOrder | Set)
    # "1 250" may be one number or two, and in a list so may "100,200".
    readings = {text, _THOUSANDS_GAP.sub("", text)}
    if len(items) > 1:
        readings.add(tidy(text.replace(",", ", ")))
    return any(reader.passes(reading, ordered) for reading in readings)


class Reader:
    """A hit is a mention of one of the answer's items. Any other mention must be explained by the context."""

    def __init__(self, items: Sequence[Item], rivals: Sequence[Phrase], context: str) -> None:
        self.items, self._context, self._rivals = Items(items), context, rivals
        self._texts = [item for item in items if isinstance(item, tuple)]
        self._phrases = Phrases([*self._texts, *rivals], alike=self._texts)
        self._kinds = {type(item) for item in items} or {Amount, date, time, tuple}
        units = {item.unit for item in items if isinstance(item, Amount)}
        self._numbers = Numbers(units.pop() if len(units) == 1 else "")

    def passes(self, text: str, ordered: bool) -> bool:
        mentions = self.mentions(text)
        if len(mentions) > 2 * len(self.items.places) + MOST_ASIDES:
            return False
        offered = [mention for mention in mentions if not stance.denied(text, mention)]
        hits = [mention for mention in offered if self.is_hit(mention)]
        if not hits or self._is_taken_back(text, mentions, hits[-1]):
            return False
        if not all(hit.weak for hit in hits):
            others = [mention for mention in offered if not mention.weak and not self.is_hit(mention)]
        elif stance.doubtful(text):
            return False
        else:
            others = [mention for mention in offered if not self.is_hit(mention)]
        return (
            self._is_whole(text, hits, ordered)
            and not self.is_hedged(text, mentions)
            and all(self._is_explained(text, other, hits[0]) for other in others)
            and self._stands_out(text, hits, others)
            and not (self._kinds == {tuple} and offers_stranger(text, hits, self._rivals, self._context))
        )

    def unexplained(self, text: str) -> list[Mention]:
        offered = (each for each in self.mentions(text) if not stance.denied(text, each))
        return [each for each in offered if not (each.weak or self.is_known(each))]

    def is_known(self, mention: Mention) -> bool:
        return essence(mention.meaning) in (0, *self._repeatable)

    def mentions(self, text: str) -> list[Mention]:
        return self._mentions(text, self._numbers)

    def _mentions(self, text: str, numbers: Numbers) -> list[Mention]:
        """All that is of the answer's kind, in order. Of two that overlap, the earlier or the longer stands."""
        found: list[tuple[type, Mention]] = []
        if tuple in self._kinds:
            found += [(tuple, mention) for mention in self._phrases.find(text)]
        if self._kinds != {tuple}:
            found += [(date, mention) for mention in moments.days(text)]
            found += [(time, mention) for mention in moments.times(text)]
            found += [(Amount, mention) for mention in numbers.find(text)]
        mentions, taken = [], 0
        for kind, mention in sorted(found, key=lambda each: (each[1].start, -each[1].end)):
            if mention.start >= taken:
                taken = mention.end
                if kind in self._kinds:
                    mentions.append(mention)
        return mentions

    @cached_property
    def _repeatable(self) -> dict[object, set[tuple[str, str]]]:
        """The values in the context, each with the words beside it."""
        values: dict[object, set[tuple[str, str]]] = {}
        for mention in self._mentions(self._context, Numbers()):
            values.setdefault(essence(mention.meaning), set()).update(
                stance.neighbours(self._context, mention)
            )
        return values

    def is_hit(self, mention: Mention) -> bool:
        return self.items.place_of(mention.meaning) is not None

    def is_echo(self, text: str, mention: Mention) -> bool:
        """Whether a value is said as the context says it, as 12 is in "room 12"."""
        return not stance.neighbours(text, mention).isdisjoint(
            self._repeatable.get(essence(mention.meaning), ())
        )

    def _is_taken_back(self, text: str, mentions: Sequence[Mention], last_hit: Mention) -> bool:
        later = (mention for mention in mentions if mention.start > last_hit.start and not mention.weak)
        return any(self.is_hit(mention) and not self.is_echo(text, mention) for mention in later)

    def _is_whole(self, text: str, hits: Sequence[Mention], ordered: bool) -> bool:
        """Whether the hits are the items. After the list, a sentence may name one again."""
        wanted, given = self.items.places, [self.items.place_of(hit.meaning) for hit in hits]
        if len(set(wanted)) == len(wanted):
            if len(hits) > len(wanted) > 1 and stance.listed(text, *hits[len(wanted) - 1 : len(wanted) + 1]):
                return False
            given = list(dict.fromkeys(given))
        if not ordered or self._kinds == {date, time}:
            return Counter(given) == Counter(wanted)
        return given == wanted

    def is_hedged(self, text: str, mentions: Sequence[Mention]) -> bool:
        for one, other in pairwise(mentions):
            places = {self.items.place_of(each.meaning) for each in (one, other)}
            if len(places) > 1 and stance.alternatives(text, one, other):
                return True
        return self._kinds == {date} and any(
            stance.beside_or(text, each) for each in mentions if self.is_hit(each)
        )

    def _is_explained(self, text: str, other: Mention, first_hit: Mention) -> bool:
        count = len(self.items.places)
        if count > 1 and essence(other.meaning) == count and other.start < first_hit.start:
            return not stance.listed(text, other, first_hit)
        return essence(other.meaning) in self._repeatable and not stance.called_the_answer(text, other)

    def _stands_out(self, text: str, hits: Sequence[Mention], others: Sequence[Mention]) -> bool:
        """Whether the answer is told apart from the context's values, of which it may be one."""
        if not others:
            return not (stance.doubtful(text) and all(self.is_echo(text, hit) for hit in hits))
        loose = [other for other in others if not self.is_echo(text, other)]
        in_lists: set[Mention] = set()
        for one, other in pairwise(sorted([*hits, *loose], key=lambda each: each.start)):
            if not (self.is_hit(one) and self.is_hit(other)) and stance.listed(text, one, other):
                in_lists |= {one, other}
        apart = [hit for hit in hits if hit not in in_lists]
        if len(self.items.places) > 1:
            return self._is_whole(text, apart, ordered=False)
        if not apart or essence(apart[0].meaning) not in self._repeatable:
            return bool(apart)
        rivals = Counter(essence(other.meaning) for other in loose if other not in in_lists)
        said = sum(not self.is_echo(text, hit) for hit in apart)
        return not rivals or said > max(rivals.values())
