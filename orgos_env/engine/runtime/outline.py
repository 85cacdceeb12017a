"""What follows from an episode's workflows and difficulty alone, whatever its seed."""

from collections.abc import Mapping, Sequence

from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.difficulty import Difficulty
from orgos_env.engine.authoring.workflow import AnyWorkflow
from orgos_env.engine.data.operations import FieldWrite

_SPARE_CALLS = 2
_LEAST_STEP_LIMIT = 15


class Outline:
    """Many episodes share one.

    Attributes:
        title: How the briefing names the role.
        operations: Those that the workflows need, and `used_apps` the apps that have them.
        checklist: Each step that the briefing lists, with the operations that tick it.
        call_budget: The most calls that cost no score.
    """

    def __init__(
        self,
        workflows: Sequence[AnyWorkflow],
        difficulty: Difficulty,
        apps: Sequence[App],
        roles: Mapping[str, str],
    ) -> None:
        self.role = workflows[0].role
        self.title = roles[self.role]
        self.forbidden = dict.fromkeys(operation for app in apps for operation in app.forbidden(self.role))
        self.forbidden_names = ", ".join([operation.operation for operation in self.forbidden])
        self.operations = list(dict.fromkeys([op for workflow in workflows for op in workflow.operations]))
        used = {operation.app for operation in self.operations}
        self.used_apps = [app.name for app in apps if app.name in used]
        self.procedure = list(dict.fromkeys([line for workflow in workflows for line in workflow.procedure]))
        listed = workflows if difficulty.checklist else ()
        self.checklist = {step: ops for workflow in listed for step, ops in workflow.checklist.items()}
        self.page_limit = min([flow.page_limit for flow in workflows if flow.page_limit], default=None)
        calls = sum([workflow.calls for workflow in workflows])
        # An uncertain timeout takes a read as well as a repeat.
        calls += difficulty.fault_calls * (1 + difficulty.uncertain_timeouts)
        if difficulty.schema_drift != "none" and not difficulty.schema_hints:
            # One call for each app, to learn its field names.
            calls += len({op.app for op in self.operations if issubclass(op, FieldWrite)})
        self.call_budget = calls + _SPARE_CALLS
        self.step_limit = max(2 * calls, _LEAST_STEP_LIMIT)
