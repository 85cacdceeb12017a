"""An episode as its reference solution plays it."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from orgos_env.core import Action, Episode, EpisodeKey, Finish, Result, Say, State
from orgos_env.core.following import follow
from tool_envs.chat import Message, answer_calls, answer_reply, call_message, open_episode, said
from tool_envs.data.parallel import in_turns
from tool_envs.data.reply import Pick, account, first, giving_up, only_speaks
from tool_envs.tools import ToolEnv


class Point(NamedTuple):
    """A right message of a chat: its position in the whole conversation, and the episode as it stood before it."""

    position: int
    before: Episode
    actions: Sequence[Action]


class SolvedEpisode:
    """Making one plays the reference solution, and leaves `tools` at its end.

    A careless demonstrator sends the task's mistake for each action, and gives up when one is refused.

    Attributes:
        opening: The prompt.
        messages: Each call, and then its result. In a chat, also each reply, and then the user's next message.
        start: The episode before any call, to fork and never to play.
    """

    def __init__(
        self,
        tools: ToolEnv,
        key: EpisodeKey,
        *,
        careless: bool = False,
        turn: int | None = None,
        state: State | None = None,
    ) -> None:
        self.opening, self.messages = open_episode(tools, key, turn, state), list[Message]()
        self._end, self._gave_up = tools.env.episode, False
        self.start = self._end.fork()
        follow(self._end.reference(), lambda action: self._send(tools, action, careless))
        self.trace = self._end.trace[len(self.start.trace) :]
        self.actions = [step.action for step in self.trace if step.action]

    def _send(self, tools: ToolEnv, action: Action, careless: bool) -> Result | None:
        if isinstance(action, Finish):
            return None
        episode = self._end
        if isinstance(action, Say):
            self.messages += [said(action.text), *answer_reply(tools, action.text)]
            return None if episode.done else {}
        sent = episode.simulator.tasks[episode.key.task].mistake(action) if careless else action
        call = call_message(sent)
        (answer,) = answer_calls(tools, call)
        self.messages += [call, answer]
        result: Result = json.loads(answer["content"])
        self._gave_up = "error" in result and sent != action
        return None if self._gave_up or episode.done else result

    @cached_property
    def completion(self) -> list[Message]:
        """All that follows the prompt. A chat's independent calls share a message."""
        if self.start.simulator.chat:
            return in_turns(self.start, self.trace, self.messages)
        return [*self.messages, self.reply(len(self.trace))]

    def turns(self) -> dict[int, list[Point]]:
        """A chat's own messages, by the turn that they are part of."""
        turns, episode, actions = defaultdict[int, list[Point]](list), self.start, iter(self.actions)
        for position, message in enumerate(self.completion, len(self.opening)):
            if message["role"] == "assistant":
                own = [*islice(actions, len(message.get("tool_calls", ())) or 1)]
                turns[episode.chat.at].append(Point(position, episode, own))
                episode = after(episode, own)
        return turns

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

    def reply(self, calls: int, pick: Pick = first) -> Message:
        """The last one, after so many of the calls. An answer that none of them gives is given here."""
        if self._gave_up:
            return said(giving_up(self.trace[-1]))
        speaks = any(only_speaks(type(action)) for action in self.actions[calls:])
        return said(account(self._end, self.trace if speaks else self.trace[:calls], pick))


def demonstrate(tools: ToolEnv, key: EpisodeKey, *, careless: bool = False) -> list[Message]:
    """The whole conversation of a `SolvedEpisode`."""
    solution = SolvedEpisode(tools, key, careless=careless)
    return solution.opening + solution.completion


def after(episode: Episode, actions: Iterable[Action]) -> Episode:
    """A fork of the episode, on which these calls were made."""
    twin = episode.fork()
    for action in actions:
        if not twin.done:
            twin.step(action)
    return twin
