"""An episode, as the core sees it."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from orgos_env.core import Action, Grade, Observation, Result, State, Traps
from orgos_env.engine.authoring.declining import DeclineRequest
from orgos_env.engine.authoring.names import first_names, renamed
from orgos_env.engine.runtime import conduct, gateway, grading
from orgos_env.engine.runtime.briefing import active_rules
from orgos_env.engine.runtime.ledger import Ledger
from orgos_env.engine.runtime.options import options
from orgos_env.engine.runtime.schema import hints
from orgos_env.engine.traps import traps


class WorkflowObservation(Observation):
    """What the agent knows.

    Attributes:
        workflow_id: The task's name.
        workflow_goal: The request.
        active_rules: The rules, with the changes announced so far.
        pending_steps: With `completed_steps`, the checklist. A step is ticked once its operation has gone
            through, with the right values or not.
        app_states: By app and id, each record as results last showed it, under the fields' current names.
    """

    workflow_id: str = ""
    workflow_goal: str = ""
    role: str = ""
    active_rules: tuple[str, ...] = ()
    schema_hints: dict[str, str] = {}
    pending_steps: tuple[str, ...] = ()
    completed_steps: tuple[str, ...] = ()
    rule_violations: tuple[str, ...] = ()
    app_states: dict[str, dict[str, dict[str, Any]]] = {}


class WorkflowState(State):
    over = False
    id_columns: ClassVar[Mapping[str, str]] = {}
    """For random play: the column that holds the ids for an argument of another name."""

    def __init__(self, ledger: Ledger, briefing: str) -> None:
        self.ledger = ledger
        self.briefing = briefing
        self.given = ledger.plan.given
        self.step_limit = ledger.plan.outline.step_limit

    def perform(self, action: Any) -> Result:
        ledger = self.ledger
        ledger.world.now = self.steps
        if type(action) is not DeclineRequest:
            return gateway.send(ledger, action)
        result = conduct.decline(ledger, action)
        self.over = len(ledger.declined) == len(ledger.plan.cases)
        return result

    def annotate(self, result: Result) -> Result:
        ledger = self.ledger
        if result.get("error") == "notice":
            ledger.world.now = self.steps = self.steps - 1
        else:
            ledger.world.now = self.steps
            conduct.check_deadlines(ledger)
        if ledger.notices:
            result, ledger.notices = result | {"notices": ledger.notices}, ()
        if len(ledger.violations) > ledger.reported:
            result = result | {"violations": list(ledger.violations[ledger.reported :])}
            ledger.reported = len(ledger.violations)
        return result

    def grade(self) -> Grade:
        return grading.grade(self.ledger, self.steps)

    def fork(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = {**self.__dict__, "ledger": self.ledger.fork()}
        return twin

    def view(self) -> dict[str, Any]:
        ledger, plan = self.ledger, self.ledger.plan
        seen: dict[str, dict[str, dict[str, Any]]] = {app: {} for app in plan.apps}
        for app, shown in ledger.seen():
            record_id = str(next(iter(shown.values())))
            # A write may show another app's record, as when it links the two.
            kind = type(ledger.world.find(record_id))
            owner = next((name for name, other in plan.apps.items() if kind in other.records), app)
            shown = renamed(renamed(shown, first_names(plan.apps[app])), ledger.names[app])
            record = seen[owner].setdefault(record_id, {})
            for name, value in shown.items():
                record[name] = list(value) if isinstance(value, tuple | list) else value
        used = {operation for operation, _, _ in ledger.sightings}
        done = [
            step for step, operations in plan.outline.checklist.items() if not used.isdisjoint(operations)
        ]
        return {
            "workflow_id": plan.task,
            "workflow_goal": plan.goal,
            "role": str(plan.outline.role),
            "active_rules": active_rules(plan, ledger.limits),
            "schema_hints": hints(
                ledger.names, {field.partition(".")[0]: None for field in plan.given.hints}
            ),
            "pending_steps": [step for step in plan.outline.checklist if step not in done],
            "completed_steps": done,
            "rule_violations": list(ledger.violations),
            "app_states": seen,
        }

    def options(self, action_type: type[Action]) -> Mapping[str, Sequence[Any]]:
        return options(self.ledger, action_type, self.id_columns)

    def traps(self) -> Traps:
        return traps(self.ledger)
