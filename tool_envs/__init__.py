"""Everything between a simulator and a language model."""

from tool_envs.chat import action_prompt
from tool_envs.datasets import make_dataset, make_demos, rollout_limits
from tool_envs.evaluation import evaluate
from tool_envs.records import read_episodes
from tool_envs.rollouts import log_episodes
from tool_envs.tools import (
    FACTORIES,
    OrgOSTools,
    ToolEnv,
    TrialAuditTools,
    WorkloadTools,
    call_tool,
    factory,
    harm_averse_reward,
    success_reward,
    suite,
    tool_schemas,
)

__all__ = [
    "FACTORIES",
    "OrgOSTools",
    "ToolEnv",
    "TrialAuditTools",
    "WorkloadTools",
    "action_prompt",
    "call_tool",
    "evaluate",
    "factory",
    "harm_averse_reward",
    "log_episodes",
    "make_dataset",
    "make_demos",
    "read_episodes",
    "rollout_limits",
    "success_reward",
    "suite",
    "tool_schemas",
]
