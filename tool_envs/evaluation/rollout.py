"""One trial in progress: what the policy is shown, and what its replies do."""

from typing import Literal

from orgos_env.core import Episode, EpisodeKey, Finish, Refusal
from tool_envs.chat import Message, action_prompt, answer_calls, call_message, open_episode
from tool_envs.evaluation.replies import Reply, assistant_message
from tool_envs.records import EpisodeRecord, StopReason
from tool_envs.tools import Schema, ToolEnv

Protocol = Literal["tools", "json"]

_UNREADABLE = "(unreadable)"


class Rollout:
    """Whatever the protocol, `messages` holds tool calls, and replaying them gives the same score."""

    def __init__(
        self, tools: ToolEnv, schemas: list[Schema], key: EpisodeKey, trial: int, protocol: Protocol
    ) -> None:
        self.key, self.trial, self.protocol = key, trial, protocol
        self.messages = open_episode(tools, key)
        self.turns = 0
        self.stop_reason: StopReason | None = None
        self.error: str | None = None
        self._tools, self._schemas = tools, schemas
        self._prompt_tokens: int | None = None
        self._completion_tokens: int | None = None

    @property
    def episode(self) -> Episode:
        return self._tools.env.episode

    def request(self) -> tuple[list[Message], list[Schema]]:
        """The messages and the schemas to ask the policy with."""
        if self.protocol == "json":
            return [{"role": "user", "content": action_prompt(self._tools)}], []
        return self.messages, self._schemas

    @property
    def operations(self) -> list[str]:
        """The simulator's operations that are on offer."""
        names = (schema["function"]["name"] for schema in self._schemas)
        return [name for name in names if name in self.episode.simulator.catalog]

    def receive(self, reply: Reply) -> None:
        """Make the reply's calls. As in TRL, a reply without one ends the rollout."""
        self.turns += 1
        if reply.prompt_tokens is not None and reply.completion_tokens is not None:
            self._prompt_tokens = (self._prompt_tokens or 0) + reply.prompt_tokens
            self._completion_tokens = (self._completion_tokens or 0) + reply.completion_tokens
        message = reply.message
        if self.protocol == "json" and "tool_calls" not in message and message["content"].strip():
            message, answers = self._read_action(reply)
        else:
            answers = answer_calls(self._tools, message)
        self.messages += [message, *answers]
        if not answers:
            self.stop_reason = "token_limit" if reply.cut else "finished"
        elif self.episode.terminated:
            self.stop_reason = "finished"
        # A tool that a user wrote by hand takes no step, so the turns are bounded too.
        elif self.episode.truncated or self.turns >= self.episode.state.step_limit:
            self.stop_reason = "step_limit"

    def _read_action(self, reply: Reply) -> tuple[Message, list[Message]]:
        """The reply with its JSON action as a tool call, and the answer to that."""
        message, episode = reply.message, self.episode
        try:
            action = episode.simulator.catalog.parse(message["content"])
        except Refusal as refusal:
            if reply.cut:
                return message, []
            # Stored as a call of no tool: in a replay too, that costs a step and changes nothing.
            episode.refuse(refusal)
            stand_in = assistant_message({**message, "tool_calls": [{"name": _UNREADABLE}]})
            return stand_in, [{"role": "tool", "name": _UNREADABLE, "content": episode.trace[-1].message}]
        if isinstance(action, Finish):
            return message, []
        message = call_message(action) | message
        return message, answer_calls(self._tools, message)

    def fail(self, error: str) -> None:
        """End without a score, since no reply could be had."""
        self.stop_reason, self.error = "policy_error", error

    def record(self, policy: str) -> EpisodeRecord:
        outcome: dict[str, object] = {"reward": self._tools.reward}
        if self.stop_reason == "policy_error":
            outcome = {"score": None, "success": None, "breakdown": {}, "goals": {}, "error": self.error}
        return EpisodeRecord.from_grade(
            self.key,
            self._tools.grade,
            revision=self.episode.simulator.revision,
            trial=self.trial,
            policy=policy,
            stop_reason=self.stop_reason,
            messages=self.messages,
            calls=sum(message["role"] == "tool" for message in self.messages),
            prompt_tokens=self._prompt_tokens,
            completion_tokens=self._completion_tokens,
            **outcome,
        )
