"""OrgOS: enterprise workflows, and the parts from which to build your own."""

from orgos_env.enterprise import records, rules
from orgos_env.enterprise.app import App, Role
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk
from orgos_env.enterprise.blockers import DeclineRequest
from orgos_env.enterprise.case import Case, Request
from orgos_env.enterprise.desk import Desk
from orgos_env.enterprise.difficulty import Difficulty
from orgos_env.enterprise.env import OrgOSEnv
from orgos_env.enterprise.operations import FieldWrite, Listing, Operation, Read
from orgos_env.enterprise.rules import Rule
from orgos_env.enterprise.scene import Scene
from orgos_env.enterprise.state import OrgOSObservation
from orgos_env.enterprise.workflow import Workflow
from orgos_env.enterprise.world import World

__all__ = [
    "App",
    "Case",
    "DeclineRequest",
    "Desk",
    "Difficulty",
    "FieldWrite",
    "Listing",
    "Operation",
    "OrgOSEnv",
    "OrgOSObservation",
    "Read",
    "Request",
    "Role",
    "Rule",
    "Scene",
    "Workflow",
    "World",
    "jira",
    "records",
    "rules",
    "salesforce",
    "workday",
    "zendesk",
]
