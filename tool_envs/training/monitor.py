"""What GRPO's steps leave behind: `metrics.jsonl`, `rollouts.jsonl`, and advice when there is no signal."""

import warnings
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from statistics import fmean
from typing import Any

from accelerate.utils import gather_object

from orgos_env.core import Say
from tool_envs.chat import Message
from tool_envs.records import EpisodeRecord, MetricsRecord, StopReason, append_line, layout
from tool_envs.rollouts import is_well_formed, rollout_errors
from tool_envs.tools import ToolEnv
from tool_envs.training.curriculum import AdaptiveCurriculum
from tool_envs.training.folder import RunFolder

_WINDOW = 5
_EQUAL_SHARE, _CUT_SHARE, _SOLVED_SHARE = 0.9, 0.25, 0.8


class Monitor:
    """Collects each step's rollouts from all the processes, and has the first one write them down."""

    def __init__(
        self,
        folder: RunFolder,
        group_size: int,
        stop_tokens: Collection[int],
        curriculum: AdaptiveCurriculum | None = None,
    ) -> None:
        self._curriculum = curriculum
        self._folder, self._group_size, self._stop_tokens = folder, group_size, stop_tokens
        self._rollouts: list[EpisodeRecord] = []
        self._recent: deque[MetricsRecord] = deque(maxlen=_WINDOW)
        self._warned: set[str] = set()

    def record_rollouts(
        self,
        prompts: Sequence[list[Message]],
        completions: Sequence[list[Message]],
        completion_ids: Sequence[Sequence[int]],
        environments: Sequence[ToolEnv],
        trainer_state: Any,
        **other_arguments: Any,
    ) -> list[float]:
        """A reward function that pays nothing. It is TRL's only hook that sees the rollouts."""
        records = [
            EpisodeRecord.from_episode(
                tools.env.episode,
                tools.grade,
                policy="grpo",
                stop_reason=self._stop_reason(tools, completion, ids),
                reward=tools.reward,
                errors=rollout_errors(tools, completion),
                calls=sum(not isinstance(step.action, Say) for step in tools.env.episode.trace),
                iteration=trainer_state.global_step + 1,
                messages=prompt + completion,
            )
            for prompt, completion, ids, tools in zip(
                prompts, completions, completion_ids, environments, strict=True
            )
        ]
        self._rollouts += gather_object(records)
        return [0.0] * len(records)

    def _stop_reason(self, tools: ToolEnv, completion: list[Message], ids: Sequence[int]) -> StopReason:
        episode, last = tools.env.episode, completion[-1]
        if episode.terminated and not episode.simulator.chat:  # A chat ends even on a reply that was cut.
            return "finished"
        # TRL drops a result that does not fit, which leaves its call as the last message.
        unanswered = last["role"] == "tool" or last.get("tool_calls")
        if episode.truncated:
            return "step_limit"
        return "token_limit" if unanswered or ids[-1] not in self._stop_tokens else "finished"

    def end_step(self, iteration: int, loss: float, kl: float | None) -> None:
        """Write a step's line. A step that reuses earlier rollouts has a loss, and no rewards."""
        rollouts, self._rollouts = self._rollouts, []
        if not self._folder.writes:
            return
        size = self._group_size
        groups = [rollouts[start : start + size] for start in range(0, len(rollouts), size)]
        measured = _measure(groups) | self._levels(rollouts) if groups else {}
        metrics = MetricsRecord(iteration=iteration, loss=loss, kl=kl, **measured)
        append_line(self._folder.path / layout.METRICS, metrics)
        self._folder.log(
            "TRAIN_STEP",
            step=iteration,
            reward=metrics.mean_reward,
            loss=metrics.loss,
            kl=metrics.kl,
            success=metrics.success_rate,
        )
        if groups:
            for rollout in _best_and_worst(groups[0]):
                append_line(self._folder.path / layout.ROLLOUTS, rollout)
            self._recent.append(metrics)
            self._advise()

    def _levels(self, rollouts: list[EpisodeRecord]) -> dict[str, Any]:
        if not (curriculum := self._curriculum):
            return {}
        tasks = sorted({(rollout.env, rollout.task) for rollout in rollouts})
        levels = {f"{env}/{task}": round(curriculum.level(env, task), 4) for env, task in tasks}
        return {"ladder": curriculum.difficulties, "levels": levels}

    def _advise(self) -> None:
        if len(self._recent) < _WINDOW:
            return
        equal = fmean(step.equal_groups_share or 0 for step in self._recent)
        cut = fmean(step.cut_short_share or 0 for step in self._recent)
        solved = fmean(step.success_rate or 0 for step in self._recent)
        # Groups that are equal because they all succeed are the aim of training, once it has got there.
        if equal >= _EQUAL_SHARE and solved < _SOLVED_SHARE:
            self._warn(
                "equal_rewards",
                f"In {equal:.0%} of recent groups every rollout got the same reward, so GRPO has little to "
                "learn from. Try a longer warm start, an easier first stage, or a higher num_generations.",
            )
        elif equal >= _EQUAL_SHARE:
            self._warn(
                "solved",
                f"In {equal:.0%} of recent groups every rollout got the same reward, mostly by succeeding, so "
                "GRPO has little left to learn. Try harder tasks, or fewer steps.",
            )
        elif not solved and all((step.max_reward or 0) <= 0 for step in self._recent):
            self._warn(
                "nothing_earned",
                "No recent rollout earned a reward above 0, so GRPO can teach little but to do nothing. "
                "Try a longer warm start or an easier first stage.",
            )
        if cut >= _CUT_SHARE:
            self._warn(
                "cut_short",
                f"{cut:.0%} of recent rollouts were cut short. Try a higher grpo.max_completion_length or "
                "max_turn_tokens, or a longer warm start if rollouts.jsonl shows the model rambling.",
            )

    def _warn(self, kind: str, message: str) -> None:
        if kind not in self._warned:
            self._warned.add(kind)
            self._folder.log("WARNING", kind=kind, message=message)
            warnings.warn(message, stacklevel=1)


def _reward(rollout: EpisodeRecord) -> float:
    return rollout.reward or 0.0


def _measure(groups: list[list[EpisodeRecord]]) -> dict[str, Any]:
    rollouts = [rollout for group in groups for rollout in group]
    rewards = list(map(_reward, rollouts))
    by_task = defaultdict(list)
    for rollout in rollouts:
        task = (
            rollout.turns[-1] if rollout.turns else rollout.task
        )  # A chat has one, so the turn's kind stands in.
        by_task[f"{rollout.env}/{task}"].append(_reward(rollout))
    return {
        "mean_reward": fmean(rewards),
        "min_reward": min(rewards),
        "max_reward": max(rewards),
        "success_rate": fmean(bool(rollout.success) for rollout in rollouts),
        "task_rewards": {task: fmean(values) for task, values in sorted(by_task.items())},
        "n_valid": sum(is_well_formed(rollout.errors) for rollout in rollouts),
        "n_total": len(rollouts),
        "equal_groups_share": fmean(len(set(map(_reward, group))) == 1 for group in groups),
        "cut_short_share": fmean(rollout.stop_reason == "token_limit" for rollout in rollouts),
    }


def _best_and_worst(group: list[EpisodeRecord]) -> list[EpisodeRecord]:
    """The two ends of a group, which show what GRPO moved towards and away from."""
    ranked = sorted(enumerate(group), key=lambda item: _reward(item[1]))
    return [rollout.model_copy(update={"trial": trial}) for trial, rollout in (ranked[-1], ranked[0])]
