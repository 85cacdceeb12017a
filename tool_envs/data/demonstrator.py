"""From an episode to a demonstration: which tools are shown, and what is said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from orgos_env.core import Draw, EpisodeKey
from orgos_env.core.result import to_text
from tool_envs.chat import Message, with_system_prompt
from tool_envs.data import wording
from tool_envs.data.parallel import in_turns
from tool_envs.data.solution import SolvedEpisode
from tool_envs.data.withholding import bystanders
from tool_envs.records import Row
from tool_envs.tools import Factory, tool_schemas
from tool_envs.tools.lookup import system_prompt
from tool_envs.tools.variants import SYSTEM_PROMPT

_BARE_SHARE = 0.7


class Demonstrator:
    """Writes the rows of one simulator."""

    def __init__(self, factory: Factory, others: int | None, parallel: float, other_prompt: float) -> None:
        self._tools, self._others = factory(), others
        self._parallel, self._other_prompt = parallel, other_prompt
        self.schemas = {schema["function"]["name"]: schema for schema in tool_schemas(self._tools)}

    def request(self, key: EpisodeKey, draw: Draw, *, withholds: bool, picky: bool) -> "SolvedRequest | None":
        solution = SolvedEpisode(self._tools, key)
        if solution.score < 1 or not solution.actions:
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
        # Only a last call that the score does not need can be missing from those shown.
        calls = len(solution.actions) - (solution.actions[-1].operation not in shown)
        return in_turns(solution, calls) if draw.chance(self._parallel) else solution.messages[: 2 * calls]

    def opening(self, solution: SolvedEpisode, shown: Sequence[str], draw: Draw) -> list[Message]:
        opening, bare = solution.opening, solution.start.state.bare_request
        if draw.chance(self._other_prompt):
            if bare and draw.chance(_BARE_SHARE):
                opening = [{"role": "user", "content": bare}]
            return with_system_prompt(opening, wording.system_prompt(draw))
        own, hidden = system_prompt(self._tools), self.schemas.keys() - shown
        return with_system_prompt(
            opening, own if hidden.isdisjoint(re.findall(r"\w+", own)) else SYSTEM_PROMPT
        )


@dataclass(frozen=True)
class SolvedRequest:
    """A solved episode, and the tools drawn for it. It is `refused` if those cannot serve it."""

    demonstrator: Demonstrator
    solution: SolvedEpisode
    shown: Sequence[str]
    refused: bool

    @property
    def key(self) -> EpisodeKey:
        return self.solution.start.key

    @property
    def can_close(self) -> bool:
        """Whether a tool that ends the episode is shown."""
        catalog = self.solution.start.simulator.catalog
        return any(catalog[name].kind == "final" for name in self.shown if name in catalog)

    @cached_property
    def characters(self) -> int:
        """About how long its messages are."""
        return len(to_text(self.solution.opening + ([] if self.refused else self.solution.messages)))

    def row(self, shown: Sequence[str], draw: Draw, *, plain: bool = False) -> Row:
        """With `plain`, the last reply is not drawn from many wordings."""
        demonstrator, solution, actions = self.demonstrator, self.solution, self.solution.actions
        turns = [] if self.refused else demonstrator.turns(solution, shown, draw)
        if plain:
            words = wording.PLAIN_APOLOGY if self.refused else wording.plain_closing(actions)
        else:
            words = wording.apology(shown, draw) if self.refused else wording.closing(actions, draw)
        return {
            "messages": [
                *demonstrator.opening(solution, shown, draw),
                *turns,
                {"role": "assistant", "content": words},
            ],
            "tools": [demonstrator.schemas[name] for name in shown],
        }

    def served_by(self, tools: Sequence[str]) -> bool:
        """Whether any of them may do its work, or could end the episode with the reason."""
        return not self._bystanders.issuperset(tools)

    @cached_property
    def _bystanders(self) -> set[str]:
        return set(bystanders(self.solution, self.demonstrator.schemas))
