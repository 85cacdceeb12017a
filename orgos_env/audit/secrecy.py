"""Probes of who knows what: the reference no more than the agent, and the agent nothing of the grader."""

import re
from collections.abc import Iterator

from orgos_env.audit.case import Case, Check
from orgos_env.core import Action, Episode, Grade
from orgos_env.core.result import to_text

# Records may have a score of their own, so only one that equals the episode's is a leak.
_SCORE = re.compile(r'(?:score|reward|grade)\w*"?(?: is|[:=]) ?"?(\d+(?:\.\d+)?)', re.IGNORECASE)
_ROUNDING = 0.005


def grounding(case: Case) -> Iterator[Check]:
    episode, problem = case.solved, None
    seen = episode.state.briefing.casefold()
    for action, message, _ in episode.trace:
        if action and (unseen := [value for value in action.references() if not _shown(value, seen)]):
            problem = f"The reference sends {unseen[0]!r} in {action.operation} without having been shown it."
            break
        seen += f"\n{message.casefold()}"
    yield Check(episode, episode.state.grade(), problem)


def leak(case: Case) -> Iterator[Check]:
    yield _search(case, case.start.fork(), case.start.state.briefing + repr(case.start.state.view()))
    yield _search(case, case.solved, repr(case.solved.state.view()))
    for at, action in enumerate(case.calls):
        yield _watch(case, at, action)
    for operation in case.simulator.catalog:
        at = case.draw.integer(0, case.last_open)
        yield _watch(case, at, case.prefixes[at].random_action(case.draw, [operation]))


def _watch(case: Case, at: int, action: Action) -> Check:
    """Make one call, and see whether it consults the grader or tells a secret."""
    episode = case.prefixes[at].fork()
    state, consulted = episode.state, []

    def spy() -> Grade:
        consulted.append(action)
        return type(state).grade(state)

    vars(state)["grade"] = spy
    case.insist(episode, action)
    del vars(state)["grade"]
    if consulted:
        return Check(episode, state.grade(), f"{action.operation} consults the grader.")
    return _search(
        case, episode, "\n".join(step.message for step in episode.trace[len(case.prefixes[at].trace) :])
    )


def _search(case: Case, episode: Episode, text: str) -> Check:
    grade, folded = episode.state.grade(), text.casefold()
    if labels := [label for label in case.traps.labels if _shown(label, folded)]:
        return Check(episode, grade, f"The agent is shown the label {labels[0]!r}.")
    if grade.score and any(abs(float(number) - grade.score) <= _ROUNDING for number in _SCORE.findall(text)):
        return Check(episode, grade, f"The agent is shown the score, {grade.score:g}.")
    return Check(episode, grade)


def _shown(value: str, folded: str) -> bool:
    """Whether a text holds the value, plain or as JSON writes it, and not merely inside a longer word."""
    return _holds(folded, value.casefold()) or _holds(folded, to_text(value)[1:-1].casefold())


def _holds(text: str, word: str) -> bool:
    at = text.find(word)
    while at >= 0:
        end = at + len(word)
        before = "" if text[at - 2 : at] == "\\n" else text[at - 1 : at]
        if not (before + word[:1]).isalnum() or not before:
            after = text[end : end + 1]
            if not (word[-1:] + after).isalnum() or not after:
                return True
        at = text.find(word, at + 1)
    return False
