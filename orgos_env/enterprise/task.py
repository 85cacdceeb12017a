"""Building and solving an OrgOS episode."""

from collections.abc import Collection, Mapping, Sequence

from orgos_env.core import Action, Draw, EpisodeKey, Steps, Task
from orgos_env.engine.data.world import World
from orgos_env.enterprise import schema
from orgos_env.enterprise.app import App, Role
from orgos_env.enterprise.blockers import ANY_REQUEST, REMARKS, DeclineRequest
from orgos_env.enterprise.briefing import write_briefing
from orgos_env.enterprise.case import Case
from orgos_env.enterprise.checks import checked_plant, checked_solve
from orgos_env.enterprise.desk import Desk
from orgos_env.enterprise.difficulty import Difficulty, Drift
from orgos_env.enterprise.ledger import Ledger
from orgos_env.enterprise.operations import FieldWrite, Operation
from orgos_env.enterprise.plan import Given, Plan
from orgos_env.enterprise.rules import Rule
from orgos_env.enterprise.scene import Scene
from orgos_env.enterprise.state import OrgOSState
from orgos_env.enterprise.workflow import Job, Workflow

_SPARE_CALLS = 2
_LEAST_STEP_LIMIT = 15


class OrgOSTask(Task):
    """A job, in a company that has these apps."""

    def __init__(self, job: Job, apps: Sequence[App], difficulties: Mapping[str, Difficulty]) -> None:
        self.name, self.__doc__ = job.name, job.__doc__
        self._job = job
        self._apps = {app.name: app for app in apps}
        self._prefixes = {kind: prefix for app in apps for kind, prefix in app.records.items()}
        self._difficulties = difficulties
        self._forbidden = {
            role: dict.fromkeys(operation for app in apps for operation in app.forbidden(role))
            for role in Role
        }

    def build(self, key: EpisodeKey) -> OrgOSState:
        draw, difficulty, apps = key.draw(), self._difficulties[key.difficulty], list(self._apps.values())
        world = World(self._prefixes, draw)
        for app in apps:
            app.populate(world, draw.stream(app.name))
        workflows = self._job.cast(draw)
        operations = list(dict.fromkeys(operation for flow in workflows for operation in flow.operations))
        limits, next_rules = _draw_policy(workflows, difficulty.policy_drift, draw)
        calls = sum(workflow.calls for workflow in workflows) + _extra_calls(operations, difficulty)
        step_limit = max(2 * calls, _LEAST_STEP_LIMIT)

        scene = Scene(
            world, draw, difficulty, limits | {rule: rule.changed for rule in next_rules}, step_limit
        )
        cases = []
        for workflow in workflows:
            cases.append(checked_plant(workflow, scene))
            scene.earlier_calls += workflow.calls
        if difficulty.decline_rate:
            for workflow, case in zip(workflows, cases, strict=True):
                _add_remarks(scene, workflow, case, cases, key.split)

        goal, faults = _word(workflows, cases, key.split, draw), _draw_faults(operations, difficulty, draw)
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
            par=calls + _SPARE_CALLS,
            step_limit=step_limit,
        )
        told = frozenset(f"{field.partition('.')[0]}.{name}" for field, name in hints.items())
        ledger = Ledger(plan, world, names, next_names, told, limits, next_rules, faults)
        return OrgOSState(ledger, write_briefing(plan, hour))

    def solve(self, given: Given) -> Steps:
        desk = Desk(self._apps.values(), given.hints, given.limits)
        for number, (workflow, request) in enumerate(given.requests, 1):
            yield from desk.run(checked_solve(workflow, request, desk), number)

    def operations(self, difficulty: str) -> Collection[str]:
        names = {action.operation for workflow in self._job.members for action in workflow.operations}
        return names | {DeclineRequest.operation} if self._difficulties[difficulty].decline_rate else names

    def blunder(self, action: Action) -> Action:
        """Ignore the renaming of fields."""
        if not isinstance(action, FieldWrite):
            return action
        first_names = schema.first_names(self._apps[str(action.app)])
        return action.model_copy(update={"fields": schema.renamed(action.fields, first_names)})


def _extra_calls(operations: Sequence[type[Operation]], difficulty: Difficulty) -> int:
    """Calls lost to faults, and with no hints one for each app, to learn its field names."""
    unhinted = difficulty.schema_drift != "none" and not difficulty.schema_hints
    apps = {operation.app for operation in operations if issubclass(operation, FieldWrite)}
    return difficulty.fault_calls + unhinted * len(apps)


def _draw_policy(
    workflows: Sequence[Workflow], drift: Drift, draw: Draw
) -> tuple[dict[Rule, int], list[Rule]]:
    """The number in each rule at the start, and the rules that change in mid-episode."""
    fates = {
        "none": ["stands"],
        "start": ["stands", "changed"],
        "mid_episode": ["stands", "changed", "changes"],
    }
    rules = {rule: draw.choice(fates[drift]) for workflow in workflows for rule in workflow.rules}
    limits = {rule: rule.changed if fate == "changed" else rule.standing for rule, fate in rules.items()}
    return limits, [rule for rule, fate in rules.items() if fate == "changes"]


def _draw_faults(
    operations: Sequence[type[Operation]], difficulty: Difficulty, draw: Draw
) -> dict[type[Operation], str]:
    kinds = {
        "read": ("rate_limited", "unavailable"),
        "write": ("rate_limited", "unavailable", "timeout", "timeout"),
    }
    struck = draw.sample(operations, min(difficulty.fault_calls, len(operations)))
    return {operation: draw.choice(kinds[operation.kind]) for operation in struck}


def _add_remarks(scene: Scene, workflow: Workflow, case: Case, cases: Sequence[Case], split: str) -> None:
    """Perhaps block the request. Look-alikes get remarks as often as its subject, so none points to it."""
    world, draw = scene.world, scene.draw
    lookalikes = filter(None, map(world.find, case.near_misses.get(case.subject[0], ())))
    bystanders = [record for record in lookalikes if not any(record[0] in other.permits for other in cases)]
    for record in (world.latest(case.subject), *bystanders):
        reason = draw.choice((*ANY_REQUEST, *workflow.blockers))
        remarks = REMARKS[reason]
        # A blocker on a record with the subject's very name could fairly be taken for the request's own.
        is_subject = record[0] == case.subject[0]
        if (is_subject or record[1] != case.subject[1]) and draw.chance(scene.difficulty.decline_rate):
            texts = remarks.blocking_in_transfer if split == "transfer" else remarks.blocking
            world.put(record._replace(remark=draw.choice(texts)))
            case.blocker = reason if is_subject else case.blocker
        elif draw.chance(0.25):
            world.put(record._replace(remark=draw.choice(remarks.clearing)))


def _word(workflows: Sequence[Workflow], cases: Sequence[Case], split: str, draw: Draw) -> str:
    requests = [
        draw.choice(flow.transfer_wordings if split == "transfer" else flow.wordings).format(**case.request)
        for flow, case in zip(workflows, cases, strict=True)
    ]
    if len(requests) == 1:
        return requests[0]
    return "\n".join(f"Request {number}: {request}" for number, request in enumerate(requests, 1))
