"""What the page's episode browser is given. A place is a stage of a run, or an evaluation that stands alone."""

import warnings
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple, TypedDict

from tool_envs.errors import UsageError
from tool_envs.reporting.source import Source, earlier_stage
from tool_envs.reporting.transcripts import choose
from tool_envs.statistics import pair


class Place(TypedDict):
    run: str
    stage: str
    earlier: int | None
    """The place that the answer would compare it with."""
    refusals: dict[int, str]
    """Why it cannot be compared with other places."""


class Browser(NamedTuple):
    places: list[Place]
    transcripts: list[str]
    shown: int
    total: int
    """Episodes, each counted once however often it was played."""


def fill_browser(sources: Sequence[Source], budget: int) -> Browser:
    """With as many episodes as fit in `budget` bytes."""
    held = [(source, s) for source in sources for s in (*source.stages, *source.rollouts) if s.transcripts]
    stages = [stage for _, stage in held]
    numbers = {id(stage): number for number, stage in enumerate(stages)}
    places = []
    for source, stage in held:
        earlier = numbers.get(id(earlier_stage(stage, source, sources)))
        places.append(Place(run=source.name, stage=stage.name, earlier=earlier, refusals={}))

    everything = [each._replace(place=at) for at, stage in enumerate(stages) for each in stage.transcripts]
    chosen = choose(everything, budget)
    shown = {transcript.key for transcript in chosen}
    records = [[record for record in stage.records if record.key in shown] for stage in stages]
    for a, b in combinations(range(len(stages)), 2):
        try:
            with warnings.catch_warnings(action="ignore"):  # The answer has given them.
                pair(records[a], records[b])
        except UsageError as error:
            places[a]["refusals"][b] = places[b]["refusals"][a] = str(error)
    total = len({transcript.key for transcript in everything})
    return Browser(places, [transcript.json for transcript in chosen], len(shown), total)
