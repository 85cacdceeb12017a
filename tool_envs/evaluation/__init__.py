"""Scoring a policy: the policies, the rollout loop and the evaluation folder."""

from tool_envs.evaluation.hf import HFPolicy
from tool_envs.evaluation.openai import OpenAIPolicy
from tool_envs.evaluation.run import evaluate

__all__ = ["HFPolicy", "OpenAIPolicy", "evaluate"]
