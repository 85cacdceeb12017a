"""Worlds of records, for any business: the parts from which to build a simulator with apps of your own."""

from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.case import Case, Request
from orgos_env.engine.authoring.declining import DeclineRequest
from orgos_env.engine.authoring.desk import Desk
from orgos_env.engine.authoring.difficulty import Difficulty
from orgos_env.engine.authoring.inbox import Inbox
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.authoring.scene import Scene
from orgos_env.engine.authoring.workflow import Workflow
from orgos_env.engine.data.operations import FieldWrite, Listing, Operation, Read
from orgos_env.engine.data.world import Change, World
from orgos_env.engine.env import WorkflowEnv
from orgos_env.engine.state import WorkflowObservation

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
    "Read",
    "Request",
    "Rule",
    "Scene",
    "Workflow",
    "WorkflowEnv",
    "WorkflowObservation",
    "World",
]
