"""Loading a model, its tokenizer and a chat template that can call tools."""

from tool_envs.models.loading import NOT_TEXT, load_model
from tool_envs.models.loading import load_tokenizer as load_tokenizer
from tool_envs.models.rendering import CHAT_TEMPLATE_KWARGS as CHAT_TEMPLATE_KWARGS
from tool_envs.models.rendering import template_kwargs as template_kwargs
from tool_envs.models.templates import prepare_tokenizer

__all__ = ["NOT_TEXT", "load_model", "prepare_tokenizer"]
