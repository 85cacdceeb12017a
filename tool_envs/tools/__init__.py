"""The tool classes and their schemas."""

from tool_envs.tools.base import Factory, ToolEnv
from tool_envs.tools.builtin import FACTORIES, OrgOSTools, TrialAuditTools, WorkloadTools
from tool_envs.tools.calling import call_tool, say
from tool_envs.tools.lookup import (
    EnvSpec,
    check_tools,
    factory,
    resolve,
    simulator_of,
    task_names,
    tool_class,
    tool_names,
)
from tool_envs.tools.method import Schema, tool
from tool_envs.tools.rewards import harm_averse_reward, success_reward
from tool_envs.tools.schemas import tool_schemas
from tool_envs.tools.sets import suite

__all__ = [
    "FACTORIES",
    "EnvSpec",
    "Factory",
    "OrgOSTools",
    "Schema",
    "ToolEnv",
    "TrialAuditTools",
    "WorkloadTools",
    "call_tool",
    "check_tools",
    "factory",
    "harm_averse_reward",
    "resolve",
    "say",
    "simulator_of",
    "success_reward",
    "suite",
    "task_names",
    "tool",
    "tool_class",
    "tool_names",
    "tool_schemas",
]
