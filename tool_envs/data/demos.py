"""Demonstrations that vary in all that a model should not depend on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from numbers import Integral

from orgos_env.core import Draw, EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.chat import Message, with_system_prompt
from tool_envs.data import wording
from tool_envs.data.parallel import in_turns
from tool_envs.data.solution import SolvedEpisode
from tool_envs.data.withholding import bystanders
from tool_envs.errors import UsageError
from tool_envs.records import Row
from tool_envs.rows import key_columns
from tool_envs.sampling import DifficultyMix, EnvMix, episode_keys, factories_of
from tool_envs.tools import Factory, tool_schemas
from tool_envs.tools.lookup import system_prompt
from tool_envs.tools.variants import SYSTEM_PROMPT

_PATIENCE = 200  # Episodes that are tried for one row.
_PICKY = 12
_BARE_SHARE = 0.7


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
    parallel_share: float = 0.5,
    other_prompt_share: float = 0.5,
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
    shares = {"no_tool": no_tool_share, "parallel": parallel_share, "other_prompt": other_prompt_share}
    for name, share in shares.items():
        if not 0 <= share <= 1:
            raise UsageError(f"{name}_share is a share from 0 to 1, not {share!r}.")
    for name, number in {"size": size, "tools": tools}.items():
        if number is not None and not (isinstance(number, Integral) and number >= 0):
            raise UsageError(f"{name} must be a whole number from 0, not {number!r}.")
    keys = episode_keys(env, tasks=tasks, difficulty=difficulty, split=split, seed=seed)
    authors = {
        name: _Author(factory, tools, parallel_share, other_prompt_share)
        for name, factory in factories_of(env).items()
    }

    def row(position: int) -> Row:
        draw = Draw("demonstration", int(seed), position)
        withholds = draw.chance(no_tool_share)
        for attempt, key in enumerate(islice(keys, _PATIENCE)):
            if made := authors[key.env].row(key, draw, withholds=withholds, picky=attempt < _PICKY):
                return made
        if withholds:
            raise UsageError(
                f"In {_PATIENCE} episodes, no tool was left to show once the needed ones were withheld, or "
                "the reference solution scored below 1. Set the share of rows without a tool to 0."
            )
        raise UsageError(
            f"The reference solution scored below 1 in {_PATIENCE} episodes in a row. orgos audit shows why."
        )

    return map(row, islice(count(), size))


class _Author:
    """Writes the rows of one simulator."""

    def __init__(self, factory: Factory, others: int | None, parallel: float, other_prompt: float) -> None:
        self._tools, self._others = factory(), others
        self._parallel, self._other_prompt = parallel, other_prompt
        self._schemas = {schema["function"]["name"]: schema for schema in tool_schemas(self._tools)}

    def row(self, key: EpisodeKey, draw: Draw, *, withholds: bool, picky: bool) -> Row | None:
        solution = SolvedEpisode(self._tools, key)
        if solution.score < 1 or not solution.actions:
            return None
        # A row without a call never shows a final tool. If rows like it with calls always did, a model would
        # learn to refuse whenever that tool is missing.
        if withholds and picky and solution.needs_final:
            return None
        if not (written := (self._unserved if withholds else self._served)(solution, draw)):
            return None
        shown, replies = written
        return {
            "messages": [*self._opening(solution, shown, draw), *replies],
            "tools": [self._schemas[name] for name in shown],
            **key_columns(key),
        }

    def _served(self, solution: SolvedEpisode, draw: Draw) -> tuple[Sequence[str], list[Message]]:
        shown = list(self._schemas)
        if self._others is not None:
            needed = solution.needed
            spare = [name for name in shown if name not in needed]
            extra = min(draw.integer(0, self._others), len(spare))
            shown = draw.shuffled([*needed, *draw.sample(spare, extra)])
        # Only a last call that the score does not need can be missing from those shown.
        calls = len(solution.actions) - (solution.actions[-1].operation not in shown)
        turns = in_turns(solution, calls) if draw.chance(self._parallel) else solution.messages[: 2 * calls]
        return shown, [*turns, _saying(wording.closing(solution.actions, draw))]

    def _unserved(self, solution: SolvedEpisode, draw: Draw) -> tuple[Sequence[str], list[Message]] | None:
        if self._others is None:
            shown = list(bystanders(solution, list(self._schemas)))
        else:
            # As many as the row would have with its calls, or the number of tools would tell which kind it is.
            size = len(solution.needed) + draw.integer(0, self._others)
            shown = list(islice(bystanders(solution, draw.shuffled(self._schemas)), size))
        return (shown, [_saying(wording.apology(shown, draw))]) if shown else None

    def _opening(self, solution: SolvedEpisode, shown: Sequence[str], draw: Draw) -> list[Message]:
        opening, bare = solution.opening, solution.start.state.bare_request
        if draw.chance(self._other_prompt):
            if bare and draw.chance(_BARE_SHARE):
                opening = [{"role": "user", "content": bare}]
            return with_system_prompt(opening, wording.system_prompt(draw))
        own, hidden = system_prompt(self._tools), self._schemas.keys() - shown
        return with_system_prompt(
            opening, own if hidden.isdisjoint(re.findall(r"\w+", own)) else SYSTEM_PROMPT
        )


def _saying(text: str) -> Message:
    return {"role": "assistant", "content": text}
