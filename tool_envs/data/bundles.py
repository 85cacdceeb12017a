"""Bundles: demonstrations that show the same tools, so that a trainer can read their schemas once.

The schemas are most of a short demonstration. Against the same ones, a model also sees what tells the tools apart.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from orgos_env.core import Draw, EpisodeKey
from orgos_env.core.result import to_text
from tool_envs.chat import Message, with_system_prompt
from tool_envs.data import wording
from tool_envs.data.demonstrator import PATIENCE, Demonstrator, never_solved
from tool_envs.data.parallel import in_turns
from tool_envs.data.solution import SolvedEpisode
from tool_envs.data.withholding import bystanders
from tool_envs.records import Row

_TRIES = 5  # Episodes that are drawn for each place in a bundle. Most need a tool that it does not show.
_MOST_ALIKE = 3  # Requests that need the same tools.
_MOST_CHARACTERS = 7_000  # Of the messages, which is about 1,800 tokens.


@dataclass
class Bundler:
    """The settings are the keys of a recipe's `warm_start`."""

    demonstrators: Mapping[str, Demonstrator]
    requests: int
    tools: int | None
    no_tool_share: float
    first_reply_share: float
    always_close: bool
    _made: Counter[str] = field(default_factory=Counter, init=False)

    def bundles(self, keys: Iterable[EpisodeKey], draw: Draw) -> Iterator[list[Row]]:
        """One for each run of a simulator's episodes, without end."""
        failures = 0
        for run in in_runs(keys, _TRIES * self.requests):
            solutions = [each for key in run if (each := self.demonstrators[key.env].solve(key))]
            if (failures := 0 if solutions else failures + len(run)) >= PATIENCE:
                raise never_solved()
            if solutions:
                yield self._bundle(self.demonstrators[run[0].env], solutions, draw)

    def _bundle(self, demonstrator: Demonstrator, solutions: list[SolvedEpisode], draw: Draw) -> list[Row]:
        working = [each for each in solutions if type(each.actions[0]).kind != "final"]
        short = bool(working) and draw.chance(self.first_reply_share)
        closing = [each for each in solutions if self.always_close and each.needs_final]
        solutions = working if short else closing or solutions
        # A first reply closes nothing, so the tools that would are left out.
        left_out = _final_tools(solutions[0]) if short else set()
        shown = self._shown(demonstrator, solutions[0], left_out, short, draw)
        schemas = [demonstrator.schemas[name] for name in shown]

        replies: list[tuple[SolvedEpisode, list[Message]]] = []
        alike, room = Counter[frozenset[str]](), _MOST_CHARACTERS
        places = max(1, round(self.requests * (1 - self.no_tool_share)))
        for solution in solutions:
            needed = frozenset(solution.needed) - left_out
            if needed.issubset(shown) and alike[needed] < _MOST_ALIKE and len(replies) < places:
                messages = _served(solution, shown, short)
                room -= len(to_text([solution.opening[-1], messages]))
                if replies and room < 0:
                    break
                replies.append((solution, messages))
                alike[needed] += 1
        self._made["served"] += len(replies)

        for solution in solutions:
            if len(replies) < self.requests and self._owes_a_refusal() and _unserved(solution, shown):
                replies.append((solution, [_said(wording.PLAIN_APOLOGY)]))
                self._made["refused"] += 1

        other = wording.system_prompt(draw)

        def opening(solution: SolvedEpisode) -> list[Message]:
            if short:
                return with_system_prompt(solution.opening, other)
            return demonstrator.own_opening(solution, shown)

        return [
            {"messages": opening(solution) + messages, "tools": schemas} for solution, messages in replies
        ]

    def _shown(
        self, demonstrator: Demonstrator, first: SolvedEpisode, left_out: set[str], short: bool, draw: Draw
    ) -> list[str]:
        names = [name for name in demonstrator.schemas if name not in left_out]
        if self.tools is None:
            return names
        needed = [name for name in names if name in first.needed]
        spare = [name for name in names if name not in needed]
        others = min(draw.integer(0, self.tools // 2 if short else self.tools), len(spare))
        return draw.shuffled(needed + draw.sample(spare, others))

    def _owes_a_refusal(self) -> bool:
        """Not every bundle can hold refusals, so the others make up for it."""
        return self._made["refused"] + 1 <= self.no_tool_share * (self._made.total() + 1)


def in_runs(keys: Iterable[EpisodeKey], length: int) -> Iterator[list[EpisodeKey]]:
    """Of endless keys, runs of one simulator's, in the shares of the mix."""
    keys, waiting = iter(keys), defaultdict[str, list[EpisodeKey]](list)
    for first in keys:
        while len(waiting[first.env]) < length:
            waiting[(key := next(keys)).env].append(key)
        yield waiting[first.env][:length]
        del waiting[first.env][:length]


def _final_tools(solution: SolvedEpisode) -> set[str]:
    return {name for name, action in solution.start.simulator.catalog.items() if action.kind == "final"}


def _served(solution: SolvedEpisode, shown: list[str], short: bool) -> list[Message]:
    """No wording or order of calls is drawn: in a short training, the loss of guessing it would drown the rest."""
    turns = in_turns(solution, solution.calls_with(shown))
    return turns[:1] if short else [*turns, _said(wording.plain_closing(solution.actions))]


def _unserved(solution: SolvedEpisode, shown: list[str]) -> bool:
    """Whether none of the tools can do its work, or end the episode with the reason."""
    catalog = solution.start.simulator.catalog
    if any(name not in catalog or catalog[name].kind == "final" for name in shown):
        return False
    return list(bystanders(solution, shown)) == shown


def _said(words: str) -> Message:
    return {"role": "assistant", "content": words}
