"""An answer among other talk. It stands unless the text puts another value in its place.

Of a value, only the words around it say what it is. So a rival takes the answer's place if they say nothing else of it,
or if it comes first and they fit the question better.
"""

import re
from collections.abc import Sequence, Set
from fractions import Fraction
from itertools import pairwise

from orgos_env.core.answers import stance
from orgos_env.core.answers.items import essence, items_of, values_of
from orgos_env.core.answers.reading import MOST_ASIDES, Reader, states
from orgos_env.core.answers.strangers import is_bare
from orgos_env.core.answers.values import Amount, AnyOrder, Mention
from orgos_env.core.answers.words import phrase, tidy, topics

_SENTENCE_END = re.compile(r"[.!?](?=\s)|\n")
_CLAUSE_END = re.compile(
    rf"{_SENTENCE_END.pattern}|;|, (?!at )| - |—| (?=(?:and|but|so|while|whereas|vs|versus|against)\b)"
)
_LIST_END = re.compile(r"\. |\n\n|;|,? (?:but|while|though|whereas) ")
_OTHER_CASE = re.compile(r"(?:(?<=, )|(?<=\())or(?= [^\d\n]{0,20}\d[\d.,]*(?P<case>[^\d.,;)\n]*))")
_ASIDE = re.compile(r" \((?!or )[^()]*\)")
_CONCLUSION = re.compile(
    r"\b(?:so|total\w*|sum|in all|altogether|overall|together|combined|net|(?:comes?|adds? up) to|mak(?:es|ing)"
    r"|leav(?:es|ing)|giv(?:es|ing)|now|currently)\b|=",
    re.IGNORECASE,
)
_EXTREMES = [
    re.compile(
        rf"(?<!this )(?<!that )(?<!next )(?<!second.)\b(?:{stems})e(?:st|r)\b(?! than\b)", re.IGNORECASE
    )
    for stems in ("high|larg|great|bigg|long|dear", "low|small|cheap|short")
]
_RANKS = re.compile(r"(?i)\b(?:\w+est|\w+er than|higher|lower|most|least|more|less|top|ahead|leads?|wins?)\b")
_IS = re.compile(r"(?:\b(?:is|are)|'s) \Z")
_ROUGHLY = re.compile(r"(?i)(?:\b(?:about|roughly|around|approximately|nearly|almost) |~)\Z")
_NOUN_AFTER = re.compile(r"[ -]([^\W\d]+)(?: [^\W\d]+)?")
_COUNTED = re.compile(r"(?i)\b(?:how many|number of)((?: \S+){1,3})")
_HEDGES = topics(
    "correction mean maybe perhaps probably possibly roughly around approximately likely estimate might"
)
_MOST_RIVALS, _MOST_RIVAL_WORDS = 12, 2
_REACH = 500  # Of a sentence, in characters on either side of a value.


