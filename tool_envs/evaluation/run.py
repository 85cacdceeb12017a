"""`evaluate`: play a plan's trials, store each as it ends, and summarize."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from operator import methodcaller
from pathlib import Path
from typing import Any, get_args

from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from tool_envs.errors import UsageError, check_count
from tool_envs.evaluation.folder import claim
from tool_envs.evaluation.named import as_policy
from tool_envs.evaluation.plan import Attempt, make_plan
from tool_envs.evaluation.policy import Policy, as_stored
from tool_envs.evaluation.rollout import CallProtocol, Rollout
from tool_envs.evaluation.threaded import Agent
from tool_envs.records import EpisodeRecord, Settings, Summary, append_line, layout, read_episodes, write_json
from tool_envs.records.files import expand
from tool_envs.rows import Rows
from tool_envs.sampling import DifficultyMix, EnvMix
from tool_envs.statistics import check_prices, summarize
from tool_envs.tools import tool_schemas
from tool_envs.tools.sets import identities_of

Gather = Callable[[list[Any]], list[Any]]

_ROUND = 256  # The trials that each of several processes plays between two gatherings.


def evaluate(
    policy: str | Agent | Policy,
    env: EnvMix = "orgos",
    *,
    episodes: int | Rows,
    trials: int = 1,
    concurrency: int = 1,
    out: str | Path | None = None,
    tasks: Iterable[str] | None = None,
    difficulty: DifficultyMix = DEFAULT_DIFFICULTY,
    split: str = "test",
    seed: int = 0,
    protocol: CallProtocol = "tools",
    resume: bool = False,
    shard: tuple[int, int] = (0, 1),
    gather: Gather | None = None,
    progress: Callable[[int, int], None] | None = None,
    system_prompt: str | None = None,
    prices: Mapping[str, float] | None = None,
) -> Summary:
    """Score a policy, and return the summary.

    Args:
        policy: A function from the messages and the tools' schemas to the next assistant message, a name
            as `orgos eval --policy` takes it, an `HFPolicy` or an `OpenAIPolicy`.
        env: A name, a domain file, a factory, "package.module:Class", or several, such as `suite()`.
        episodes: Episodes for each task of each simulator. Or a dataset, or a file of rows, to play the episodes
            that it names. `env` then only has to give the simulators that their names alone cannot find.
            A chat's rows name conversations, and each is played once, from its first turn.
        trials: Samples of each episode.
        concurrency: How many threads ask the policy at once. An `HFPolicy` batches instead.
        out: The folder for `episodes.jsonl` and `summary.json`. Without it nothing is stored.
        tasks: By default, all of them.
        difficulty: A name; a list, for `episodes` of each; or a mix such as `{"easy": 0.4, "hard": 0.6}`.
        split: `train`, `test` or `transfer`.
        seed: Evaluations with different seeds share no episode. Each task and difficulty gets the episodes
            that `make_dataset` gives for it alone, with this seed and split.
        protocol: `tools`, or `json` to send only `action_prompt` at each step.
        resume: Complete the evaluation in `out`, which must have the same policy, options and simulators.
        shard: This process's rank, and the number of processes that split the trials.
        gather: With several processes, what joins their lists, such as `accelerate.utils.gather_object`.
            Each process then gets the whole summary, and only the first one writes.
        progress: Called with the number of trials that have ended, and their total.
        system_prompt: In place of the tools' own, and sent with either protocol. "" leaves it out.
            In a chat it comes before the episode's own, which holds the date and the policy.
        prices: For the summary's cost: those of a million `input`, `output` and `cached` tokens.
    """
    rank, world = shard
    check_count("concurrency", concurrency, 1)
    if protocol not in get_args(CallProtocol):
        raise UsageError(f"Unknown protocol {protocol!r}. Choose from: {', '.join(get_args(CallProtocol))}.")
    if resume and out is None:
        raise UsageError("--resume needs --out, the folder of the evaluation to complete.")
    if not 0 <= rank < world or (world > 1 and gather is None):
        raise UsageError(
            "shard is (rank, processes) with the rank from 0, and several processes need gather."
        )
    checked_prices = None if prices is None else check_prices(prices)
    plan = make_plan(
        env, episodes=episodes, trials=trials, tasks=tasks, difficulty=difficulty, split=split, seed=seed
    )
    player, gather = as_policy(policy), gather or list
    schemas = {name: tool_schemas(factory) for name, factory in plan.factories.items()}

    def play(chosen: Iterable[Attempt]) -> Iterator[EpisodeRecord]:
        rollouts = (
            Rollout(plan.factories[key.env](), schemas[key.env], key, trial, protocol, system_prompt)
            for key, trial in chosen
        )
        # A generator would keep each rollout's world alive while the next is played.
        return map(methodcaller("record", player.name), player.play(rollouts, concurrency))

    folder = expand(out) if out is not None and rank == 0 else None
    claimed: AbstractContextManager[set[Attempt]] = nullcontext(set())
    if folder:
        options = plan.options() | {"protocol": protocol} | player.options()
        if system_prompt is not None:
            options["system_prompt"] = dict.fromkeys(plan.factories, system_prompt)
        identities, options = identities_of(plan.factories), as_stored(options)
        settings = Settings.of(identities, policy=player.name, policy_digest=player.digest, options=options)
        claimed = claim(folder, settings, plan, resume=resume)
    with claimed as scored:
        earlier = read_episodes(folder / layout.EPISODES) if folder and scored else ()
        scored = gather([scored])[0]
        left = (trial for trial in plan if trial not in scored)
        records = play(left) if world == 1 else _in_rounds(play, left, shard, gather)
        records = _announced(records, folder, progress, len(scored), len(plan))
        summary: Summary = gather([summarize(chain(earlier, records), trials, checked_prices)])[0]
        if folder:
            write_json(folder / layout.SUMMARY, summary)
    return summary


def _in_rounds(
    play: Callable[[Iterable[Attempt]], Iterator[EpisodeRecord]],
    trials: Iterator[Attempt],
    shard: tuple[int, int],
    gather: Gather,
) -> Iterator[EpisodeRecord]:
    """The records of all processes. Rounds keep memory flat, and bound what a kill can lose."""
    rank, world = shard
    while chosen := list(islice(trials, _ROUND * world)):
        yield from gather(list(play(chosen[rank::world])))


def _announced(
    records: Iterator[EpisodeRecord],
    folder: Path | None,
    progress: Callable[[int, int], None] | None,
    done: int,
    total: int,
) -> Iterator[EpisodeRecord]:
    """Pass the records on, once each is stored and counted."""
    warned = False
    if progress:
        progress(done, total)
    for count, record in enumerate(records, done + 1):
        if folder:
            append_line(folder / layout.EPISODES, record)
        if record.error and not warned:
            warned = True
            warnings.warn(f"The policy failed, so an episode has no score. {record.error}", stacklevel=2)
        if progress:
            progress(count, total)
        yield record
