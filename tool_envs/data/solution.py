"""An episode as its reference solution plays it."""

from collections.abc import Collection, Iterable
from functools import cached_property

from orgos_env.core import Action, Episode, EpisodeKey
from tool_envs.chat import open_episode
from tool_envs.datasets import demonstrate
from tool_envs.tools import ToolEnv


class SolvedEpisode:
    """
    Attributes:
        opening: The prompt.
        messages: Each call, and then its result.
        start: The episode before any call, to fork and never to play.
    """

    def __init__(self, tools: ToolEnv, key: EpisodeKey) -> None:
        self.opening = open_episode(tools, key)
        self.start = tools.env.episode
        self.messages = demonstrate(tools, key)[len(self.opening) : -1]
        self.score = tools.grade.score
        self.trace = tools.env.episode.trace
        self.actions = [step.action for step in self.trace if step.action]

    @cached_property
    def needed(self) -> list[str]:
        """The tools that it calls, without one that only ends an episode whose score is full already."""
        *work, last = self.actions
        optional = work and type(last).kind == "final" and after(self.start, work).grade().score == self.score
        return list(dict.fromkeys(action.operation for action in (work if optional else self.actions)))

    def calls_with(self, shown: Collection[str]) -> int:
        """How many of its calls these tools can make. Only a last one that is not needed can be missing."""
        return len(self.actions) - (self.actions[-1].operation not in shown)

    @property
    def needs_final(self) -> bool:
        return any(self.start.simulator.catalog[name].kind == "final" for name in self.needed)


def after(episode: Episode, actions: Iterable[Action]) -> Episode:
    """A fork of the episode, on which these calls were made."""
    twin = episode.fork()
    for action in actions:
        if not twin.done:
            twin.step(action)
    return twin
