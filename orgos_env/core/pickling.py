"""An episode pickles as its key and its calls, since a state may hold closures and classes made at run time."""

import copyreg
from collections.abc import Iterator
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, NamedTuple

from orgos_env.core.action import Finish, Say
from orgos_env.core.draw import EpisodeKey
from orgos_env.core.env import SimulatorEnv
from orgos_env.core.episode import Episode, Step
from orgos_env.core.result import Refusal

_EnvClass = type[SimulatorEnv[Any]]


class _Call(NamedTuple):
    operation: str | None
    arguments: dict[str, Any] | None
    message: str
    error: str | None


def _as_data(step: Step) -> _Call:
    action, message, error = step
    return _Call(action.operation if action else None, action.arguments() if action else None, message, error)


def _replay(owner: _EnvClass, key: EpisodeKey, briefing: str, calls: list[_Call], *chat: Any) -> Episode:
    episode = Episode(owner.simulator, key)
    if chat:
        episode.skip_to(chat[0]).chat.judge = chat[1]
    same = episode.state.briefing == briefing
    for operation, arguments, message, error in calls[len(episode.trace) :]:
        if not same or episode.done:
            break
        if operation is None:
            episode.refuse(Refusal(str(error), ""))
            episode.trace = (*episode.trace[:-1], Step(None, message, error))
        elif operation == Finish.operation:
            episode.step(Finish())
        elif chat and operation == Say.operation:
            episode.step({"operation": operation, "args": arguments})
        else:
            episode.call(operation, arguments)
        same = episode.trace[-1].message == message
    if not same or len(episode.trace) < len(calls):
        raise UnpicklingError(f"The simulator {key.env} has changed since this episode was pickled.")
    return episode


def _reduce(episode: Episode) -> Any:
    owners = (cls for cls in _descendants(SimulatorEnv) if vars(cls).get("simulator") is episode.simulator)
    if owner := next(owners, None):
        calls = list(map(_as_data, episode.trace))
        chat = (episode.chat.alone, episode.chat.judge) if episode.simulator.chat else ()
        recipe: tuple[Any, ...] = owner, episode.key, episode.state.briefing, calls, *chat
        with suppress(UnpicklingError):
            if _outline(_replay(*recipe)) == _outline(episode):
                return _replay, recipe
    # Something besides calls has changed the state, so only a copy of it will do.
    return episode.__reduce_ex__(2)


def _outline(episode: Episode) -> object:
    state = episode.state
    return state.steps, state.step_limit, state.view(), state.grade()


def _descendants(cls: _EnvClass) -> Iterator[_EnvClass]:
    for child in cls.__subclasses__():
        yield child
        yield from _descendants(child)


copyreg.pickle(Episode, _reduce)
