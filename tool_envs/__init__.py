"""Everything between a simulator and a language model."""

from importlib import import_module
from typing import TYPE_CHECKING

from tool_envs.chat import action_prompt
from tool_envs.data.demos import make_demos
from tool_envs.data.limits import rollout_limits
from tool_envs.data.prompts import make_dataset
from tool_envs.records import read_episodes
from tool_envs.rollouts import log_episodes, read_replies
from tool_envs.tools import (
    FACTORIES,
    OrgOSTools,
    ToolEnv,
    TrialAuditTools,
    WorkloadTools,
    call_tool,
    factory,
    harm_averse_reward,
    say,
    success_reward,
    suite,
    tool_schemas,
)

if TYPE_CHECKING:
    from tool_envs.evaluation import evaluate
else:

    def __getattr__(name: str) -> object:
        """Load `evaluation` on first use, which keeps the import quick."""
        if name not in ("evaluate", "evaluation"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        evaluation = import_module("tool_envs.evaluation")
        return evaluation.evaluate if name == "evaluate" else evaluation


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
    "read_replies",
    "rollout_limits",
    "say",
    "success_reward",
    "suite",
    "tool_schemas",
]
