"""Clear errors for the authors of workflows: when their class is made, or in the first episode that can tell."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from string import Formatter
from typing import get_args

from orgos_env.core import Steps
from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.case import Case, Request
from orgos_env.engine.authoring.desk import Desk
from orgos_env.engine.authoring.difficulty import Difficulty, Drift
from orgos_env.engine.authoring.remarks import REMARKS
from orgos_env.engine.authoring.scene import Scene
from orgos_env.engine.authoring.workflow import Agenda, AnyWorkflow


def check_parts(
    env: str,
    roles: Collection[str],
    apps: Sequence[App],
    agendas: Sequence[Agenda],
    difficulties: Mapping[str, Difficulty],
) -> None:
    """Raise unless the parts of the environment class named `env` are complete and fit together."""
    _check_distinct("apps", [app.name for app in apps])
    _check_distinct("types of record", [prefix for app in apps for prefix in app.records.values()])
    for app in apps:
        if unknown := [role for role in app.grants if role not in roles]:
            raise ValueError(f"{app.name} grants operations to {unknown[0]!r}, which is not in {env}.roles.")
    for agenda in agendas:
        if not isinstance(agenda, Agenda):
            raise TypeError(f"{env}.workflows takes instances of workflows, not {agenda!r}.")
        for workflow in agenda.members:
            _check_attributes(workflow)
            _check_role(workflow, env, roles)
            _check_operations(workflow, env, apps)
    _check_distinct("workflows", [agenda.name for agenda in agendas])
    _check_difficulties(env, difficulties)


def _check_role(workflow: AnyWorkflow, env: str, roles: Collection[str]) -> None:
    if workflow.role not in roles:
        raise ValueError(f"{workflow.name} has the role {workflow.role!r}, which is not in {env}.roles.")
    if not isinstance(workflow.role, kind := type(next(iter(roles)))):
        raise TypeError(f"{workflow.name}: `role` must be a {kind.__name__}, not {workflow.role!r}.")


def _check_operations(workflow: AnyWorkflow, env: str, apps: Sequence[App]) -> None:
    for action in workflow.operations:
        app = next((app for app in apps if action in app.operations), None)
        if app is None:
            raise ValueError(f"{workflow.name} uses {action.operation}, which none of {env}.apps has.")
        if action in app.forbidden(workflow.role):
            raise ValueError(
                f"{workflow.name} uses {action.operation}, which {app.name} does not grant to {workflow.role}."
            )


def _check_difficulties(env: str, difficulties: Mapping[str, Difficulty]) -> None:
    if DEFAULT_DIFFICULTY not in difficulties:
        raise ValueError(f"{env}.difficulties must keep {DEFAULT_DIFFICULTY!r}, which is the default.")
    drifts = get_args(Drift)
    for name, difficulty in difficulties.items():
        if difficulty.schema_drift not in drifts or difficulty.policy_drift not in drifts:
            raise ValueError(f"The difficulty {name!r} must take each drift from: {', '.join(drifts)}.")
        if not 0 <= difficulty.decline_rate <= 1:
            raise ValueError(f"The difficulty {name!r} must have a decline_rate from 0 to 1.")


def _check_distinct(what: str, names: Sequence[str]) -> None:
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"Two {what} go by {twice[0]!r}.")


def _check_attributes(workflow: AnyWorkflow) -> None:
    if not workflow.__doc__:
        raise TypeError(f"{workflow.name} needs a docstring: its first line describes the task.")
    for name in ("role", "calls", "wordings", "transfer_wordings", "checklist"):
        if not getattr(workflow, name, None):
            raise TypeError(f"{workflow.name} needs `{name}`.")
    names = ("wordings", "transfer_wordings", "procedure", "rules", "blockers", "clashes")
    for name, value in ({name: getattr(workflow, name) for name in names} | dict(workflow.checklist)).items():
        if isinstance(value, str) or not isinstance(value, Sequence):
            raise TypeError(f"{workflow.name}: {name!r} must be a tuple. Is a comma missing?")
    if unknown := [reason for reason in workflow.blockers if reason not in REMARKS]:
        raise ValueError(
            f"{workflow.name}: unknown blocker {unknown[0]!r}. Choose from: {', '.join(REMARKS)}."
        )


def checked_plant(workflow: AnyWorkflow, scene: Scene) -> Case:
    """`plant`, with a case that can be worded, graded and, where the difficulty asks, blocked."""
    case = workflow.plant(scene)
    if not isinstance(case, Case) or not case.goals:
        raise ValueError(f"{workflow.name}: plant must return a Case with at least one goal.")
    if missing := _placeholders(*workflow.wordings, *workflow.transfer_wordings).difference(case.request):
        raise ValueError(
            f"{workflow.name}: a wording has {{{min(missing)}}}, but the Case got no such value."
        )
    if scene.difficulty.decline_rate and not workflow.sweeps and "remark" not in case.subject._fields:
        raise TypeError(
            f'{workflow.name}: its subject, {type(case.subject).__name__}, needs the field `remark: str = ""` '
            "to hold the reason for declining a request."
        )
    return case


def checked_solve(workflow: AnyWorkflow, request: Request, desk: Desk) -> Steps:
    """`solve`, held to the checklist and to `calls`, from which the tools on offer and the call budget follow."""
    steps, operations = workflow.solve(request, desk), workflow.operations
    with suppress(StopIteration):
        action = next(steps)
        for _ in range(workflow.calls):
            if type(action) not in operations:
                raise ValueError(
                    f"{workflow.name}: solve yields {action!r}, which is no operation of its checklist. "
                    "List it there, or use `yield from` if it is one of the desk's methods."
                )
            action = steps.send((yield action))
        raise ValueError(f"{workflow.name}: solve makes more than {workflow.calls} calls. Raise `calls`.")


@lru_cache(maxsize=256)
def _placeholders(*texts: str) -> frozenset[str]:
    names = (name for text in texts for _, name, _, _ in Formatter().parse(text) if name is not None)
    return frozenset(re.split(r"[.[]", name)[0] for name in names)
