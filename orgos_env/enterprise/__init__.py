"""OrgOS: enterprise workflows, and the parts from which to build your own."""

from orgos_env.engine.data.world import Change, World
from orgos_env.enterprise import clock, records, rules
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
from orgos_env.enterprise.workflows import staffing
from orgos_env.enterprise.workflows.inbox import Inbox

__all__ = [
    "App",
    "Case",
    "Change",
    "DeclineRequest",
    "Desk",
    "Difficulty",
    "FieldWrite",
    "Inbox",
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
    "clock",
    "jira",
    "records",
    "rules",
    "salesforce",
    "staffing",
    "workday",
    "zendesk",
]
