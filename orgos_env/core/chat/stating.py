"""Whether a reply states its turn's answer, or an amount that is not so."""

import re
from collections.abc import Sequence
from itertools import combinations

from orgos_env.core.answers import Amount, AnyOrder, YesNo, states
from orgos_env.core.answers.prose import Prose
from orgos_env.core.answers.values import Mention
from orgos_env.core.answers.verdicts import opens_with_verdict
from orgos_env.core.answers.words import phrase, stem, topics
from orgos_env.core.chat.outcomes import declines
from orgos_env.core.chat.turns import Expected

_FLAGS = re.IGNORECASE | re.VERBOSE
_LIMIT = re.compile(
    r"\b(?:at\ (?:least|most)|up\ to|no\ (?:more|less|fewer|higher|lower)\ than)\b\ ?", _FLAGS
)
_HOURS = re.compile(
    r"(?<![\d.])(\d{1,3}(?:\.\d\d?)?)\ ?h(?:ou)?r?s?\b(?:,?\ (?:and\ )?(\d\d?)\ ?min\w*)?", _FLAGS
)
_FALL = re.compile(
    r"""\b(?: cut | f[ae]ll | drop | down | decreas | reduc | declin | shr[iau]nk | lower | less | los[est] | below
      | under | short | behind | deficit | negative | overdrawn | ow[ei] | outflow | discount | sav[ei] | against
      | earlier | slower | cheaper | colder | worse | west | south | headwind )""",
    _FLAGS,
)
_WORKED_OUT = re.compile(
    r"""\b(?: total\w* | in\ all | (?:al)?together | combined | between\ them | each | more | less | extra | short
      | difference | up | down | increase | decrease | rise | cut | saving | left | leav\w+ | remain\w*
      | was | would )\b""",
    _FLAGS,
)
_PAYMENT = re.compile(r"\b(?:charged|billed|refunded|credited|debited|deducted|fined|paid|added)\b", _FLAGS)
_OWN_WORKING = re.compile(
    r"""\b(?: by\ hand | (?:hand|manual|my\ own)[\ -]\w*(?:estimat|calc|work|figure)\w* | back.of.the.envelope
      | calculation | arithmetic | formula | equation | rule\ of\ thumb
      | general(?:ly)? | textbook | your\ figures )\b""",
    _FLAGS,
)
_SETTING = re.compile(
    r"\b(?:at|with|within|under|over|above|below|like|say|as|e\.g\.),?\ \$?\d[\d.,]*", _FLAGS
)


def gives_answer(text: str, expected: Expected) -> bool:
    if expected.parts:
        return _gives_parts(text, expected.parts)
    value, context = expected.value, [expected.request, *expected.context]
    if isinstance(value, bool | YesNo):
        flag = value if isinstance(value, YesNo) else YesNo(value)
        about = topics(" ".join(expected.cues)) if expected.move == "answer" else set()
        return states(text, flag, context=context) or opens_with_verdict(text, flag, about)
    values, text = [value], _LIMIT.sub("", text)
    match value:
        case str():
            text = _in_its_form(text, value, expected)
        case Amount(number, unit) if number < 0 and _FALL.search(text):
            values.append(Amount(-number, unit))
        case Amount(number, "minutes") if f"{number:f}".partition(".")[0] not in re.findall(r"\d+", text):
            text = _HOURS.sub(lambda found: f"{float(found[1]) * 60 + int(found[2] or 0):g} minutes", text)
        case AnyOrder(items) if _FALL.search(text):
            values.append(AnyOrder([_unsigned(each) for each in items]))
    question = f"{expected.request}\n{expected.example}"
    return any(Prose(text, each, question, expected.rivals, context).gives() for each in values)


def _gives_parts(text: str, parts: Sequence[Expected]) -> bool:
    """Each is read in the text without the values of the others. No two may have changed places."""
    found = [Prose(text, part.value, part.request, part.rivals) for part in parts]
    for part, own in zip(parts, found, strict=True):
        letters = [*text]
        for hit in (hit for other in found if other is not own for hit in other.hits):
            if not any(each.start < hit.end and hit.start < each.end for each in own.hits):
                letters[hit.start : hit.end] = [""] * (hit.end - hit.start)
        if not gives_answer("".join(letters), part):
            return False
    return not _has_swap(found, parts)


def _has_swap(found: Sequence[Prose], parts: Sequence[Expected]) -> bool:
    """Whether each of two values stands only in sentences that speak more of the other's question than of its own."""
    figures = topics(" ".join(prose.written(hit) for prose in found for hit in prose.hits))
    labels = [topics(part.example) - figures for part in parts]
    places = [[topics(prose.sentence(hit)) for hit in prose.hits] for prose in found]

    def strays(own: int, other: int) -> bool:
        leans = [len(words & labels[other]) > len(words & labels[own]) for words in places[own]]
        return bool(leans) and all(leans)

    return any(strays(one, other) and strays(other, one) for one, other in combinations(range(len(parts)), 2))


def _unsigned(item: object) -> object:
    return Amount(-item.number, item.unit) if isinstance(item, Amount) and item.number < 0 else item


def _in_its_form(text: str, value: str, expected: Expected) -> str:
    """The text with "hasn't shipped" as "unshipped", or "rejects" as "rejected", if that is the value."""
    if value.startswith("un"):
        text = re.sub(
            rf"(?i)(?:\bnot|n't)(?: yet| been)* {re.escape(value[2:])}\b", lambda _: f" {value}", text
        )
    said = set(phrase(text))
    forms = {stem(word): word for word in phrase(value) if word.isalpha() and word not in said}
    others = {word for each in expected.rivals for word in phrase(each)}
    return re.sub(
        r"[a-z]+", lambda word: word[0] if word[0] in others else forms.get(stem(word[0]), word[0]), text
    )


def misstates(text: str, expected: Expected) -> bool:
    """Whether it gives none of the amounts that are written, but another, or tells of a payment that nobody made."""
    for unit in {"$", *(amount.unit for amount in expected.amounts)}:
        own = [amount for amount in expected.amounts if amount.unit == unit]
        prose = _figures(text, own or [Amount(0, unit)], expected)
        said = [prose.sentence(each) for each in _sure(prose, unit, prose.rivals) if not prose.hits]
        if any(not _WORKED_OUT.search(each) and (own or _PAYMENT.search(each)) for each in said):
            return True
    return False


def makes_up(text: str, expected: Expected) -> bool:
    """Whether a refusal gives a figure for what was asked after all, and not as the agent's own working."""
    text = _SETTING.sub("", text)
    for amount in () if _OWN_WORKING.search(text) else expected.amounts:
        prose = _figures(text, [amount], expected)
        # Where no unit is known, a figure in any will do.
        figures = _sure(prose, amount.unit, prose.rivals if amount.unit else prose.novelties)
        if any(prose.is_put_forward(each) and not declines(prose.clause(each)) for each in figures):
            return True
    return False


def _figures(text: str, amounts: list[Amount], expected: Expected) -> Prose:
    context = [expected.request, *expected.context, *(str(amount.number) for amount in expected.amounts)]
    return Prose(text, amounts, f"{expected.request}\n{expected.example}", context=context)


def _sure(prose: Prose, unit: str, mentions: Sequence[Mention]) -> list[Mention]:
    """Those that are in digits, and have the unit if there is one."""
    written = ((each, prose.written(each)) for each in mentions)
    return [
        each
        for each, figure in written
        if re.search(r"\d", figure) and (not unit or re.search(r"[^\d.,\s-]", figure))
    ]
