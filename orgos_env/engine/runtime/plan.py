"""All that is fixed when an episode is built."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.case import Case, Request
from orgos_env.engine.authoring.difficulty import Difficulty
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.authoring.workflow import AnyWorkflow
from orgos_env.engine.data.operations import Operation


class Given(NamedTuple):
    """The briefing as data."""

    requests: Sequence[tuple[AnyWorkflow, Request]]
    hints: Mapping[str, str]
    limits: Mapping[Rule, int]


@dataclass(frozen=True)
class Plan:
    """Shared by an episode and its forks, and never changed.

    Attributes:
        title: How the briefing names the role.
        goal: The requests, as the briefing words them.
        checklist: Each step that the briefing lists, with the operations that tick it.
        repeats_rows: Whether a later page of a list starts with the last row of the page before.
    """

    task: str
    apps: Mapping[str, App]
    role: str
    title: str
    forbidden: Collection[type[Operation]]
    difficulty: Difficulty
    given: Given
    cases: Sequence[Case]
    goal: str
    procedure: Sequence[str]
    checklist: Mapping[str, Sequence[type[Operation]]]
    repeats_rows: bool
    call_budget: int
    step_limit: int
