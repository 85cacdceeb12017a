"""A simulator made of apps, roles and workflows."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from orgos_env.core import Catalog, Simulator, SimulatorEnv
from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.checks import check_parts
from orgos_env.engine.authoring.declining import DeclineRequest
from orgos_env.engine.authoring.difficulty import DIFFICULTIES, Difficulty
from orgos_env.engine.authoring.workflow import Agenda, AnyWorkflow
from orgos_env.engine.state import WorkflowObservation
from orgos_env.engine.task import WorkflowTask

ObservationT = TypeVar("ObservationT", bound=WorkflowObservation)


class WorkflowEnv(SimulatorEnv[ObservationT]):
    """Subclass it and set `roles`, `apps` and `workflows`. They are checked when the class is made.

    Attributes:
        name: What logs call it. It defaults to the class's name, and is not inherited.
        roles: Each role, with the words that follow "You are" in a briefing.
        variants: By the exact class of a workflow, the harder one that takes its place at `master`. It must need
            no other operations.
        aliases: Other names for tasks.
    """

    observation_type: Any = WorkflowObservation

    name: ClassVar[str]
    revision: ClassVar[int] = 1
    roles: ClassVar[Mapping[Any, str]] = {}
    apps: ClassVar[Sequence[App]] = ()
    workflows: ClassVar[Sequence[Agenda]] = ()
    difficulties: ClassVar[Mapping[str, Difficulty]] = DIFFICULTIES
    variants: ClassVar[Mapping[type, AnyWorkflow]] = {}
    aliases: ClassVar[Mapping[str, str]] = {}
    _task_type: ClassVar[type[WorkflowTask]] = WorkflowTask

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls.name = cls.__dict__.get("name", cls.__name__)
        check_parts(cls.__name__, cls.roles, cls.apps, cls.workflows, cls.difficulties)
        in_use = {type(member) for agenda in cls.workflows for member in agenda.members}
        variants = [variant for kind, variant in cls.variants.items() if kind in in_use]
        check_parts(cls.__name__, cls.roles, cls.apps, variants, cls.difficulties)
        catalog = Catalog([*(operation for app in cls.apps for operation in app.operations), DeclineRequest])
        tasks = {
            agenda.name: cls._task_type(agenda, cls.roles, cls.apps, cls.difficulties, catalog, cls.variants)
            for agenda in cls.workflows
        }
        aliases = {alias: task for alias, task in cls.aliases.items() if task in tasks}
        cls.simulator = Simulator(cls.name, cls.revision, catalog, tasks, tuple(cls.difficulties), aliases)
