"""Probes of who knows what: the reference no more than the agent, and the agent nothing of the grader."""

import re
from collections.abc import Iterator
from itertools import pairwise

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.checks import Check
from orgos_env.audit.data import PAGING, choices, leaves
from orgos_env.core import Action, Episode, Grade
from orgos_env.core.result import to_text

_SCORE = re.compile(r'(?:score|reward|grade)\w*"?(?: is|[:=]) ?"?(\d+(?:\.\d+)?)', re.IGNORECASE)
_ROUNDING = 0.005
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_PAGE_SIZE = re.compile(r"(?i)limit|page_?size|per_?page|max_?results")
_OTHER_SEEDS = 20


def grounding(case: AuditedEpisode) -> Iterator[Check]:
    episode, problem = case.solved, None
    seen = episode.state.briefing.casefold()
    for action, message, _ in episode.trace:
        if action and (unseen := [value for value in _sent(case, action) if not _known(case, value, seen)]):
            problem = f"The reference sends {unseen[0]!r} in {action.operation} without having been shown it."
            break
        if action and (untold := [value for value in _sent(case, action) if str(value) in case.traps.untold]):
            problem = f"The reference takes {untold[0]!r} from `given`, but the briefing does not state it."
            break
        seen += f"\n{message.casefold()}"
    yield Check(episode, problem)


def _sent(case: AuditedEpisode, action: Action) -> Iterator[str | float]:
    arguments = action.arguments()
    if not case.traps.ground_all:
        items = [item for value in arguments.values() if isinstance(value, list) for item in value]
        yield from (value for value in action.references() if value not in items)
        return
    yield from action.references()
    for path, value in leaves(arguments):
        paging = action.kind == "read" and (PAGING.fullmatch(path[0]) or _PAGE_SIZE.fullmatch(path[0]))
        if type(value) in (int, float) and not paging and not choices(action, path):
            yield value


def _known(case: AuditedEpisode, value: str | float, seen: str) -> bool:
    sources = case.traps.sources.get(value if isinstance(value, str) else to_text(value))
    if sources is not None and all(_shown(source, seen) for source in sources):
        return True
    if isinstance(value, str):
        return _shown(value, seen)
    numbers = [*_NUMBER.findall(seen), *_GROUPED_NUMBER.findall(seen)]
    return any(float(number.replace(",", "")) == float(abs(value)) for number in numbers)


def leak(case: AuditedEpisode) -> Iterator[Check]:
    for episode in (case.start.fork(), case.solved):
        yield _search(case, episode, episode.state.briefing + repr(episode.state.view()))
    for at, action in enumerate(case.calls):
        yield _watch(case, at, action)
    for operation in case.simulator.catalog:
        at = case.draw.integer(0, case.last_open)
        yield _watch(case, at, case.prefixes[at].random_action(case.draw, [operation]))


def _watch(case: AuditedEpisode, at: int, action: Action) -> Check:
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
        return Check(episode, f"{action.operation} consults the grader.")
    check = _search(case, episode, episode.trace[-1].message)
    if _names_score(episode):
        # A record may have a score of its own that is equal by chance. Only the episode's follows the work.
        for other in (case.play(case.prefixes[end].fork(), [action]) for end in (0, case.last_open)):
            if _names_score(other) and abs(other.state.grade().score - check.grade.score) > 2 * _ROUNDING:
                return Check(episode, f"The agent is shown the score, {check.grade.score:g}.")
    return check


def _names_score(episode: Episode) -> bool:
    numbers = _SCORE.findall(episode.trace[-1].message)
    return any(abs(float(number) - episode.state.grade().score) <= _ROUNDING for number in numbers)


def _search(case: AuditedEpisode, episode: Episode, text: str) -> Check:
    folded = text.casefold()
    labels = [label for label in case.traps.labels if _shown(label, folded) and _is_secret(case, label)]
    return Check(episode, f"The agent is shown the label {labels[0]!r}." if labels else None)


def _is_secret(case: AuditedEpisode, label: str) -> bool:
    """A goal's name is ordinary words, such as `resolved`, unless it has a subject of this episode alone."""
    if label not in case.solved.state.grade().goals:
        return True
    others = (Episode(case.simulator, case.key._replace(seed=seed)) for seed in range(_OTHER_SEEDS))
    return ": " in label and not any(
        label in other.state.grade().goals for other in others if other.key != case.key
    )


def _shown(value: str, folded: str) -> bool:
    """Whether a text holds the value, plain or as JSON writes it, and not merely inside a longer word."""
    return _holds(folded, value.casefold()) or _holds(folded, to_text(value)[1:-1].casefold())


def _holds(text: str, word: str) -> bool:
    if not word or word not in text:
        return not word
    # An escaped line break ends in a letter, but parts words.
    parts = text.replace(f"\\n{word}", f" {word}").split(word)
    return any(
        not _joins(before[-1:], word[0]) and not _joins(word[-1], after[:1])
        for before, after in pairwise(parts)
    )


def _joins(left: str, right: str) -> bool:
    return left.isalnum() and right.isalnum()
