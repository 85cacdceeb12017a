"""OrgOS as a Gymnasium environment."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from orgos_env.core import Catalog, Simulator, SimulatorEnv
from orgos_env.enterprise.app import App
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk
from orgos_env.enterprise.blockers import DeclineRequest
from orgos_env.enterprise.checks import check_parts
from orgos_env.enterprise.difficulty import DIFFICULTIES, Difficulty
from orgos_env.enterprise.state import OrgOSObservation
from orgos_env.enterprise.task import OrgOSTask
from orgos_env.enterprise.workflow import Job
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
    check_parts(env.__name__, env.apps, env.workflows, env.difficulties)
    catalog = Catalog([*(operation for app in env.apps for operation in app.operations), DeclineRequest])
    tasks = {job.name: OrgOSTask(job, env.apps, env.difficulties) for job in env.workflows}
    aliases = {alias: task for alias, task in ALIASES.items() if task in tasks}
    return Simulator(env.name, env.revision, catalog, tasks, tuple(env.difficulties), aliases)


OrgOSEnv.simulator = _assemble(OrgOSEnv)
