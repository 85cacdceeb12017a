"""What a line of each log holds. `docs/formats.md` describes the keys."""

import math
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from orgos_env.core.draw import EpisodeKey
from orgos_env.core.episode import Episode
from orgos_env.core.grade import Grade
from orgos_env.core.identity import Identity, identity_of

FORMAT = 1

StopReason = Literal["finished", "step_limit", "token_limit", "policy_error"]

TOKENS = ("prompt_tokens", "completion_tokens", "cached_tokens", "reasoning_tokens")
_GRADED = ("score", "success", "breakdown", "goals", "violations", "damage", "errors")

# Far beyond any real figure, and small enough that sums, squares and a figure's axes cannot overflow.
_LARGEST = 1e100
_MISSING = ("", "na", "n/a", "none", "null")


def _moderate(value: float) -> float:
    if abs(value) > _LARGEST:
        raise PydanticCustomError("moderate", "Input should be within ±{most}", {"most": str(_LARGEST)})
    return value


Count = Annotated[int, Field(ge=0, le=2**53)]
Real = Annotated[float, Field(allow_inf_nan=False), AfterValidator(_moderate)]
Score = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]


def _gap(value: object) -> object:
    if isinstance(value, str) and value.strip().lower() in _MISSING:
        return None
    with suppress(ValueError):
        if isinstance(value, str | float) and not math.isfinite(float(value)):
            return None
    return value


Number = Annotated[Real | None, BeforeValidator(_gap)]
"""A measurement that may be missing. NaN and infinity count as missing, since JSON has neither."""


class StoredModel(BaseModel):
    """Unknown keys are ignored, so that a later release can add some without raising `format`."""

    model_config = ConfigDict(defer_build=True, frozen=True)


class Versioned(StoredModel):
    """A whole line or file."""

    format: int = FORMAT

    @model_validator(mode="before")
    @classmethod
    def _refuse_newer(cls, data: Any) -> Any:
        # Before the other keys, whose errors would hide the cause.
        found = str(data.get("format")).strip().removesuffix(".0") if isinstance(data, dict) else ""
        if found.isdecimal() and float(found) > FORMAT:
            raise ValueError(
                f"it is format {found:.20}, and this release reads up to {FORMAT}. Upgrade orgos-env"
            )
        return data


class TurnRecord(StoredModel):
    """The verdict on a turn that a conversation reached."""

    turn: Count
    kind: str
    passed: bool
    calls_right: bool
    """Whether it would have passed on its calls alone."""
    reason: str = ""
    start: Count | None = None
    """The position of its first message. Its last is the one before the next turn's first."""


