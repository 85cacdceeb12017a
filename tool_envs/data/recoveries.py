"""Conversations that go on rightly after a call was refused.

The reference solution is never refused for a mistake of its own, so a model that has seen nothing else gives up at its
first error. The refused call is only context: it has a weight of 0.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from orgos_env.core import Action, Draw, Say
from orgos_env.core.shape import arguments_of
from tool_envs.chat import Message, calling
from tool_envs.data.solution import Point, SolvedEpisode, after

_MISTAKES = ("invalid_arguments", "not_found")
_TOO_EAGER = ("early_call", "near_tool")


class _Call(NamedTuple):
    name: str
    arguments: Mapping[str, Any]


def with_recoveries(
    solution: SolvedEpisode, shown: Collection[str], share: float, draw: Draw
) -> list[Message]:
    """The solution's completion, in which up to this share of the turns open with a call that is refused."""
    messages = [*solution.completion]
    for points in reversed(solution.turns().values()):
        if draw.chance(share):
            tries = (_refused(call, points) for call in _wrong_calls(points, shown, draw))
            at = points[0].position - len(solution.opening)
            messages[at:at] = next(filter(None, tries), [])
    return messages


def _refused(call: _Call, points: Sequence[Point]) -> list[Message]:
    """The call and its error, if the turn still passes after them, with the same results."""
    before, rest = points[0].before, [action for point in points for action in point.actions]
    stumbled = before.fork()
    if stumbled.call(*call).get("error") not in _MISTAKES:
        return []
    played = after(stumbled, rest)
    as_shown = played.trace[len(stumbled.trace) :] == after(before, rest).trace[len(before.trace) :]
    if not (as_shown and played.chat.verdicts[before.chat.at].passed):
        return []
    result = {"role": "tool", "name": call.name, "content": stumbled.trace[-1].message}
    return [calling(*call) | {"weight": 0}, result]


def _wrong_calls(points: Sequence[Point], shown: Collection[str], draw: Draw) -> list[_Call]:
    """The kinds that small models make, in the order in which to try them."""
    first = points[0].actions[0]
    if isinstance(first, Say):
        return [*_too_eager(points[0], draw)]
    words = str(points[0].before.chat.message).split()
    others = [name for name in shown if name != first.operation]
    slips = [
        *draw.shuffled(_incomplete(first))[:1],
        *(_Call(name, first.arguments()) for name in get_close_matches(first.operation, others, 1, cutoff=0)),
        *(_with(first, name, draw.choice(words)) for name in draw.shuffled(first.arguments())[:1]),
    ]
    return [*_without_a_search(points), *draw.shuffled(slips)]


def _too_eager(point: Point, draw: Draw) -> Iterator[_Call]:
    """A call in place of a question or a refusal. It lacks what the reply asks for, if anything."""
    chat = point.before.chat
    mistakes = [each for each in chat.mistakes(point.actions, True, draw) or () if each.name in _TOO_EAGER]
    asked = {word for cue in chat.expected().cues for word in cue.lower().split()}
    for action in (each.message[0] for each in mistakes):
        for call in draw.shuffled(_incomplete(action)):
            (missing,) = action.arguments().keys() - call.arguments.keys()
            if not asked or any(word in missing.lower() for word in asked):
                yield call


def _without_a_search(points: Sequence[Point]) -> Iterator[_Call]:
    """The turn's second call, with what the first one searched for in place of the id that it found."""
    search, use = points[0].actions[0], points[1].actions[0]
    if isinstance(use, Say):
        return
    request = str(points[0].before.chat.message)
    found = points[1].before.trace[-len(points[0].actions)].message
    queries = [value for value in search.arguments().values() if isinstance(value, str)]
    for name, value in use.arguments().items():
        if queries and str(value) in found and str(value) not in request:
            yield _with(use, name, queries[0])


def _incomplete(action: Action) -> Iterator[_Call]:
    arguments, fields = action.arguments(), arguments_of(type(action)).fields
    for missing in (name for name in arguments if name in fields and fields[name].is_required()):
        yield _Call(action.operation, {name: value for name, value in arguments.items() if name != missing})


def _with(action: Action, name: str, value: str) -> _Call:
    return _Call(action.operation, action.arguments() | {name: value})
