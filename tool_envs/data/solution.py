"""An episode as its reference solution plays it."""

from collections.abc import Collection, Iterable
from functools import cached_property

from orgos_env.core import Action, Episode, EpisodeKey
from tool_envs.datasets.demos import play
from tool_envs.datasets.reply import Pick, account, giving_up, only_speaks
from tool_envs.tools import ToolEnv


class SolvedEpisode:
    """
    Attributes:
        opening: The prompt.
        messages: Each call, and then its result.
    """

    def __init__(self, tools: ToolEnv, key: EpisodeKey, *, careless: bool = False) -> None:
        self.opening, self.messages, self.start, self._gave_up = play(tools, key, careless)
        self._end = tools.env.episode
        self.trace = self._end.trace
        self.actions = [step.action for step in self.trace if step.action]

    @cached_property
    def score(self) -> float:
        return self._end.grade().score

    @cached_property
    def needed(self) -> list[str]:
        """The tools that it calls, without one that only ends an episode whose score is full already."""
        *work, last = self.actions
        ends = work and type(last).kind == "final" and not only_speaks(type(last))
        optional = ends and after(self.start, work).grade().score == self.score
        return list(dict.fromkeys(action.operation for action in (work if optional else self.actions)))

    @cached_property
    def work(self) -> list[Action]:
        """Its writes, or its reads if there are none."""
        writes = [action for action in self.actions if type(action).kind == "write"]
        return writes or [action for action in self.actions if type(action).kind == "read"]

    def calls_with(self, shown: Collection[str]) -> int:
        """How many of its calls these tools can make. Only the last can be missing."""
        return len(self.trace) - any(action.operation not in shown for action in self.actions[-1:])

    def reply(self, calls: int, pick: Pick) -> str:
        """The last one, after so many of the calls. An answer that none of them gives is given here."""
        if self._gave_up:
            return giving_up(self.trace[-1])
        speaks = any(only_speaks(type(action)) for action in self.actions[calls:])
        return account(self._end, self.trace if speaks else self.trace[:calls], pick)


def after(episode: Episode, actions: Iterable[Action]) -> Episode:
    """A fork of the episode, on which these calls were made."""
    twin = episode.fork()
    for action in actions:
        if not twin.done:
            twin.step(action)
    return twin
