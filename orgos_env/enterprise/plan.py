"""All that is fixed when an OrgOS episode is built."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orgos_env.enterprise.app import App, Role
from orgos_env.enterprise.case import Case, Request
from orgos_env.enterprise.difficulty import Difficulty
from orgos_env.enterprise.operations import Operation
from orgos_env.enterprise.rules import Rule
from orgos_env.enterprise.workflow import Workflow


class Given(NamedTuple):
    """The briefing as data."""

    requests: Sequence[tuple[Workflow, Request]]
    hints: Mapping[str, str]
    limits: Mapping[Rule, int]


@dataclass(frozen=True)
class Plan:
    """Shared by an episode and its forks, and never changed.

    Attributes:
        goal: The requests, as the briefing words them.
        checklist: Each step that the briefing lists, with the operations that tick it.
        repeats_rows: Whether a later page of a list starts with the last row of the page before.
    """

    task: str
    apps: Mapping[str, App]
    role: Role
    forbidden: Collection[type[Operation]]
    difficulty: Difficulty
    given: Given
    cases: Sequence[Case]
    goal: str
    procedure: Sequence[str]
    checklist: Mapping[str, Sequence[type[Operation]]]
    repeats_rows: bool
    par: int
    step_limit: int
