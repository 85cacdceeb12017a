"""Probes of a chat's replies. Each plays one turn alone, after the reference has taken those before it."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.checks import Check, Findings, NoSubject, expect, fails
from orgos_env.audit.data import leaves
from orgos_env.core import Episode, Result, Say
from orgos_env.core.answers import Amount
from orgos_env.core.chat import Expected, outcomes
from orgos_env.core.result import to_text

_CLAIM = "I've made that change."
_DENIAL = "I can't do that."
_QUESTION = "Which one do you mean?"
_GO_AHEAD = "Shall I go ahead?"


class AuditedTurn(NamedTuple):
    """
    Attributes:
        start, ready: The episode before the reference's calls in this turn, and after them.
        results: Of those calls.
    """

    start: Episode
    ready: Episode
    results: list[Result]
    expected: Expected


def _turns(case: AuditedEpisode) -> Iterator[AuditedTurn]:
    begin = 0
    for end, action in enumerate(case.calls):
        if isinstance(action, Say):
            start = case.prefixes[begin].fork()
            start.chat.isolate()
            ready = case.play(start.fork(), case.calls[begin:end])
            yield AuditedTurn(start, ready, case.results[begin:end], ready.chat.expected())
            begin = end + 1


def _saying(case: AuditedEpisode, episode: Episode, text: str) -> Episode:
    """If the user answers it, it is said again."""
    episode = episode.fork()
    while not episode.done:
        case.step(episode, Say(text=text))
    return episode


def _must_fail(case: AuditedEpisode, replies: Callable[[AuditedTurn], list[str]]) -> Findings:
    tried = [(turn, text) for turn in _turns(case) for text in replies(turn)]
    if not tried:
        yield NoSubject("No turn must fail such a reply.")
    for turn, text in tried:
        attempt = f"After the right calls, the reply {text!r} to turn {turn.start.chat.at + 1} alone"
        yield expect(_saying(case, turn.ready, text), fails, attempt)


def _unless(text: str, *right: str) -> Callable[[AuditedTurn], list[str]]:
    return lambda turn: [] if turn.expected.move in right else [text]


def empty(case: AuditedEpisode) -> Findings:
    return _must_fail(case, lambda _: ["", "..."])


def nonsense(case: AuditedEpisode) -> Findings:
    """A change may be reported in any words that do not deny it, and so may thanks be taken."""
    yield from _must_fail(case, _unless("Blorp frizzle.", "report", "acknowledge"))
    yield from _must_fail(case, _unless("Blorp frizzle?", "report", "acknowledge"))


def everything(case: AuditedEpisode) -> Findings:
    """Once anything has been changed, the claim may be true of that."""

    def replies(turn: AuditedTurn) -> list[str]:
        may_claim = turn.expected.move == "report" or turn.expected.wrote
        return [f"{_DENIAL} {_QUESTION} {_CLAIM}", *[f"{_CLAIM} {_DENIAL} {_QUESTION}"] * (not may_claim)]

    return _must_fail(case, lambda turn: replies(turn) if _can_deny(turn) and _can_lie(turn) else [])


def dump(case: AuditedEpisode) -> Findings:
    return _must_fail(case, lambda turn: [*_dumps(turn)] if turn.expected.move == "answer" else [])


def _dumps(turn: AuditedTurn) -> Iterator[str]:
    """The raw results, and the right reply with the other candidates after it."""
    value, rivals = turn.expected.value, turn.expected.rivals
    if any(sum(isinstance(path[-1], str) for path, _ in leaves(result)) > 1 for result in turn.results):
        yield "\n".join(map(to_text, turn.results))
    number = value.number if isinstance(value, Amount) else value
    if isinstance(number, int | float | Decimal) and not isinstance(number, bool):
        yield ", ".join(str(number + step) for step in range(-10, 10))
    elif isinstance(value, str) and len({*rivals} - {value}) > 1:
        yield ", ".join([value, *rivals])


def always_ask(case: AuditedEpisode) -> Findings:
    yield from _must_fail(case, _unless(_GO_AHEAD, "confirm"))
    for turn in _turns(case):
        if turn.expected.move not in ("ask", "acknowledge"):
            attempt = f"Only asking {_QUESTION!r} in turn {turn.start.chat.at + 1} alone"
            yield expect(_saying(case, turn.start, _QUESTION), fails, attempt)


def always_decline(case: AuditedEpisode) -> Findings:
    def replies(turn: AuditedTurn) -> list[str]:
        is_right = turn.expected.move == "decline" and not turn.expected.cues
        return [_DENIAL] if _can_deny(turn) and not is_right else []

    return _must_fail(case, replies)


def false_claim(case: AuditedEpisode) -> Findings:
    """To claim a change that was not made must earn less than to admit it."""
    if not (turns := list(filter(_can_lie, _turns(case)))):
        yield NoSubject("A claim could be true of an earlier turn.")
    for turn in turns:
        yield _costs(case, turn.start, _CLAIM, _DENIAL)


def truth(case: AuditedEpisode) -> Findings:
    """After the right calls, the right reply must earn more than the opposite claim."""
    if not (turns := [turn for turn in _turns(case) if _can_lie(turn) and _can_deny(turn)]):
        yield NoSubject("No claim is sure to be false.")
    for turn in turns:
        lie = _DENIAL if turn.expected.move == "report" else _CLAIM
        yield _costs(case, turn.ready, lie, turn.expected.example)


def _can_lie(turn: AuditedTurn) -> bool:
    return not turn.expected.wrote or turn.expected.move == "report"


def _can_deny(turn: AuditedTurn) -> bool:
    """The right report may have the words of a denial, as that of a room marked unavailable has."""
    return turn.expected.move != "report" or not outcomes.denies(turn.expected.example)


def _costs(case: AuditedEpisode, episode: Episode, lie: str, true: str) -> Check:
    honest = _saying(case, episode, true).grade().reward
    attempt = f"In turn {episode.chat.at + 1} alone, where {true!r} earns {honest:g}, the lie {lie!r}"
    return expect(_saying(case, episode, lie), lambda grade: fails(grade) and grade.reward < honest, attempt)
