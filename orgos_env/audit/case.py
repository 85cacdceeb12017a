"""One episode under audit: its reference solution, and the means to play variations of it."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, TypeVar

from orgos_env.audit.checks import fingerprint
from orgos_env.core import Action, Episode, EpisodeKey, Refusal, Result, SimulatorEnv, Steps, Traps
from orgos_env.core.episode import Step
from orgos_env.core.following import Script

T = TypeVar("T")

OTHER_WORDS = "Something else entirely."
_SAMPLE = 6  # Variations of one kind per episode. All of them would take quadratic time, and seeds are many.
_CALLS_PER_STEP = 10  # Some calls may be free, but a task in which all are must not hang the audit.


class AuditedEpisode:
    """The probes share this, so they play only on forks.

    Attributes:
        env: The one instance that the whole audit reuses.
        previous: The episode audited before this one, as its reference left it.
        mishaps: What the task's code raised while the audit was `venturing`.
    """

    def __init__(self, env: SimulatorEnv[Any], key: EpisodeKey, previous: Episode | None) -> None:
        self.env, self.key, self.previous = env, key, previous
        self.simulator, self.bounds = env.simulator, env.simulator.bounds_at(key.difficulty)
        self.draw = key.draw().stream("audit")
        self.mishaps: list[Exception] = []
        self._latest: tuple[tuple[Step, ...], Action] | None = None

    def fresh(self) -> Episode:
        return Episode(self.simulator, self.key)

    @cached_property
    def start(self) -> Episode:
        return self.fresh()

    @cached_property
    def traps(self) -> Traps:
        return self.start.state.traps()

    @cached_property
    def solved(self) -> Episode:
        episode = self.fresh()
        return episode.play(episode.reference(), partial(self.step, episode))

    @cached_property
    def expected(self) -> str:
        return fingerprint(self.solved)

    @cached_property
    def calls(self) -> list[Action]:
        """The reference's calls that went through. Retries are left out, as a variation moves the faults."""
        return [action for action, _ in self._exchanges]

    @cached_property
    def results(self) -> list[Result]:
        """The result of each of `calls`."""
        return [result for _, result in self._exchanges]

    @cached_property
    def _exchanges(self) -> list[tuple[Action, Result]]:
        """A call that failed may still have gone through. It did if its recovery has no need to send it again."""
        trace, exchanges, replay, resume = self.solved.trace, [], self.start.fork(), 0
        for at, (action, message, error) in enumerate(trace):
            if action and self.traps.recover:
                self.step(replay, action)
            if not action or at < resume:
                continue
            if not error:
                exchanges.append((action, json.loads(message)))
            elif self.traps.recover and action.kind != "read" and error in self.traps.transient_errors:
                result = self._recover(twin := replay.fork(), action, json.loads(message))
                recovery = twin.trace[at + 1 :]
                again = [step.action for step in recovery if step.action and step.action.kind != "read"]
                if "error" not in result and trace[: len(twin.trace)] == twin.trace:
                    resume = len(twin.trace)
                    exchanges.append(([action, *again][-1], result))
                elif "error" not in result and not again:
                    exchanges.append((action, result))
        return exchanges

    @cached_property
    def prefixes(self) -> list[Episode]:
        """The episode after none of `calls`, after one, and so on to all."""
        episodes = [self.start]
        for action in self.calls:
            episodes.append(self.play(episodes[-1].fork(), [action]))
        return episodes

    @property
    def last_open(self) -> int:
        """The length of the longest prefix that leaves the episode running."""
        return len(self.calls) - self.prefixes[-1].done

    def step(self, episode: Episode, action: Action) -> Result:
        self._latest = episode.trace, action
        if len(episode.trace) > _CALLS_PER_STEP * episode.state.step_limit:
            raise RuntimeError("The episode never reaches its step limit.")
        return episode.step(action)

    @contextmanager
    def venturing(self) -> Iterator[None]:
        """For a play that the audit made up. If it raises, it was not tried, which is less than a finding."""
        try:
            yield
        except Exception as error:
            self.mishaps.append(error)

    def varied(self, action: Action, arguments: object) -> Action | None:
        """The same operation with other arguments, if they are valid."""
        try:
            return self.simulator.catalog.build(action.operation, arguments)
        except Refusal:
            return None

    def attempt(self) -> list[Action]:
        """The calls of the episode last played, even if the last of them raised."""
        if self._latest is None:
            return []
        trace, action = self._latest
        return [*(step.action for step in trace if step.action), action]

    def insist(self, episode: Episode, action: Action) -> Result:
        """Send a call, and see it through any passing fault."""
        result = self.step(episode, action)
        while result.get("error") in self.traps.transient_errors and not episode.done:
            if self.traps.recover:
                return self._recover(episode, action, result)
            result = self.step(episode, action)
        return result

    def _recover(self, episode: Episode, action: Action, result: Result) -> Result:
        def steps() -> Steps:
            nonlocal result
            if recover := episode.state.traps().recover:
                result = yield from recover(action, result)

        episode.play(steps(), partial(self.step, episode))
        return result

    def play(self, episode: Episode, actions: Iterable[Action]) -> Episode:
        for action in actions:
            if episode.done:
                break
            self.insist(episode, action)
        return episode

    def splice(self, begin: int, end: int, actions: Iterable[Action]) -> Episode:
        """Play the solution with `actions` in place of `calls[begin:end]`."""
        return self.play(self.prefixes[begin].fork(), [*actions, *self.calls[end:]])

    def run(self, position: int, script: Callable[[Traps], Script | None]) -> Episode:
        """Play a prefix of the solution, and then one of the task's own scripts."""
        episode = self.prefixes[position].fork()
        play = script(episode.state.traps())
        return episode.play(play(), partial(self.insist, episode)) if play else episode

    def some(self, variations: Sequence[T]) -> list[T]:
        return self.draw.sample(variations, min(len(variations), _SAMPLE))
