"""A solution as a generator, and the one loop that drives it."""

from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import TypeAlias, TypeVar

from orgos_env.core.action import Action
from orgos_env.core.result import Result

T = TypeVar("T")

Calls: TypeAlias = Generator[Action, Result, T]
"""Part of a solution: it yields actions, is sent their results, and returns what it found."""

Steps: TypeAlias = Calls[None]

Script: TypeAlias = Callable[[], Steps]


def replay(actions: Iterable[Action]) -> Steps:
    """These actions, whatever their results."""
    for action in actions:  # noqa: UP028  A sequence's iterator cannot be sent results.
        yield action


def script(*actions: Action) -> Script:
    return partial(replay, actions)


def follow(steps: Steps, send: Callable[[Action], Result | None]) -> None:
    """Give each of a solution's actions to `send`, and the result back to the solution.

    It stops when the solution ends, or when `send` returns `None`, as it should once the episode is over.
    """
    action = next(steps, None)
    while action is not None and (result := send(action)) is not None:
        try:
            action = steps.send(result)
        except StopIteration:
            return
