"""What the evaluation asks of a policy, and the policies that need no model."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from numbers import Integral, Real
from typing import Any

from orgos_env.core import Action, Finish, Result, Say, Steps
from orgos_env.core.following import follow
from tool_envs.chat import call_message, said
from tool_envs.errors import UsageError
from tool_envs.evaluation.replies import Reply
from tool_envs.evaluation.rollout import Rollout

_REPLY_CHANCE = 0.3
_REPLIES = ("That is done.", "I cannot do that.", "Which one do you mean?", "Shall I go ahead?")


class Policy(ABC):
    """A player of rollouts. It chooses how many to have in progress, and in what order they end."""

    name: str
    digest: str | None = None
    """What tells it from another of the same name and options."""

    def options(self) -> dict[str, Any]:
        """The settings that change its replies, as JSON data. A resumed evaluation must have the same."""
        return {}

    @abstractmethod
    def play(self, rollouts: Iterator[Rollout], concurrency: int) -> Iterator[Rollout]:
        """Yield each rollout as it ends."""


def check_temperature(temperature: float) -> float:
    if not 0 <= temperature < math.inf:
        raise UsageError(f"The temperature must be a number from 0, not {temperature}.")
    return temperature


def as_stored(options: dict[str, Any]) -> dict[str, Any]:
    """Options as `settings.json` gives them back, so that `--resume` finds them equal."""
    try:
        return dict(json.loads(json.dumps(options, allow_nan=False, default=_number)))
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"The options must hold only JSON data: {error}.") from None


def _number(value: object) -> float:
    """One of NumPy's numbers as one of Python's."""
    if not isinstance(value, Real):
        raise TypeError(f"found {type(value).__name__}")
    return int(value) if isinstance(value, Integral) else float(value)


class ScriptedPolicy(Policy):
    """A policy that is a generator of actions, like a reference solution."""

    def __init__(self, name: str, script: Callable[[Rollout], Steps]) -> None:
        self.name, self._script = name, script

    def play(self, rollouts: Iterator[Rollout], concurrency: int) -> Iterator[Rollout]:
        for rollout in rollouts:
            follow(self._script(rollout), partial(_send, rollout))
            while not rollout.stop_reason:
                rollout.receive(Reply(said("")))
            yield rollout


def _send(rollout: Rollout, action: Action) -> Result | None:
    if isinstance(action, Finish):
        return None
    if isinstance(action, Say):
        rollout.receive(Reply(said(action.text)))
        return None if rollout.stop_reason else {}
    rollout.receive(Reply(call_message(action)))
    return None if rollout.stop_reason else json.loads(rollout.messages[-1]["content"])


def _reference(rollout: Rollout) -> Steps:
    return rollout.episode.reference()


def _idle(rollout: Rollout) -> Steps:
    yield Finish()


def _random(rollout: Rollout) -> Steps:
    draw, operations = rollout.key.draw().stream("random policy").stream(rollout.trial), rollout.operations
    while True:
        if rollout.episode.simulator.chat and draw.chance(_REPLY_CHANCE):
            yield Say(text=draw.choice(_REPLIES))
        yield rollout.episode.random_action(draw, operations)


SCRIPTS = {"reference": _reference, "idle": _idle, "random": _random}