class Prose:
    """A tidy text, and what it says of each value in it.

    Attributes:
        hits: The mentions of the answer, or of its items.
        others: Those of any other value that could be the answer.
        rivals: The others that the context does not hold.
    """

    def __init__(
        self, text: str, value: object, question: str, rivals: Sequence[str] = (), context: Sequence[str] = ()
    ) -> None:
        self._text, self._value, self._question, self._asked = text, value, question, topics(tidy(question))
        self._words, self._context = rivals, context
        self._items = [item for each in values_of(value) for item in items_of(each)]
        self._reader = Reader(self._items, [*map(phrase, rivals)], tidy("\n".join(context)))
        self._mentions = self._reader.mentions(text)
        offered = [each for each in self._mentions[:MOST_ASIDES] if not stance.denied(text, each)]
        self.hits = [each for each in offered if self._reader.is_hit(each)]
        self._rest = [each for each in offered if not self._reader.is_hit(each)]
        self.others = [each for each in self._rest if self._competes(each)]
        self.rivals = [each for each in self.others if not self._reader.is_known(each)]

    @property
    def novelties(self) -> list[Mention]:
        """The values that the context does not hold. Unlike rivals to a plain number, they may have any unit."""
        return [each for each in self._rest if not (each.weak or self._reader.is_known(each))]

    @property
    def _extreme(self) -> re.Pattern[str] | None:
        """The words for the highest or the lowest, if one of the two is wanted and the text has a choice."""
        wanted = [each for each in _EXTREMES if each.search(self._question)]
        return wanted[0] if len(wanted) == len(self._items) == 1 and self.hits and self.rivals else None

    def gives(self) -> bool:
        """
        >>> def gives(text): return Prose(text, 3, "How many stays are confirmed?").gives()
        >>> gives("Of 9 stays, 3 are confirmed."), gives("5 stays are confirmed, and 3 are not.")
        (True, False)
        """
        if self._extreme and self._ranks_wrongly(self._extreme):
            return False
        if self._states(self._text):
            return True
        if not self.hits or self._is_undecided():
            return False
        if len(self._items) == 1:
            return self._stands()
        if all(isinstance(item, Amount) for item in self._items):
            return self._gives_each()
        return self._gives_list()

    def written(self, mention: Mention) -> str:
        return self._text[mention.start : mention.end]

    def sentence(self, mention: Mention) -> str:
        return " ".join(self._around(mention, _SENTENCE_END))

    def is_put_forward(self, mention: Mention) -> bool:
        """Whether its clause speaks more of the question than of anything else."""
        words = topics(self.clause(mention)) - _HEDGES
        return len(words & self._asked) >= len(words - self._asked)

    def _states(self, text: str) -> bool:
        return states(text, self._value, rivals=self._words, context=self._context)

    def _competes(self, mention: Mention) -> bool:
        """A price or a share is no rival to a plain number."""
        plain = all(isinstance(item, Amount) and not item.unit for item in self._items)
        has_unit = re.search(r"\$|\d ?[^\d.,]", self.written(mention))
        return not (mention.weak or (plain and has_unit) or self._is_rounded(mention))

    def _is_rounded(self, mention: Mention) -> bool:
        """Whether it is the answer in round figures, and is said to be."""
        exact = [float(item.number) for item in self._items if isinstance(item, Amount)]
        rounded = {Fraction(f"{each:.{digits}g}") for each in exact for digits in (1, 2, 3)}
        return essence(mention.meaning) in rounded and bool(
            _ROUGHLY.search(stance.before(self._text, mention))
        )

    def _around(self, mention: Mention, ends: re.Pattern[str]) -> tuple[str, str]:
        before = self._text[max(mention.start - _REACH, 0) : mention.start]
        return ends.split(before)[-1], ends.split(self._text[mention.end : mention.end + _REACH], 1)[0]

    def clause(self, mention: Mention) -> str:
        """What follows a colon is about something else, and so is what comes before it with a value of its own."""
        before, after = self._around(mention, _CLAUSE_END)
        if any(mention.start - len(before) <= each.start < mention.start for each in self._mentions):
            before = before.rpartition(": ")[2]
        return f"{before} {after.partition(':')[0]}"

    def _is_undecided(self) -> bool:
        """Whether values are offered side by side, with nothing to tell them apart."""
        text, rivals = self._text, self.rivals
        most = _MOST_RIVAL_WORDS if self._words else _MOST_RIVALS
        if len({essence(each.meaning) for each in rivals}) > most * len(self._items):
            return True
        mixed = [pair for pair in pairwise(sorted([*self.hits, *rivals])) if len({*pair} & {*rivals}) == 1]
        listed = {each for pair in mixed if self._are_listed(*pair) for each in pair}
        of_hits = [set(), *(topics(self.sentence(hit)) - _HEDGES for hit in self.hits)]
        return (
            self._reader.is_hedged(_OTHER_CASE.sub(self._without_or, text), self._mentions)
            or listed.issuperset(self.hits)
            or any(stance.called_the_answer(text, each) for each in self.others)
            or any(topics(self.sentence(each)) - _HEDGES in of_hits for each in rivals)
        )

    def _are_listed(self, one: Mention, other: Mention) -> bool:
        """The cells of a table's row are told apart by their headings."""
        is_row = self.sentence(one).startswith("|") and "\n|-" in self._text.replace(" ", "").replace(":", "")
        return stance.listed(self._text, one, other) and not is_row

    def _without_or(self, found: re.Match[str]) -> str:
        """ "$240, or $260 with breakfast" offers no choice of answers."""
        return "if" if topics(found["case"]) - self._asked - _HEDGES else found[0]

    def _stands(self) -> bool:
        text, reader = self._text, self._reader
        if isinstance(self._value, str) and (
            is_bare(text) or any(stance.beside_or(text, hit) for hit in self.hits)
        ):
            return False
        hits = [
            hit
            for hit in self.hits
            if not reader.is_echo(text, hit) and (not hit.weak or self._asked & topics(self.clause(hit)))
        ]
        if not hits or not self.rivals or self._extreme or hits[0] < self.rivals[0]:
            return bool(hits)
        return any(self._outweighs(hit, self.rivals[0]) for hit in hits)

    def _outweighs(self, hit: Mention, first: Mention) -> bool:
        """Whether the answer is told apart from a rival that comes before it."""
        own, other = (topics(self.clause(each)) - _HEDGES for each in (hit, first))
        if _CONCLUSION.search(self.clause(hit)) and not _CONCLUSION.search(self.clause(first)):
            return True
        if re.search(r"\bit(?:'s| is) \Z", stance.before(self._text, first), re.IGNORECASE) and not other:
            return False
        if not _CLAUSE_END.search(self._text, first.end, hit.start) and self._is_of_something_else(
            first, hit
        ):
            return True
        if isinstance(self._value, str) and not _SENTENCE_END.search(self._text, first.end, hit.start):
            return True  # Words have other uses, as "placed" has in "it was placed today, and is dispatched".
        ties = own & self._asked
        fits_as_well = len(ties) >= len(other & self._asked) and bool(ties or not own)
        return bool(ties - other) or (fits_as_well and not other <= self._asked)

    def _is_of_something_else(self, rival: Mention, hit: Mention) -> bool:
        """Whether the words after a rival in the answer's own clause show that it counts another thing.

        They do in "four tracks have 900 streams", and in "9 stays include 3 confirmed ones".
        """
        noun = _NOUN_AFTER.match(self._text, rival.end)
        if not noun or not topics(noun[1]) or _IS.search(stance.before(self._text, rival)):
            return False
        counted, its_own = (
            topics(" ".join(_COUNTED.findall(self._question))),
            topics(self._text[rival.end : hit.start]),
        )
        further = topics(self._around(hit, _CLAUSE_END)[1]) & self._asked - its_own
        return bool(further) or topics(noun[0]).isdisjoint(counted)

    def _ranks_wrongly(self, extreme: re.Pattern[str]) -> bool:
        """Whether another value is called the highest or lowest, or none is picked."""
        if not (verdict := extreme.search(self._text)):
            return self.rivals[0] < self.hits[0] and not _RANKS.search(self._text)
        place = Mention(*verdict.span(), None)
        if not topics(self.clause(place)) <= self._asked | topics(
            " ".join(map(self.written, self._mentions))
        ):
            return False
        before, after = self._around(place, _SENTENCE_END)
        values = sorted([*self.hits, *self.rivals])
        if beside := [
            each for each in values if -len(before) <= each.start - place.start <= len(verdict[0] + after)
        ]:
            following = next((each for each in beside if each > place), beside[-1])
            return beside[0] in self.rivals and following in self.rivals
        named = topics(self.clause(place))
        right, wrong = (
            max(len(named & topics(self.clause(each))) for each in mentions)
            for mentions in (self.hits, self.rivals)
        )
        return wrong > right

    def _gives_each(self) -> bool:
        """Other figures may stand between the amounts, as their differences do."""
        places = [*dict.fromkeys(self._reader.items.place_of(hit.meaning) for hit in self.hits)]
        wanted = [*dict.fromkeys(self._reader.items.places)]
        return {*places} == {*wanted} if isinstance(self._value, AnyOrder | Set) else places == wanted

    def _gives_list(self) -> bool:
        """What is said before the list or after it may name others."""
        last = {self._reader.items.place_of(hit.meaning): hit for hit in reversed(self.hits)}
        first, final = self.hits[0], max(last.values())
        before, after = self._around(first, _LIST_END)[0], self._around(final, _LIST_END)[1]
        stretch = before.rpartition(":")[2] + self._text[first.start : final.end] + after
        return self._states(_ASIDE.sub("", stretch))
