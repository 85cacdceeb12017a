"""All that is fixed when an episode is built."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from orgos_env.core import Action, Steps
from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.case import Case, Request
from orgos_env.engine.authoring.difficulty import Difficulty
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.authoring.workflow import AnyWorkflow
from orgos_env.engine.data.world import Change
from orgos_env.engine.runtime.outline import Outline


class Given(NamedTuple):
    """The briefing as data."""

    requests: Sequence[tuple[AnyWorkflow, Request]]
    hints: Mapping[str, str]
    limits: Mapping[Rule, Any]


@dataclass(slots=True, eq=False, repr=False)
class Plan:
    """Shared by an episode and its forks, and never changed.

    Attributes:
        goal: The requests, as the briefing words them.
        play_reference: Plays the reference solution in a copy of the episode. It gives the ledger at the end,
            and the changes that each call made.
        repeats_rows: Whether a later page of a list starts with the last row of the page before.
    """

    task: str
    apps: Mapping[str, App]
    difficulty: Difficulty
    outline: Outline
    given: Given
    cases: Sequence[Case]
    goal: str
    repeats_rows: bool
    solve: Callable[[Given], Steps]
    play_reference: Callable[[], tuple[Any, Sequence[tuple[Action, Sequence[Change]]]]]

    def usual(self, rule: Rule) -> Any:
        """A rule's value before any change of policy."""
        return self.given.limits[rule] if rule.options else rule.standing
