"""Building and solving an episode."""

from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

from orgos_env.core import Action, Catalog, EpisodeKey, Simulator, Steps, Task
from orgos_env.engine import chance
from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.checks import checked_plant, checked_solve
from orgos_env.engine.authoring.declining import DeclineRequest
from orgos_env.engine.authoring.desk import Desk
from orgos_env.engine.authoring.difficulty import Difficulty
from orgos_env.engine.authoring.names import first_names, renamed
from orgos_env.engine.authoring.scene import Scene
from orgos_env.engine.authoring.workflow import Agenda, AnyWorkflow
from orgos_env.engine.data.operations import FieldWrite
from orgos_env.engine.data.world import World
from orgos_env.engine.reference import PlayReference
from orgos_env.engine.runtime import schema
from orgos_env.engine.runtime.briefing import write_briefing
from orgos_env.engine.runtime.ledger import Ledger
from orgos_env.engine.runtime.outline import Outline
from orgos_env.engine.runtime.plan import Given, Plan
from orgos_env.engine.state import WorkflowState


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
        catalog: Catalog,
        variants: Mapping[type, AnyWorkflow],
    ) -> None:
        self.name, self.__doc__ = agenda.name, agenda.__doc__
        self._agenda, self._roles = agenda, roles
        self._apps = {app.name: app for app in apps}
        self._prefixes = {kind: prefix for app in apps for kind, prefix in app.records.items()}
        self._difficulties = difficulties
        self._alone = Simulator(self.name, 0, catalog, {self.name: self})
        # A variant's rules could contradict those of an ordinary workflow in the same inbox.
        self._variants = variants if all(type(member) in variants for member in agenda.members) else {}
        self._outlines: dict[tuple[str, AnyWorkflow], Outline] = {}

    def _outline(self, level: str, workflows: Sequence[AnyWorkflow]) -> Outline:
        outline = self._outlines.get((level, workflows[0])) if len(workflows) == 1 else None
        if outline is None:
            outline = Outline(workflows, self._difficulties[level], [*self._apps.values()], self._roles)
            # An inbox has too many combinations to keep.
            if len(self._agenda.members) == len(workflows) == 1:
                self._outlines[level, workflows[0]] = outline
        return outline

    def build(self, key: EpisodeKey) -> WorkflowState:
        draw, difficulty, apps = key.draw(), self._difficulties[key.difficulty], [*self._apps.values()]
        world = World(self._prefixes, draw)
        for app in apps:
            app.populate(world, draw.stream(app.name))
        workflows = self._agenda.cast(draw)
        if difficulty.variants:
            workflows = [self._variants.get(type(workflow), workflow) for workflow in workflows]
        outline = self._outline(key.difficulty, workflows)
        limits, next_rules = chance.draw_policy(workflows, difficulty.policy_drift, draw)
        scene = self.scene_type(
            world, draw, difficulty, limits | next_rules, outline.step_limit, split=key.split
        )
        cases, requests = [], []
        for workflow in workflows:
            cases.append(checked_plant(workflow, scene))
            requests.append((workflow, cases[-1].request))
            scene.earlier_calls += workflow.calls
        if difficulty.decline_rate:
            for workflow, case in zip(workflows, cases, strict=True):
                if not workflow.sweeps:
                    chance.add_remarks(scene, workflow, case, cases)
        goal = chance.word(requests, key.split, draw)
        faults = chance.draw_faults(outline.operations, difficulty, draw) if difficulty.api_faults else {}
        hour, repeats_rows = draw.integer(8, 16), difficulty.api_faults and draw.chance(0.5)
        names, next_names = schema.draw_names(apps, difficulty.schema_drift, key.split, draw)
        # Where names never drift the agent has no cause to expect the transfer split's, so it is told them.
        hinted = difficulty.schema_hints or difficulty.schema_drift == "none"
        hints = schema.hints(names, outline.used_apps) if hinted else {}
        given = Given(requests, hints, limits)
        plan = Plan(
            self.name,
            self._apps,
            difficulty,
            outline,
            given,
            cases,
            goal,
            repeats_rows,
            self.solve,
            PlayReference(self._alone, key),
        )
        ledger = Ledger(plan, world, names, next_names, limits, next_rules, faults)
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
