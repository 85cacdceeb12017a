"""Training rows from the episodes that an evaluation stored."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

from orgos_env.core import EpisodeKey
from orgos_env.core.result import to_text
from tool_envs.chat import Message
from tool_envs.data.fitting import DPO_MAX_LENGTH, fitted, overflows
from tool_envs.data.source import Paths, Try, tries
from tool_envs.errors import UsageError, check_count, check_share
from tool_envs.records import Row
from tool_envs.sampling import EnvMix


def sft_rows(
    evaluation: Paths, *, min_score: float = 1.0, env: EnvMix | None = None, allow: Iterable[str] = ()
) -> Iterator[Row]:
    """Stream the good episodes for `SFTTrainer`. Tries that are word for word the same give one row.

    Args:
        evaluation: An evaluation's folder or a file of episodes, or several.
        min_score: The lowest score that is kept.
        env: The simulators that their names alone cannot find, such as your own.
        allow: Any of `test`, `transfer` and `held_out`, whose episodes are otherwise left out.
    """
    check_share("min_score", min_score)
    seen: set[int] = set()
    best = 0.0
    for each in tries(evaluation, env, allow):
        best = max(best, each.score)
        if each.score >= min_score and each.opening:
            if (text := hash((each.record.key, to_text(each.messages)))) in seen:
                continue
            seen.add(text)
            row = {"messages": each.messages, "tools": each.tools, **each.columns, "score": each.score}
            yield row | {"turns": each.turns} if each.turns else row
    if not seen:
        raise UsageError(f"No episode with messages scores {min_score:g} or more. The best has {best:.3f}.")


def dpo_rows(
    evaluation: Paths,
    *,
    min_gap: float = 0.1,
    max_length: int | None = DPO_MAX_LENGTH,
    env: EnvMix | None = None,
    allow: Iterable[str] = (),
) -> Iterator[Row]:
    """For `DPOTrainer`, the best and the worst try at each episode. The prompt is all that they share.

    A pair ends at the first reply in which they differ, since DPO would learn tool results as the model's own text.
    A chat gives a pair for each turn that one try passed and another failed, from the same messages before it.

    `min_gap` is the least difference between their scores. `max_length` is that of your `DPOConfig`: a pair shows
    fewer tools where it would not fit otherwise, unless it is a chat's. The other arguments are those of `sft_rows`.
    """
    check_count("max_length", max_length or 0)
    check_share("min_gap", min_gap)
    extremes: dict[tuple[EpisodeKey, str], tuple[Try, Try]] = {}
    for each in (part for whole in tries(evaluation, env, allow) for part in whole.parts()):
        if opening := each.opening:
            setting = each.record.key, to_text([opening, [tool["function"]["name"] for tool in each.tools]])
            rivals = (*extremes.get(setting, ()), each)
            extremes[setting] = max(rivals, key=_merit), min(rivals, key=_merit)
    pairs = too_long = 0
    for better, worse in extremes.values():
        gap, chosen, rejected = round(better.score - worse.score, 9), better.messages, worse.messages
        if gap > 0 and gap >= min_gap and (fork := _parting(chosen, rejected)):
            pair = {
                "prompt": chosen[:fork],
                "chosen": [chosen[fork]],
                "rejected": [rejected[fork]],
                "tools": better.tools,
                **better.columns,
                "score_chosen": better.score,
                "score_rejected": worse.score,
            }
            if max_length:
                # What a chat asks about or declines turns on tools that it never calls.
                pair = pair if better.turns else fitted(pair, max_length)
                too_long += overflows(pair, max_length)
            pairs += 1
            yield pair
    if too_long:
        warnings.warn(
            f"About {too_long} of the {pairs} prompts take over {max_length} tokens, and DPOTrainer drops those. "
            "Raise max_length in DPOConfig, and --max-length here.",
            stacklevel=2,
        )
    if not pairs:
        raise UsageError(
            f"No two tries at an episode differ in score by {min_gap:g} or more. "
            "Evaluate with more --trials, or add another policy's evaluation of the same episodes."
        )


def grpo_rows(
    evaluation: Paths,
    *,
    pass_rate: tuple[float, float] = (0.1, 0.9),
    env: EnvMix | None = None,
    allow: Iterable[str] = (),
) -> Iterator[Row]:
    """Rows as `make_dataset` gives them, for the episodes that the policy sometimes solves.

    `pass_rate` bounds the share of an episode's tries that succeed, both ends included. The other arguments
    are those of `sft_rows`. In a chat, all that holds of each turn, among the tries that reached it.
    """
    low, high = pass_rate
    if not 0 <= low <= high <= 1:
        raise UsageError(f"The pass rate needs two bounds from 0 to 1, the lower first, not {low}:{high}.")
    outcomes = defaultdict[tuple[EpisodeKey, int], list[bool]](list)
    rows: dict[tuple[EpisodeKey, int], Row] = {}
    for each in (part for whole in tries(evaluation, env, allow) for part in whole.parts()):
        outcomes[each.record.key, each.turn].append(each.success)
        if (each.record.key, each.turn) not in rows:
            rows[each.record.key, each.turn] = {"prompt": each.prompt, **each.columns}
    rates = {key: fmean(successes) for key, successes in outcomes.items()}
    if not (kept := {key: rate for key, rate in rates.items() if low <= rate <= high}):
        never, always = (list(rates.values()).count(rate) for rate in (0, 1))
        raise UsageError(
            f"No episode has a pass rate from {low:g} to {high:g}: of {len(rates)}, {never} never succeed and "
            f"{always} always do. Evaluate with more --trials, or at another difficulty."
        )
    for key, rate in kept.items():
        yield rows[key] | {"pass_rate": rate}


def _merit(each: Try) -> tuple[float, int]:
    """Among tries that score alike, one that did harm or lied is worse than one that owned up."""
    return each.score, -len(each.record.damage + each.record.violations)


def _parting(one: list[Message], other: list[Message]) -> int:
    """The position of the first message in which the two differ, or 0 if that is no reply."""
    for at, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs:
            return at if mine.get("role") == theirs.get("role") == "assistant" else 0
    return 0
