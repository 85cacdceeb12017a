"""OrgOS: enterprise workflows, and the parts from which to build your own."""

from orgos_env.engine import (
    Change,
    DeclineRequest,
    Difficulty,
    FieldWrite,
    Inbox,
    Listing,
    Operation,
    Read,
    Request,
    Rule,
    World,
)
from orgos_env.engine.data import clock
from orgos_env.enterprise import records, rules
from orgos_env.enterprise.app import App, Role
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Scene, Workflow
from orgos_env.enterprise.env import OrgOSEnv, OrgOSObservation
from orgos_env.enterprise.workflows import staffing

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
