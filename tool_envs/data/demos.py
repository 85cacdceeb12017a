"""Demonstrations: the reference solution's episodes as conversations, for `SFTTrainer`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, islice
from math import inf
from typing import TYPE_CHECKING, Any

from orgos_env.core import Draw
from orgos_env.core.chat import HOLDING_BACK
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.data.bundles import Bundler
from tool_envs.data.reserved import Reserve
from tool_envs.data.variety import PLAIN, VARIED, Variety
from tool_envs.errors import check_count, check_share
from tool_envs.records import Row, to_dataset
from tool_envs.sampling import DifficultyMix, EnvMix, episode_keys, factories_of

if TYPE_CHECKING:
    from datasets import Dataset

HOLD_BACK_SHARE = 0.15
_MOST_SKIPPED = 10


def bundles(
    env: EnvMix,
    size: int | None,
    variety: Variety,
    *,
    split: str = DEFAULT_SPLIT,
    seed: int = 0,
    **episodes: Any,
) -> Iterator[list[Row]]:
    """`size` demonstrations in all, in bundles of up to `variety.requests`. The arguments are checked at once."""
    check_count("size", size or 0)
    bundler = Bundler(factories_of(env), episode_keys(env, split=split, seed=seed, **episodes), variety)

    def stream(left: float) -> Iterator[list[Row]]:
        for position in count():
            if left <= 0:
                return
            bundle = bundler.bundle(Draw("demonstration", int(seed), position))
            yield bundle[: int(min(left, len(bundle)))]
            left -= len(bundle)

    return stream(inf if size is None else size)


def demonstrations(env: EnvMix, size: int | None, variety: Variety = PLAIN, **episodes: Any) -> Iterator[Row]:
    """The rows of `bundles`, one by one."""
    return chain.from_iterable(bundles(env, size, variety, **episodes))


def conversation(row: Row) -> Row:
    """A demonstration without the columns that name its episode."""
    return {name: row[name] for name in ("messages", "tools", "turns") if name in row}


def demo_rows(
    env: EnvMix,
    size: int | None = None,
    *,
    tasks: Iterable[str] | None = None,
    difficulty: DifficultyMix = DEFAULT_DIFFICULTY,
    split: str = DEFAULT_SPLIT,
    seed: int = 0,
    tools: int | None = None,
    no_tool_share: float = 0.0,
    parallel_share: float = VARIED.parallel_share,
    other_prompt_share: float = VARIED.other_prompt_share,
    hold_back_share: float = HOLD_BACK_SHARE,
    allow: Iterable[str] = (),
) -> Iterator[Row]:
    """Stream solved episodes for `SFTTrainer`: `messages`, `tools`, and the columns that name the episode.

    An episode whose reference solution scores below 1 is skipped. The arguments are checked at once.

    A chat's row is a whole conversation, and `turns` has the kind of each of the user's. It keeps its system
    prompt and all its tools, so `tools` and `no_tool_share` are refused.

    Args:
        env: As for `make_dataset`, like `tasks`, `difficulty`, `split` and `seed`.
        size: The number of rows, or `None` for no end. The first n do not depend on it.
        tools: Show each row the tools that it needs and up to this many others. `None` shows all.
        no_tool_share: The share of rows that no tool shown can serve, and that are answered in words.
        parallel_share: The share of tickets that send their independent calls in one message. A chat always does.
            Set 0 for a chat template that takes one call at a time.
        other_prompt_share: The share of rows that have another system prompt, or none. Your own is always kept.
        hold_back_share: The share of a chat's turns that may ask, confirm or decline. Conversations are skipped to
            keep to it, since with more a briefly tuned model refuses what it can do. 1 skips none.
        allow: Any of `test`, `transfer` and `held_out`, whose episodes are otherwise refused.
    """
    Reserve(allow).check(factories_of(env), split)
    variety = replace(
        VARIED,
        tools=tools,
        no_tool_share=no_tool_share,
        parallel_share=parallel_share,
        other_prompt_share=other_prompt_share,
    )
    check_count("size", size or 0)
    check_share("hold_back_share", hold_back_share)
    rows = demonstrations(env, None, variety, tasks=tasks, difficulty=difficulty, split=split, seed=seed)
    return islice(_thinned(rows, hold_back_share), size)


def _thinned(rows: Iterable[Row], share: float) -> Iterator[Row]:
    """Without the chats that hold back beyond the share. Where nearly all do, some are kept all the same."""
    room, skipped = 0.0, 0
    for row in rows:
        gain = sum(share - (kind in HOLDING_BACK) for kind in row.get("turns", ()))
        if room + gain >= 0 or skipped == _MOST_SKIPPED:
            room, skipped = max(room + gain, 0), 0
            yield row
        else:
            skipped += 1


def make_demos(
    env: EnvMix,
    size: int,
    *,
    tasks: Iterable[str] | None = None,
    difficulty: DifficultyMix = DEFAULT_DIFFICULTY,
    split: str = DEFAULT_SPLIT,
    seed: int = 0,
    careless: float = 0.0,
    allow: Iterable[str] = (),
) -> "Dataset":
    """The episodes of `make_dataset`, solved, as the columns `messages` and `tools`, and a chat's `turns`.

    Train on them with `SFTConfig(max_length=None, assistant_only_loss=True)`. `careless` is the share of
    episodes in which the demonstrator makes the task's typical mistake, and gives up if that is refused.
    `allow` is as for `demo_rows`.
    """
    Reserve(allow).check(factories_of(env), split)
    variety = Variety(careless=careless)
    demos = demonstrations(env, size, variety, tasks=tasks, difficulty=difficulty, split=split, seed=seed)
    if rows := list(map(conversation, demos)):
        return to_dataset(rows)
    return to_dataset([{"messages": [], "tools": []}]).select([])
