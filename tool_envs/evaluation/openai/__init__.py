"""A model behind an OpenAI-compatible server. Only this package knows the server's format."""

from tool_envs.evaluation.openai.policy import OpenAIPolicy

__all__ = ["OpenAIPolicy"]
