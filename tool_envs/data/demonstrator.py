"""From an episode to a demonstration: which tools are shown, and what is said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from orgos_env.core import Draw, EpisodeKey
from tool_envs.chat import Message, with_system_prompt
from tool_envs.data import wording
from tool_envs.data.parallel import in_turns
from tool_envs.data.solution import SolvedEpisode
from tool_envs.data.withholding import bystanders
from tool_envs.errors import UsageError
from tool_envs.records import Row
from tool_envs.rows import key_columns
from tool_envs.tools import Factory, tool_schemas
from tool_envs.tools.lookup import system_prompt
from tool_envs.tools.variants import SYSTEM_PROMPT

PATIENCE = 200
"""Episodes that are tried for one row."""


def never_solved() -> UsageError:
    return UsageError(
        f"The reference solution scored below 1 in {PATIENCE} episodes in a row. orgos audit shows why."
    )


class Demonstrator:
    """Writes the rows of one simulator."""

    def __init__(self, factory: Factory, others: int | None, parallel: float, other_prompt: float) -> None:
        self._tools, self._others = factory(), others
        self._parallel, self._other_prompt = parallel, other_prompt
        self.schemas = {schema["function"]["name"]: schema for schema in tool_schemas(self._tools)}

    def solve(self, key: EpisodeKey) -> SolvedEpisode | None:
        """`None` if the reference solution is not worth imitating."""
        solution = SolvedEpisode(self._tools, key)
        return solution if solution.score >= 1 and solution.actions else None

    def request(self, key: EpisodeKey, draw: Draw, *, withholds: bool, picky: bool) -> "SolvedRequest | None":
        if not (solution := self.solve(key)):
            return None
        # A row without a call never shows a final tool. If rows like it with calls always did, a model would
        # learn to refuse whenever that tool is missing.
        if withholds and picky and solution.needs_final:
            return None
        shown = (self._unserving if withholds else self._serving)(solution, draw)
        return SolvedRequest(self, solution, shown, withholds) if shown else None

    def _serving(self, solution: SolvedEpisode, draw: Draw) -> list[str]:
        if self._others is None:
            return list(self.schemas)
        spare = [name for name in self.schemas if name not in solution.needed]
        extra = min(draw.integer(0, self._others), len(spare))
        return draw.shuffled([*solution.needed, *draw.sample(spare, extra)])

    def _unserving(self, solution: SolvedEpisode, draw: Draw) -> list[str]:
        if self._others is None:
            return list(bystanders(solution, list(self.schemas)))
        # As many as the row would have with its calls, or the number of tools would tell which kind it is.
        size = len(solution.needed) + draw.integer(0, self._others)
        return list(islice(bystanders(solution, draw.shuffled(self.schemas)), size))

    def turns(self, solution: SolvedEpisode, shown: Sequence[str], draw: Draw) -> list[Message]:
        calls = solution.calls_with(shown)
        return in_turns(solution, calls) if draw.chance(self._parallel) else solution.messages[: 2 * calls]

    def opening(self, solution: SolvedEpisode, shown: Sequence[str], draw: Draw) -> list[Message]:
        if not draw.chance(self._other_prompt):
            return self.own_opening(solution, shown)
        return with_system_prompt(solution.opening, wording.system_prompt(draw))

    def own_opening(self, solution: SolvedEpisode, shown: Sequence[str]) -> list[Message]:
        """The simulator's, unless its system prompt names a tool that is not shown."""
        own, hidden = system_prompt(self._tools), self.schemas.keys() - shown
        return with_system_prompt(
            solution.opening, own if hidden.isdisjoint(re.findall(r"\w+", own)) else SYSTEM_PROMPT
        )


@dataclass(frozen=True)
class SolvedRequest:
    """A solved episode, and the tools drawn for it. It is `refused` if those cannot serve it."""

    demonstrator: Demonstrator
    solution: SolvedEpisode
    shown: Sequence[str]
    refused: bool

    def row(self, draw: Draw) -> Row:
        demonstrator, solution, shown = self.demonstrator, self.solution, self.shown
        turns = [] if self.refused else demonstrator.turns(solution, shown, draw)
        words = wording.apology(shown, draw) if self.refused else wording.closing(solution.actions, draw)
        return {
            "messages": [
                *demonstrator.opening(solution, shown, draw),
                *turns,
                {"role": "assistant", "content": words},
            ],
            "tools": [demonstrator.schemas[name] for name in shown],
        } | key_columns(solution.start.key)
