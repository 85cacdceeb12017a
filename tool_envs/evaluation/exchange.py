"""What a model's policy needs of whatever it answers: an episode's rollout, or a benchmark's item."""

from abc import ABC, abstractmethod
from typing import TypeVar

from tool_envs.chat import Message
from tool_envs.evaluation.replies import Reply
from tool_envs.records import StopReason
from tool_envs.tools import Schema


class Exchange(ABC):
    key: tuple[str | int, ...]
    """With the trial, it decides a local model's samples."""
    trial = 0
    messages: list[Message]
    stop_reason: StopReason | None = None
    error: str | None = None
    converts_arguments = True
    """Whether `"7"` in a local model's JSON becomes 7 for an integer parameter, as it does in TRL."""

    @property
    def turns(self) -> int:
        return sum(message["role"] == "assistant" for message in self.messages)

    @abstractmethod
    def request(self) -> tuple[list[Message], list[Schema]]:
        """The messages and the schemas to ask the policy with."""

    @abstractmethod
    def receive(self, reply: Reply) -> None:
        """Take a reply. Once there is nothing more to ask, `stop_reason` is set."""

    def is_lost(self, start: Message) -> bool:
        """Whether every reply that starts with these calls fails, so that the rest need not be written."""
        return False

    def fail(self, error: str) -> None:
        """End without a score, since no reply could be had."""
        self.stop_reason, self.error = "policy_error", error


E = TypeVar("E", bound=Exchange)
