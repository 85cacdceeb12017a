"""OrgOS as a Gymnasium environment."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, get_args

from orgos_env.core import Catalog, Simulator, SimulatorEnv
from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from orgos_env.enterprise.app import App
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk
from orgos_env.enterprise.blockers import DeclineRequest
from orgos_env.enterprise.difficulty import DIFFICULTIES, Difficulty, Drift
from orgos_env.enterprise.state import OrgOSObservation
from orgos_env.enterprise.task import OrgOSTask
from orgos_env.enterprise.workflow import Job, Workflow
from orgos_env.enterprise.workflows import ALIASES, WORKFLOWS


class OrgOSEnv(SimulatorEnv[OrgOSObservation]):
    """Enterprise workflows across Jira, Zendesk, Salesforce and Workday.

    ## Description
    The agent is an employee with a role. It carries out a request in a newly generated company, while field
    names and company policy change under it. To add to it, subclass it and extend `apps`, `workflows` or
    `difficulties`. A subclass goes by its own `name`, which defaults to the class's.

    ## Actions
    The operations in `orgos_env.enterprise.jira`, `zendesk`, `salesforce` and `workday`, `DeclineRequest`, and
    `Finish`: typed, as a dict, or as JSON text.

    ## Observations
    An `OrgOSObservation`.

    ## Rewards
    The change in the score, which runs from 0 to 1.

    ## Episode end
    On `Finish` or when every request has been declined; truncated at the step limit.

    ## Arguments
    `task`, `difficulty` and `split`, here or as options of `reset`.

    >>> env = OrgOSEnv(task="ticket_triage")
    >>> observation, info = env.reset(seed=7)
    >>> observation, reward, terminated, truncated, info = env.step(zendesk.ListTickets(limit=3))
    >>> len(observation.result["rows"]), reward
    (3, 0.0)
    """

    observation_type = OrgOSObservation

    name: ClassVar[str] = "orgos"
    revision: ClassVar[int] = 1
    apps: ClassVar[Sequence[App]] = (workday.APP, salesforce.APP, jira.APP, zendesk.APP)
    workflows: ClassVar[Sequence[Job]] = WORKFLOWS
    difficulties: ClassVar[Mapping[str, Difficulty]] = DIFFICULTIES

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls.name = cls.__dict__.get("name", cls.__name__)
        cls.simulator = _assemble(cls)


def _assemble(env: type[OrgOSEnv]) -> Simulator:
    catalog = Catalog([*(operation for app in env.apps for operation in app.operations), DeclineRequest])
    _check_distinct("apps", [app.name for app in env.apps])
    _check_distinct("types of record", [prefix for app in env.apps for prefix in app.records.values()])
    for job in env.workflows:
        if not isinstance(job, Job):
            raise TypeError(f"{env.__name__}.workflows takes instances of workflows, not {job!r}.")
        for workflow in job.members:
            _check_workflow(workflow, env)
    _check_distinct("workflows", [job.name for job in env.workflows])
    _check_difficulties(env)
    tasks = {job.name: OrgOSTask(job, env.apps, env.difficulties) for job in env.workflows}
    aliases = {alias: task for alias, task in ALIASES.items() if task in tasks}
    return Simulator(env.name, env.revision, catalog, tasks, tuple(env.difficulties), aliases)


def _check_workflow(workflow: Workflow, env: type[OrgOSEnv]) -> None:
    workflow.check()
    for action in workflow.operations:
        app = next((app for app in env.apps if action in app.operations), None)
        if app is None:
            raise ValueError(
                f"{workflow.name} uses {action.operation}, which none of {env.__name__}.apps has."
            )
        if action in app.forbidden(workflow.role):
            raise ValueError(
                f"{workflow.name} uses {action.operation}, which {app.name} does not grant to {workflow.role}."
            )


def _check_difficulties(env: type[OrgOSEnv]) -> None:
    if DEFAULT_DIFFICULTY not in env.difficulties:
        raise ValueError(
            f"{env.__name__}.difficulties must keep {DEFAULT_DIFFICULTY!r}, which is the default."
        )
    drifts = get_args(Drift)
    for name, difficulty in env.difficulties.items():
        if difficulty.schema_drift not in drifts or difficulty.policy_drift not in drifts:
            raise ValueError(f"The difficulty {name!r} must take each drift from: {', '.join(drifts)}.")
        if not 0 <= difficulty.decline_rate <= 1:
            raise ValueError(f"The difficulty {name!r} must have a decline_rate from 0 to 1.")


def _check_distinct(what: str, names: Sequence[str]) -> None:
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"Two {what} go by {twice[0]!r}.")


OrgOSEnv.simulator = _assemble(OrgOSEnv)
