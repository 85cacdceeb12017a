"""What a simulator provides: a state, and tasks that build and solve one."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

from orgos_env.core.action import Action
from orgos_env.core.draw import EpisodeKey
from orgos_env.core.following import Steps
from orgos_env.core.grade import Grade
from orgos_env.core.result import Result
from orgos_env.core.traps import Traps


class State(ABC):
    """One episode's world. After it is built it draws no random numbers, so a fork behaves like its parent.

    Attributes:
        briefing: All that the agent is told at the start.
        given: The briefing as immutable data. It is all that the reference solution gets besides results.
        step_limit: The most calls that the episode allows.
        steps: The calls so far, the one in progress and the refused ones included. The episode counts them.
        tags: What the episode exercises, for reports.
    """

    briefing: str
    given: Any
    step_limit: int
    steps: int = 0
    tags: tuple[str, ...] = ()

    @property
    def over(self) -> bool:
        """Whether the world has ended the episode. That the goals hold is never a reason."""
        return False

    def perform(self, action: Action) -> Result:
        """Carry out an action, or raise `Refusal`."""
        return action.apply(self)

    def annotate(self, result: Result) -> Result:
        """Add what else happened during the step. It is called for every result, errors included."""
        return result

    def describe(self, action: Action, result: Result) -> str | None:
        """For a demonstration's last reply: what a call did, as in "cancel order 7", or why it declined.

        It is asked once the episode has been played. By default, the call's name and arguments are spelled out.
        """
        return None

    def is_served_at_once(self) -> bool:
        """Whether it is known that none of the reference solution's calls needs the result of another, but to end."""
        return False

    def last_words(self) -> str | None:
        """A demonstration's whole last reply, where it cannot be put together from the calls."""
        return None

    def unsteady(self) -> Collection[str]:
        """The texts in the results so far that another play of the same calls may not repeat, such as a time."""
        return ()

    @abstractmethod
    def grade(self) -> Grade:
        """Grade the world as it stands, and change nothing."""

    @abstractmethod
    def fork(self) -> Self:
        """A copy that shares nothing mutable with this one."""

    @abstractmethod
    def view(self) -> dict[str, Any]:
        """The simulator's own fields of the observation, sharing nothing mutable with the state."""

    @abstractmethod
    def options(self, action_type: type[Action]) -> Mapping[str, Sequence[Any]]:
        """For random play: by argument, plausible values that the schema does not list, such as ids seen."""

    @abstractmethod
    def traps(self) -> Traps:
        """For the audit. The scripts start from the present state, and may know what the agent does not."""


class Task(ABC):
    """A kind of episode. It keeps no state of its own: one instance serves every thread."""

    name: str

    @property
    def description(self) -> str:
        """The first line of the docstring."""
        return (self.__doc__ or "").strip().partition("\n")[0]

    @abstractmethod
    def build(self, key: EpisodeKey) -> State:
        """Build the episode, drawing only from `key.draw()`."""

    def build_alike(self, key: EpisodeKey, count: int) -> Sequence[State]:
        """For a chat whose system prompt is drawn: up to `count` conversations that share one, to make a bundle."""
        return ()

    @abstractmethod
    def solve(self, given: Any) -> Steps:
        """Do the work as an agent would: from the briefing's data and the results alone."""

    @abstractmethod
    def operations(self, difficulty: str) -> Collection[str]:
        """The operations that solving it may take."""

    def toolkit(self, difficulty: str) -> Collection[str]:
        """What to offer an agent that has this task alone: more than `operations`, if those may be incomplete."""
        return self.operations(difficulty)

    def offers(self, difficulty: str) -> bool:
        """Whether it has episodes at this difficulty."""
        return True

    def request(self, key: EpisodeKey) -> str | None:
        """An episode's request, if it may come from fixed data. The audit then looks for it in both splits."""
        return None

    def mistake(self, action: Action) -> Action:
        """What a careless demonstrator sends in place of one of the reference's actions."""
        return action
