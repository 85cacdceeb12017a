"""Bundles: demonstrations that show the same tools, so that a trainer can read their schemas once.

The schemas are most of a short demonstration. Against the same ones, a model also sees what tells the tools apart.
A demonstration that stands alone is a bundle of one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from orgos_env.core import Draw, EpisodeKey
from orgos_env.core.result import to_text
from tool_envs.data.demonstrator import Demonstrator, Setting
from tool_envs.data.solution import SolvedEpisode
from tool_envs.data.variety import Variety
from tool_envs.data.withholding import bystanders
from tool_envs.errors import UsageError
from tool_envs.records import Row
from tool_envs.tools import Factory

_PATIENCE = 200  # Episodes that are tried for one bundle.
_TRIES = 5  # Episodes drawn for each further place in a bundle. Most need a tool that it does not show.
_MOST_ALIKE = 3  # Requests that need the same tools.
_MOST_CHARACTERS = 7_000  # Of the messages, which is about 1,800 tokens.


class Bundler:
    """Makes bundles from endless episodes, and keeps the refusals at their share."""

    def __init__(
        self, factories: Mapping[str, Factory], keys: Iterable[EpisodeKey], variety: Variety
    ) -> None:
        self._demonstrators = {name: Demonstrator(each, variety) for name, each in factories.items()}
        self._variety, self._run = variety, 1 + _TRIES * (variety.requests - 1)
        self._runs = in_runs(keys, self._run)
        self._rows = self._refusals = 0

    def bundle(self, draw: Draw) -> list[Row]:
        """Its first request decides the setting. That is a refusal the more often, the more of them are owed."""
        served_places = max(1.0, self._variety.requests * (1 - self._variety.no_tool_share))
        refused = draw.chance(self._owed / served_places)
        for run in islice(self._runs, max(1, _PATIENCE // self._run)):
            demonstrator = self._demonstrators[run[0].env]
            if self._run > 1 and (drawn := demonstrator.solve_alike(run[0])):
                return _fitting(demonstrator.conversation(each, draw) for each in drawn)
            solutions = filter(None, map(demonstrator.solve, run))
            for leader in solutions:
                if leader.start.simulator.chat:
                    alike = self._conversations(leader, solutions)
                    return _fitting(demonstrator.conversation(each, draw) for each in alike)
                if setting := demonstrator.setting(leader, refused, draw):
                    row = (demonstrator.refused if refused else demonstrator.served)(leader, setting, draw)
                    self._count(refused)
                    if self._run == 1:
                        return [row]
                    return _fitting(self._requests(row, leader, solutions, demonstrator, setting, draw))
        if refused:
            raise UsageError(
                f"In {_PATIENCE} episodes, no tool was left to show once the needed ones were withheld, or "
                "the reference solution scored below 1. Set the share of rows without a tool to 0."
            )
        raise UsageError(
            f"The reference solution scored below 1 in {_PATIENCE} episodes in a row. orgos audit shows why."
        )

    def _conversations(
        self, leader: SolvedEpisode, others: Iterable[SolvedEpisode]
    ) -> Iterable[SolvedEpisode]:
        """They have one system prompt, since a template may put that before the schemas."""
        alike = (each for each in others if each.opening[0] == leader.opening[0])
        return chain([leader], islice(alike, self._variety.requests - 1))

    @property
    def _owed(self) -> float:
        """The refusals that are missing from their share, with the next row counted."""
        return self._variety.no_tool_share * (self._rows + 1) - self._refusals

    def _count(self, refused: bool) -> None:
        self._rows += 1
        self._refusals += refused

    def _requests(
        self,
        first: Row,
        leader: SolvedEpisode,
        others: Iterable[SolvedEpisode],
        demonstrator: Demonstrator,
        setting: Setting,
        draw: Draw,
    ) -> Iterator[Row]:
        """The leader's row, and those of the other requests that fit its setting. Each counts once it is taken."""
        yield first
        alike, places = Counter([frozenset(leader.needed)]), self._variety.requests - 1
        # A bundle that a refusal leads is there to make up their share.
        catches_up = not demonstrator.serves(leader, setting)
        for solution in others:
            owes, kind = self._owed >= 1, frozenset(solution.needed)
            if refused := owes and setting.in_words and _unserved(solution, setting):
                yield demonstrator.refused(solution, setting, draw)
            elif (owes and catches_up) or alike[kind] == _MOST_ALIKE:
                continue
            elif demonstrator.serves(solution, setting):
                yield demonstrator.served(solution, setting, draw)
                alike[kind] += 1
            else:
                continue
            self._count(refused)
            if not (places := places - 1):
                return


def _fitting(rows: Iterable[Row]) -> list[Row]:
    """The first, and as many more as a bundle has room for."""
    bundle, room = list[Row](), _MOST_CHARACTERS
    for row in rows:
        room -= len(to_text([message for message in row["messages"] if message["role"] != "system"]))
        if bundle and room < 0:
            break
        bundle.append(row)
    return bundle


def _unserved(solution: SolvedEpisode, setting: Setting) -> bool:
    return list(bystanders(solution, setting.shown)) == list(setting.shown)


def in_runs(keys: Iterable[EpisodeKey], length: int) -> Iterator[list[EpisodeKey]]:
    """Of endless keys, runs of one simulator's, in the shares of the mix."""
    keys, waiting = iter(keys), defaultdict[str, list[EpisodeKey]](list)
    for first in keys:
        if length == 1:
            yield [first]
            continue
        while len(waiting[first.env]) < length:
            waiting[(key := next(keys)).env].append(key)
        yield waiting[first.env][:length]
        del waiting[first.env][:length]
