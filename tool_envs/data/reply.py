"""A demonstration's last reply: the result with its unit, or what was changed, or why not.

It says only what the request and the calls have shown. A simulator may word its own calls, in `State.describe`.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from orgos_env.core import Action, Episode, Result
from orgos_env.core.action import snake_case
from orgos_env.core.episode import Step
from orgos_env.core.result import ECHO_LIMIT

Pick: TypeAlias = Callable[[Sequence[str]], str]
"""Chooses among phrases that mean the same."""

_ANSWERS = ("The answer is {}.", "I checked, and the answer is {}.", "Here is what I found: {}.")
_ONE_DEED = ("I was able to {}.", "Done: I was able to {}.", "As you asked, I was able to {}.")
_DEEDS = ("Here is what I did:", "These are done:", "I have taken care of the following:")
_LACKS = (
    "I can't do that, as I have no tool for this: {}.",
    "I'm sorry, none of my tools covers this: {}.",
    "I haven't been given a tool for this part: {}. So I can't do what you ask.",
    "I'm afraid I can't help, since I lack a tool for this: {}.",
    "I have no function for this: {}.",
)

_ANSWER = "answer"
_UNITS = ("unit", "units", "currency")
_IDENTIFIER = re.compile(r"(?:(.+) )?(?:id|number)")
_MOST_FACTS = 8


def first(phrases: Sequence[str]) -> str:
    return phrases[0]


def only_speaks(action_type: type[Action]) -> bool:
    """Whether it ends the episode with an answer, which a reply in words can give as well."""
    return action_type.kind == "final" and _ANSWER in action_type.model_fields


def account(episode: Episode, steps: Sequence[Step], pick: Pick = first) -> str:
    """What these steps of a played episode came to."""
    if own := episode.state.last_words():
        return own
    deeds, reasons, answer, found = list[str](), list[str](), "", "{}"
    for action, message in _effective(steps):
        if type(action).kind == "read":
            found = message
            continue
        result, speaks = json.loads(message), only_speaks(type(action))
        if action.declines():
            reasons.append(episode.state.describe(action, result) or _reason(action))
        elif not speaks:
            deeds.append(episode.state.describe(action, result) or _deed(action, result))
        if speaks and (given := action.arguments().get(_ANSWER)) is not None:
            answer = _with_unit(_text(given), json.loads(found))
    parts = [_done([*dict.fromkeys(deeds)], pick)] if deeds else []
    if answer:
        parts.append(pick(_ANSWERS).format(answer))
    if reasons:
        parts.append(f"I could not do {'all of it' if parts else 'this'}: {'; '.join(reasons)}.")
    if not parts and (facts := _facts(json.loads(found))):
        parts.append(f"Here is what I found: {facts}.")
    return ("\n" if len(set(deeds)) > 1 else " ").join(parts) or "I found nothing that needs to be changed."


def giving_up(step: Step) -> str:
    """The reply after a call that was refused."""
    problem = json.loads(step.message).get("message") or _words(str(step.error))
    attempt = _words(step.action.operation) if step.action else "make that call"
    return f"I could not {attempt}: {_small(_first_sentence(problem))}."


def apology(missing: type[Action], pick: Pick = first) -> str:
    """The reply to a request that needs this tool, which is not shown."""
    does = _small(_first_sentence(missing.__doc__ or _words(missing.operation)))
    return pick(_LACKS).format(does)


def _effective(steps: Sequence[Step]) -> Iterator[tuple[Action, str]]:
    """The calls that took effect, with their results. One that timed out did, unless it was made again."""
    for at, (action, message, error) in enumerate(steps):
        if action and not error:
            yield action, message
        elif action and error == "timeout" and all(action != later.action for later in steps[at + 1 :]):
            yield action, "{}"


def _done(deeds: Sequence[str], pick: Pick) -> str:
    if len(deeds) == 1:
        return pick(_ONE_DEED).format(deeds[0])
    return "\n".join([pick(_DEEDS), *(f"- {deed[:1].upper()}{deed[1:]}" for deed in deeds)])


def _deed(action: Action, result: Result) -> str:
    """As in "set urgency for ticket ZD-7077 (impact level P3)". A new record's id is in the result."""
    verb, values = _words(action.operation), _arguments(action)
    for name, value in [*values.items(), *_leaves(result)]:
        if identifier := _IDENTIFIER.fullmatch(name):
            others = [pair for pair in values.items() if pair[0] != name]
            return _detailed(f"{_before_id(verb, identifier[1] or '')} {value}", others)
    return _detailed(verb, values.items())


def _before_id(verb: str, noun: str) -> str:
    """As in "close issue", "refund order" and "set urgency for ticket"."""
    if verb.endswith(noun):
        return verb
    return f"{verb} for {noun}" if " " in verb else f"{verb} {noun}"


def _reason(action: Action) -> str:
    """As in "legal hold (record id JIRA-7121)"."""
    values = _arguments(action)
    reasons = [_words(values.pop(name)) for name in map(_words, action.choices) if name in values]
    return _detailed(", ".join(reasons) or _words(action.operation), values.items())


def _with_unit(answer: str, result: Result) -> str:
    """If a result gave the answer as a bare number, its unit is beside it, or in its name."""
    facts = dict(_leaves(result))
    names = [name for name, value in facts.items() if value == answer]
    if len(names) != 1 or not re.fullmatch(r"-?[\d.]+", answer):
        return answer
    if unit := next(filter(None, map(facts.get, _UNITS)), None):
        return f"{answer} {unit}"
    return f"{answer} ({names[0]})" if " " in names[0] else answer


def _arguments(action: Action) -> dict[str, str]:
    graded = {name: value for name, value in action.arguments().items() if name not in action.prose}
    return dict(_leaves(graded))


def _facts(result: Result) -> str:
    return _pairs([*_leaves(result)][:_MOST_FACTS])


def _leaves(data: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each value that is short enough to be said, after its name."""
    for name, value in data.items():
        if isinstance(value, Mapping):
            yield from _leaves(value)
        elif 0 < len(text := _text(value)) <= ECHO_LIMIT:
            yield _words(name), text


def _detailed(phrase: str, details: Iterable[tuple[str, str]]) -> str:
    return f"{phrase} ({text})" if (text := _pairs(details)) else phrase


def _pairs(pairs: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{name}: {value}" for name, value in pairs)


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        return _pairs(_leaves(value))
    if isinstance(value, list):
        return " and ".join(map(_text, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def _words(name: str) -> str:
    return " ".join((name.lower() if name.isupper() else snake_case(name)).replace("_", " ").split())


def _first_sentence(text: str) -> str:
    return re.split(r"\.\s+(?=[A-Z]|\w+:)|\.$", " ".join(text.split()))[0]


def _small(sentence: str) -> str:
    return sentence if sentence[1:2].isupper() else sentence[:1].lower() + sentence[1:]
