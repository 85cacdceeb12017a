"""Demonstrations that vary in all that a model should not depend on."""

from collections.abc import Iterable, Iterator
from itertools import count, islice
from numbers import Integral
from typing import Any

from orgos_env.core import Draw
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.data.bundles import Bundler
from tool_envs.data.demonstrator import PATIENCE, Demonstrator, never_solved
from tool_envs.errors import UsageError
from tool_envs.records import Row
from tool_envs.sampling import DifficultyMix, EnvMix, episode_keys, factories_of

_PICKY = 12
_HALF = 0.5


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
    parallel_share: float = _HALF,
    other_prompt_share: float = _HALF,
) -> Iterator[Row]:
    """Stream solved episodes for `SFTTrainer`: `messages`, `tools`, and the columns that name the episode.

    An episode whose reference solution scores below 1 is skipped. The arguments are checked at once.

    Args:
        env: As for `make_dataset`, like `tasks`, `difficulty`, `split` and `seed`.
        size: The number of rows, or `None` for no end. The first n do not depend on it.
        tools: Show each row the tools that it needs and up to this many others. `None` shows all.
        no_tool_share: The share of rows that no tool shown can serve, and that are answered in words.
        parallel_share: The share of rows that send their independent calls in one turn.
        other_prompt_share: The share of rows that have another system prompt, or none. Most of them also
            show the request without the rest of its briefing, if it needs none of that.
    """
    keys = episode_keys(env, tasks=tasks, difficulty=difficulty, split=split, seed=seed)
    shares = {"no_tool": no_tool_share, "parallel": parallel_share, "other_prompt": other_prompt_share}
    for name, share in shares.items():
        if not 0 <= share <= 1:
            raise UsageError(f"{name}_share is a share from 0 to 1, not {share!r}.")
    for name, number in {"size": size, "tools": tools}.items():
        if number is not None and not (isinstance(number, Integral) and number >= 0):
            raise UsageError(f"{name} must be a whole number from 0, not {number!r}.")
    demonstrators = _demonstrators(env, tools, parallel_share, other_prompt_share)

    def row(position: int) -> Row:
        draw = Draw("demonstration", int(seed), position)
        withholds = draw.chance(no_tool_share)
        for attempt, key in enumerate(islice(keys, PATIENCE)):
            if made := demonstrators[key.env].request(key, draw, withholds=withholds, picky=attempt < _PICKY):
                return made.row(draw)
        if withholds:
            raise UsageError(
                f"In {PATIENCE} episodes, no tool was left to show once the needed ones were withheld, or "
                "the reference solution scored below 1. Set the share of rows without a tool to 0."
            )
        raise never_solved()

    return map(row, islice(count(), size))


def demo_bundles(
    env: EnvMix,
    size: int,
    *,
    requests: int,
    tools: int | None,
    no_tool_share: float,
    first_reply_share: float,
    always_close: bool,
    **episodes: Any,
) -> Iterator[list[Row]]:
    """`size` demonstrations in all, in bundles of up to `requests`."""
    bundler = Bundler(
        _demonstrators(env, tools), requests, tools, no_tool_share, first_reply_share, always_close
    )
    bundles = bundler.bundles(episode_keys(env, **episodes), Draw("bundles", episodes["seed"]))
    while size > 0:
        yield (bundle := next(bundles)[:size])
        size -= len(bundle)


def _demonstrators(
    env: EnvMix, tools: int | None, parallel: float = _HALF, other_prompt: float = _HALF
) -> dict[str, Demonstrator]:
    return {
        name: Demonstrator(factory, tools, parallel, other_prompt)
        for name, factory in factories_of(env).items()
    }
