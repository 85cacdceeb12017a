"""OrgOS as a Gymnasium environment."""

from collections.abc import Sequence
from typing import ClassVar

from orgos_env.core import Traps
from orgos_env.engine import App, WorkflowEnv, WorkflowObservation
from orgos_env.engine.state import WorkflowState
from orgos_env.engine.task import WorkflowTask
from orgos_env.enterprise.app import Role
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk
from orgos_env.enterprise.authoring import Desk, Scene
from orgos_env.enterprise.traps import extended
from orgos_env.enterprise.workflows import ALIASES, VARIANTS, WORKFLOWS


class OrgOSObservation(WorkflowObservation):
    """What an OrgOS agent knows. Its fields are those of `WorkflowObservation`."""


class OrgOSState(WorkflowState):
    id_columns = {"ticket_id": "ticket_number", "manager_id": "employee_id"}

    def traps(self) -> Traps:
        return extended(super().traps(), self.ledger)


class OrgOSTask(WorkflowTask):
    scene_type, desk_type, state_type = Scene, Desk, OrgOSState


class OrgOSEnv(WorkflowEnv[OrgOSObservation]):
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
    The change in `Grade.reward`: the score, from 0 to 1, less a small penalty for harm and false claims.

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

    name = "orgos"
    revision = 3
    roles = {Role.SUPPORT: "a support agent", Role.ENGINEER: "an engineer", Role.MANAGER: "a manager"}
    apps: ClassVar[Sequence[App]] = (workday.APP, salesforce.APP, jira.APP, zendesk.APP)
    workflows = WORKFLOWS
    variants = VARIANTS
    aliases = ALIASES
    _task_type = OrgOSTask
