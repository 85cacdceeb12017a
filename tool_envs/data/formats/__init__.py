"""Other people's training rows, read as what they mean: OpenAI's, TRL's, ShareGPT's and Anthropic's."""

from tool_envs.data.formats.messages import is_learned
from tool_envs.data.formats.rows import read_conversation

__all__ = ["is_learned", "read_conversation"]
