"""The one loop that drives a solution's generator."""

from collections.abc import Callable

from orgos_env.core.action import Action
from orgos_env.core.result import Result
from orgos_env.core.task import Steps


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
