"""Policies that are asked for one reply at a time, from several threads, and that can fail."""

import copy
import queue
import threading
from abc import abstractmethod
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeAlias

from tool_envs.chat import Message
from tool_envs.evaluation.agents import digest_of
from tool_envs.evaluation.exchange import E
from tool_envs.evaluation.policy import Policy
from tool_envs.evaluation.replies import Reply, assistant_message
from tool_envs.tools import Schema

Agent: TypeAlias = Callable[[list[Message], list[Schema]], object]
"""A user's policy: from the messages and the tools' schemas to the next assistant message."""

Ask: TypeAlias = Callable[[list[Message], list[Schema]], Reply]

_ATTEMPTS = 3
_ERROR_LIMIT = 300


class PolicyError(Exception):
    """No reply could be had, even after retries. That is the infrastructure's fault, not the agent's."""


class ThreadedPolicy(Policy):
    @abstractmethod
    def conversation(self) -> Ask:
        """What gets the replies of one rollout, or raises `PolicyError`."""

    def play(self, rollouts: Iterator[E], concurrency: int) -> Iterator[E]:
        abandoned = threading.Event()
        if concurrency == 1:
            yield from (self._finish(rollout, abandoned) for rollout in rollouts)
            return
        ended: queue.SimpleQueue[E | BaseException] = queue.SimpleQueue()

        def work(rollout: E) -> None:
            try:
                ended.put(self._finish(rollout, abandoned))
            except BaseException as error:
                ended.put(error)

        running = 0
        try:
            while True:
                for rollout in islice(rollouts, concurrency - running):
                    # Daemons, where an executor would make Ctrl-C wait for every request in flight.
                    threading.Thread(target=work, args=(rollout,), daemon=True).start()
                    running += 1
                if not running:
                    return
                outcome = ended.get()
                running -= 1
                if isinstance(outcome, BaseException):
                    raise outcome
                yield outcome
        finally:
            abandoned.set()

    def _finish(self, rollout: E, abandoned: threading.Event) -> E:
        ask = self.conversation()
        while not (rollout.stop_reason or abandoned.is_set()):
            try:
                reply = ask(*rollout.request())
            except PolicyError as error:
                rollout.fail(one_line(error))
            else:
                rollout.receive(reply)
        return rollout


def one_line(error: object) -> str:
    return " ".join(str(error).split())[:_ERROR_LIMIT]


class FunctionPolicy(ThreadedPolicy):
    """A user's own agent. A turn in which it raises is tried again."""

    def __init__(self, agent: Agent) -> None:
        self.name = str(getattr(agent, "__name__", type(agent).__name__))
        self.digest, self._agent = digest_of(agent), agent

    def conversation(self) -> Ask:
        return self._ask

    def _ask(self, messages: list[Message], schemas: list[Schema]) -> Reply:
        for _ in range(_ATTEMPTS):
            try:
                # A copy, so that an agent that edits its history cannot edit the record.
                return Reply(assistant_message(self._agent(copy.deepcopy(messages), list(schemas))))
            except Exception as error:
                problem = f"{type(error).__name__}: {error}"
        raise PolicyError(problem)
