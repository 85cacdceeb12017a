"""Building and solving an episode."""

from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

from orgos_env.core import Action, EpisodeKey, Steps, Task
from orgos_env.engine import chance
from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.checks import checked_plant, checked_solve
from orgos_env.engine.authoring.declining import DeclineRequest
from orgos_env.engine.authoring.desk import Desk
from orgos_env.engine.authoring.difficulty import Difficulty
from orgos_env.engine.authoring.names import first_names, renamed
from orgos_env.engine.authoring.scene import Scene
from orgos_env.engine.authoring.workflow import Agenda
from orgos_env.engine.data.operations import FieldWrite, Operation
from orgos_env.engine.data.world import World
from orgos_env.engine.runtime import schema
from orgos_env.engine.runtime.briefing import write_briefing
from orgos_env.engine.runtime.ledger import Ledger
from orgos_env.engine.runtime.plan import Given, Plan
from orgos_env.engine.state import WorkflowState

_SPARE_CALLS = 2
_LEAST_STEP_LIMIT = 15


class WorkflowTask(Task):
    """An agenda, in a world that has these apps."""

    scene_type: ClassVar[type[Scene]] = Scene
    desk_type: ClassVar[type[Desk]] = Desk
    state_type: ClassVar[type[WorkflowState]] = WorkflowState

    def __init__(
        self,
        agenda: Agenda,
        roles: Mapping[str, str],
        apps: Sequence[App],
        difficulties: Mapping[str, Difficulty],
    ) -> None:
        self.name, self.__doc__ = agenda.name, agenda.__doc__
        self._agenda, self._roles = agenda, roles
        self._apps = {app.name: app for app in apps}
        self._prefixes = {kind: prefix for app in apps for kind, prefix in app.records.items()}
        self._difficulties = difficulties
        self._forbidden = {
            role: dict.fromkeys(operation for app in apps for operation in app.forbidden(role))
            for role in roles
        }

    def build(self, key: EpisodeKey) -> WorkflowState:
        draw, difficulty, apps = key.draw(), self._difficulties[key.difficulty], list(self._apps.values())
        world = World(self._prefixes, draw)
        for app in apps:
            app.populate(world, draw.stream(app.name))
        workflows = self._agenda.cast(draw)
        operations = list(dict.fromkeys(operation for flow in workflows for operation in flow.operations))
        limits, next_rules = chance.draw_policy(workflows, difficulty.policy_drift, draw)
        calls = sum(workflow.calls for workflow in workflows) + _extra_calls(operations, difficulty)
        step_limit = max(2 * calls, _LEAST_STEP_LIMIT)

        scene = self.scene_type(
            world, draw, difficulty, limits | {rule: rule.changed for rule in next_rules}, step_limit
        )
        cases = []
        for workflow in workflows:
            cases.append(checked_plant(workflow, scene))
            scene.earlier_calls += workflow.calls
        if difficulty.decline_rate:
            for workflow, case in zip(workflows, cases, strict=True):
                chance.add_remarks(scene, workflow, case, cases, key.split)

        goal, faults = (
            chance.word(workflows, cases, key.split, draw),
            chance.draw_faults(operations, difficulty, draw),
        )
        hour, repeats_rows = draw.integer(8, 16), difficulty.api_faults and draw.chance(0.5)
        names, next_names = schema.draw_names(apps, difficulty.schema_drift, key.split, draw)
        used_apps = filter({operation.app for operation in operations}.__contains__, self._apps)
        # Where names never drift the agent has no cause to expect the transfer split's, so it is told them.
        hinted = difficulty.schema_hints or difficulty.schema_drift == "none"
        hints = schema.hints(names, used_apps) if hinted else {}
        role = workflows[0].role
        plan = Plan(
            task=self.name,
            apps=self._apps,
            role=role,
            title=self._roles[role],
            forbidden=self._forbidden[role],
            difficulty=difficulty,
            given=Given(
                [(flow, case.request) for flow, case in zip(workflows, cases, strict=True)], hints, limits
            ),
            cases=cases,
            goal=goal,
            procedure=list(dict.fromkeys(line for workflow in workflows for line in workflow.procedure)),
            checklist={
                step: ops
                for flow in workflows
                for step, ops in flow.checklist.items()
                if difficulty.checklist
            },
            repeats_rows=repeats_rows,
            call_budget=calls + _SPARE_CALLS,
            step_limit=step_limit,
        )
        told = frozenset(f"{field.partition('.')[0]}.{name}" for field, name in hints.items())
        ledger = Ledger(plan, world, names, next_names, told, limits, next_rules, faults)
        return self.state_type(ledger, write_briefing(plan, hour))

    def solve(self, given: Given) -> Steps:
        desk = self.desk_type(self._apps.values(), given.hints, given.limits)
        for number, (workflow, request) in enumerate(given.requests, 1):
            yield from desk.run(checked_solve(workflow, request, desk), number)

    def operations(self, difficulty: str) -> Collection[str]:
        names = {action.operation for workflow in self._agenda.members for action in workflow.operations}
        return names | {DeclineRequest.operation} if self._difficulties[difficulty].decline_rate else names

    def mistake(self, action: Action) -> Action:
        """Ignore the renaming of fields."""
        if not isinstance(action, FieldWrite):
            return action
        names = first_names(self._apps[str(action.app)])
        return action.model_copy(update={"fields": renamed(action.fields, names)})


def _extra_calls(operations: Sequence[type[Operation]], difficulty: Difficulty) -> int:
    """Calls lost to faults, and with no hints one for each app, to learn its field names."""
    unhinted = difficulty.schema_drift != "none" and not difficulty.schema_hints
    apps = {operation.app for operation in operations if issubclass(operation, FieldWrite)}
    return difficulty.fault_calls + unhinted * len(apps)
