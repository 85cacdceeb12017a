"""The Gymnasium adapter."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import gymnasium

from orgos_env.core.action import Action, Finish
from orgos_env.core.episode import Episode, Step
from orgos_env.core.following import Steps, replay
from orgos_env.core.grade import Grade
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT, Simulator
from orgos_env.core.spaces import ActionSpace, Observation, ObservationSpace

ObservationT = TypeVar("ObservationT", bound=Observation)


class SimulatorEnv(gymnasium.Env[ObservationT, Any], Generic[ObservationT]):
    """A simulator as a Gymnasium environment. A subclass sets `simulator` and `observation_type`.

    `task`, `difficulty` and `split` are the defaults, which the options of `reset` override for one episode.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}
    simulator: ClassVar[Simulator]
    observation_type: type[ObservationT]

    def __init__(
        self,
        task: str | None = None,
        difficulty: str = DEFAULT_DIFFICULTY,
        split: str = DEFAULT_SPLIT,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f"Unknown render_mode {render_mode!r}. Choose from: ansi.")
        # Finding out what a domain offers takes time, which is wasted on defaults that `reset` overrides.
        if task is not None or difficulty is not DEFAULT_DIFFICULTY or split != DEFAULT_SPLIT:
            self.simulator.key(0, task, difficulty, split)
        self.render_mode = render_mode
        self._defaults: dict[str, Any] = {"task": task, "difficulty": difficulty, "split": split}
        self._episode: Episode | None = None

    # The spaces are made on first use, so that a fork need not copy their generators.
    @cached_property
    def action_space(self) -> ActionSpace:  # type: ignore[override]
        return ActionSpace(self.simulator.catalog)

    @cached_property
    def observation_space(self) -> ObservationSpace:  # type: ignore[override]
        return ObservationSpace(self.observation_type)

    @property
    def episode(self) -> Episode:
        """The episode in progress. Driving it directly skips the cost of observations."""
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("There is no episode yet. Call reset first.")
        return self._episode

    @episode.setter
    def episode(self, episode: Episode) -> None:
        self._episode = episode

    @property
    def grade(self) -> Grade:
        """How the episode stands now."""
        return self.episode.grade()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ObservationT, dict[str, Any]]:
        chosen = self._defaults | (options or {})
        if unknown := chosen.keys() - self._defaults.keys():
            raise ValueError(f"Unknown option {unknown.pop()!r}. Choose from: {', '.join(self._defaults)}.")
        key = self.simulator.key(int(self.np_random.integers(2**63)) if seed is None else seed, **chosen)
        super().reset(seed=None if seed is None else key.seed)
        self.episode = Episode(self.simulator, key)
        return self._observe(), self._info(self.grade)

    def step(self, action: Any) -> tuple[ObservationT, float, bool, bool, dict[str, Any]]:
        episode = self.episode
        before = episode.state.grade().reward
        episode.step(action)
        grade = episode.state.grade()
        return (
            self._observe(),
            grade.reward - before,
            episode.terminated,
            episode.truncated,
            self._info(grade),
        )

    def render(self) -> str:
        return self.episode.render()

    def fork(self) -> Self:
        """An independent copy, in mid-episode."""
        twin = object.__new__(type(self))
        twin.__dict__.update(
            self.__dict__, _episode=self.episode.fork(), _np_random=None, _np_random_seed=None
        )
        twin.__dict__.pop("action_space", None)
        twin.__dict__.pop("observation_space", None)
        return twin

    def _observe(self) -> ObservationT:
        state, trace = self.episode.state, self.episode.trace
        message = trace[-1].message if trace else ""
        return self.observation_type(
            briefing=state.briefing,
            step_count=state.steps,
            steps_remaining=state.step_limit - state.steps,
            result=json.loads(message or "{}"),
            message=message,
            **state.view(),
        )

    def _info(self, grade: Grade) -> dict[str, Any]:
        key = self.episode.key
        return {
            "score": grade.score,
            "success": grade.success,
            "breakdown": dict(grade.breakdown),
            "task": key.task,
            "difficulty": key.difficulty,
            "split": key.split,
            "seed": key.seed,
        }


def reference_actions(env: gymnasium.Env[Any, Any], *, from_start: bool = False) -> list[Action]:
    """The actions that solve the environment's episode from where it stands, and end it. `env` is left as it is.

    With `from_start`, or once the episode has ended, they are those that solve it from its start.

    Raises:
        RuntimeError: The reference solution cannot succeed after the steps that were taken.
    """
    inner = env.unwrapped
    if not isinstance(inner, SimulatorEnv):
        raise TypeError(f"{type(inner).__name__} is not one of this library's environments.")
    now, fresh = inner.episode, Episode(inner.simulator, inner.episode.key)
    solved, taken = _solved(fresh, fresh.reference()), len(now.trace)
    actions = _actions(solved.trace)
    if from_start or now.done or not taken:
        return actions
    attempts = [_solved(now.fork(), replay(actions))]
    # A solution is written for an untouched world, so it may stumble over what it now finds.
    with suppress(Exception):
        attempts.append(_solved(now.fork(), now.reference()))
    best = max(attempts, key=lambda episode: episode.grade().score)
    if best.grade().success:
        return _actions(best.trace[taken:])
    if solved.trace[:taken] == now.trace:
        return _actions(solved.trace[taken:])
    raise RuntimeError(
        "The reference solution cannot succeed after the steps that this episode has taken. "
        "Reset with the same seed first, or pass from_start=True for the actions of a fresh episode."
    )


def _solved(episode: Episode, steps: Steps) -> Episode:
    if not episode.play(steps).done:
        episode.step(Finish())
    return episode


def _actions(trace: Sequence[Step]) -> list[Action]:
    return [step.action for step in trace if step.action]
