"""One trial in progress: what the policy is shown, and what its replies do."""

from collections import Counter
from typing import Any, Literal

from orgos_env.core import Episode, EpisodeKey, Finish, Refusal, Say
from tool_envs.chat import (
    Message,
    action_prompt,
    answer_calls,
    answer_reply,
    call_message,
    open_episode,
    renderable,
    with_system_prompt,
)
from tool_envs.evaluation.exchange import Exchange
from tool_envs.evaluation.replies import Reply, assistant_message
from tool_envs.records import EpisodeRecord
from tool_envs.records.formats import TOKENS, failure
from tool_envs.tools import Schema, ToolEnv

CallProtocol = Literal["tools", "json"]

_UNREADABLE = "(unreadable)"


class Rollout(Exchange):
    """Whatever the protocol, `messages` holds tool calls, and replaying them gives the same score."""

    key: EpisodeKey

    def __init__(
        self,
        tools: ToolEnv,
        schemas: list[Schema],
        key: EpisodeKey,
        trial: int,
        protocol: CallProtocol,
        system_prompt: str | None = None,
    ) -> None:
        self.key, self.trial, self.protocol = key, trial, protocol
        self.messages, self._is_chat = open_episode(tools, key), tools.env.simulator.chat
        self._system: list[Message] = [{"role": "system", "content": system_prompt}] if system_prompt else []
        if system_prompt is not None:
            policy = tools.env.episode.chat.system_prompt if self._is_chat else ""
            self.messages = with_system_prompt(
                self.messages, "\n\n".join(filter(None, [system_prompt, policy]))
            )
        self._tools, self._schemas = tools, schemas
        self._replies: list[Reply] = []
        self._errors: Counter[str] = Counter()  # Those that never reached the simulator.

    @property
    def episode(self) -> Episode:
        return self._tools.env.episode

    def request(self) -> tuple[list[Message], list[Schema]]:
        if self.protocol == "json":
            return [*self._system, {"role": "user", "content": action_prompt(self._tools)}], []
        return list(map(renderable, self.messages)), self._schemas

    @property
    def operations(self) -> list[str]:
        """The simulator's operations that are on offer."""
        names = (schema["function"]["name"] for schema in self._schemas)
        return [name for name in names if name in self.episode.simulator.catalog]

    def receive(self, reply: Reply) -> None:
        """Make the reply's calls. As in TRL, a reply without one ends the rollout, unless a user answers it."""
        self._replies.append(reply)
        message = reply.message
        spoke = reply.unparsed or message["content"].strip()
        if self.protocol == "json" and "tool_calls" not in message and spoke:
            message, answers = self._read_action(reply)
        else:
            # A server's complaint is not the model's reply.
            heard = self._is_chat and "tool_calls" not in message and not (reply.unparsed or reply.refused)
            answers = (
                answer_reply(self._tools, message["content"]) if heard else answer_calls(self._tools, message)
            )
            if reply.unparsed or reply.leaves_call_as_text:
                self._errors["unparsed_call"] += 1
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
            # A server's complaint quotes the model, and must not be played.
            action = episode.simulator.catalog.parse("?" if reply.unparsed else message["content"])
        except Refusal as refusal:
            if reply.cut:
                return message, []
            # Stored as a call of no tool: in a replay too, that costs a step and changes nothing.
            episode.refuse(refusal)
            stand_in = assistant_message({**message, "tool_calls": [{"name": _UNREADABLE}]})
            return stand_in, [{"role": "tool", "name": _UNREADABLE, "content": episode.trace[-1].message}]
        if isinstance(action, Finish):
            return message, []
        if isinstance(action, Say):
            return message | {"content": action.text}, answer_reply(self._tools, action.text)
        message = call_message(action) | message
        return message, answer_calls(self._tools, message)

    def record(self, policy: str) -> EpisodeRecord:
        if self._is_chat and not self.episode.done:
            self.episode.step(Finish())  # Until a chat has a reply or an end, it has no reward.
        ending = {"stop_reason": self.stop_reason, "reward": self._tools.reward}
        grade = self._tools.grade
        return EpisodeRecord.from_episode(
            self.episode,
            grade,
            trial=self.trial,
            policy=policy,
            messages=self.messages,
            calls=sum(message["role"] == "tool" for message in self.messages),
            errors=Counter(grade.errors) + self._errors,
            **_usage([reply for reply in self._replies if not reply.refused]),
            **(ending if self.error is None else failure(self.error)),
        )


def _usage(replies: list[Reply]) -> dict[str, Any]:
    """A record's keys for its usage. One reply without counts leaves them unknown, rather than too low."""
    usage: dict[str, Any] = {
        "latencies": [round(reply.seconds, 4) for reply in replies if reply.seconds is not None] or None
    }
    if all(None not in (reply.prompt_tokens, reply.completion_tokens) for reply in replies):
        for name in TOKENS:
            counts = [count for reply in replies if (count := getattr(reply, name)) is not None]
            usage[name] = sum(counts) if counts else None
    return usage