class EpisodeRecord(Versioned):
    """A line of `episodes.jsonl` or `rollouts.jsonl`."""

    env: str
    revision: Count
    digest: str | None = None
    """It changes with any edit to the simulator. The first release stored one only for domains."""
    task: str
    difficulty: str
    split: str
    seed: int
    tags: tuple[str, ...] = ()
    """What the request exercises, such as paging."""
    trial: Count = 0
    policy: str
    score: Score | None
    success: bool | None
    """Like the score, `None` if the stop reason is `policy_error`."""
    breakdown: dict[str, Real] = {}
    stop_reason: StopReason
    reward: Number = None
    """What the trainer was paid, which differs from the score after harm, or if the reward is reshaped."""
    goals: dict[str, bool] = {}
    violations: tuple[str, ...] = ()
    damage: tuple[str, ...] = ()
    errors: dict[str, Annotated[int, Field(ge=0, le=2**20)]] = {}  # So that their sums are still counts.
    calls: Count | None = None
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    cached_tokens: Count | None = None
    """Those of the prompt tokens that the server had in its cache."""
    reasoning_tokens: Count | None = None
    """Those of the completion tokens that were reasoning."""
    latencies: list[Annotated[Real, Field(ge=0)]] | None = None
    """The seconds that each reply took."""
    iteration: Count | None = None
    """The training step that sampled a rollout."""
    error: str | None = None
    """What went wrong, for a `policy_error`."""
    turns: tuple[str, ...] | None = None
    """In a chat, the kind of each of the user's turns."""
    verdicts: tuple[TurnRecord, ...] | None = None
    messages: list[dict[str, Any]] = []

    @model_validator(mode="after")
    def _scored_unless_failed(self) -> Self:
        if (self.score is None) != (self.stop_reason == "policy_error"):
            raise ValueError("score must be null if stop_reason is policy_error, and a number otherwise")
        return self

    @classmethod
    def from_episode(cls, episode: Episode, grade: Grade, **fields: Any) -> Self:
        """The record of a graded episode. `fields` gives the other keys, and overrides these."""
        identity = identity_of(episode.simulator)
        known = {"revision": identity.revision, "digest": identity.digest, "tags": episode.state.tags}
        graded = {name: getattr(grade, name) for name in _GRADED}
        if episode.simulator.chat:
            graded |= _conversation(episode, fields.get("messages", []))
        return cls.model_validate(episode.key._asdict() | known | graded | fields)

    @property
    def key(self) -> EpisodeKey:
        """Equal for the trials of one episode, and for that episode under two policies."""
        return EpisodeKey(self.env, self.task, self.difficulty, self.split, self.seed)

    @property
    def identity(self) -> Identity:
        """That of the simulator on which it was played."""
        return Identity(self.env, self.revision, self.digest or "")

    @property
    def reached_goals(self) -> dict[str, bool]:
        """A chat has a goal for each turn. One that was never reached says nothing about its kind."""
        return dict(islice(self.goals.items(), len(self.verdicts))) if self.verdicts else self.goals

    @property
    def unmet_goals(self) -> list[str]:
        return [goal for goal, met in self.reached_goals.items() if not met]

    @property
    def unreached(self) -> tuple[str, ...]:
        """The kinds of the turns before which a chat ended."""
        return self.turns[self.verdicts[-1].turn + 1 :] if self.turns and self.verdicts else ()

    @property
    def calls_right(self) -> bool:
        """Whether a chat reached every turn, and would have passed each on its calls alone."""
        verdicts = self.verdicts or ()
        return bool(verdicts) and not self.unreached and all(each.calls_right for each in verdicts)


def _conversation(episode: Episode, messages: list[dict[str, Any]]) -> dict[str, Any]:
    """A record's keys for a chat. The reference took any turns before one that is graded alone."""
    chat, verdicts = episode.chat, []
    first = heard = chat.alone or 0
    starts = dict(enumerate(at for at, message in enumerate(messages) if message["role"] == "user"))
    for turn, verdict in zip(range(first, chat.at + 1), chat.verdicts, strict=False):
        verdicts.append(TurnRecord(turn=turn, start=starts.get(heard), **verdict._asdict()))
        heard += 1 + verdict.asked
    return {"turns": [each.kind for each in chat.turns[: first + len(chat.verdicts)]], "verdicts": verdicts}


def failure(error: str) -> dict[str, Any]:
    """The keys of an episode that has no score, since the infrastructure failed."""
    unscored: dict[str, Any] = {"score": None, "success": None, "reward": None, "breakdown": {}, "goals": {}}
    return unscored | {"verdicts": None, "stop_reason": "policy_error", "error": error}


class MetricsRecord(Versioned):
    """A line of `metrics.jsonl`. All but the iteration is optional, so other trainers' logs read too."""

    iteration: Count
    mean_reward: Number = None
    min_reward: Number = None
    max_reward: Number = None
    success_rate: Number = None
    task_rewards: dict[str, Number] = {}
    n_valid: Count | None = None
    n_total: Count | None = None
    equal_groups_share: Number = None
    cut_short_share: Number = None
    loss: Number = None
    kl: Number = None
    ladder: list[str] | None = None
    """An adaptive curriculum's difficulties, from the easiest."""
    levels: dict[str, Real] | None = None
    """Where the tasks of this step stood after it, as positions in `ladder`."""
