"""Which system prompt a demonstration has. A user's own is always kept, and ours may give way to another."""

import re
from collections.abc import Collection

from orgos_env.core import Draw
from tool_envs.tools import ToolEnv, tool_names
from tool_envs.tools.lookup import has_own_prompt, system_prompt
from tool_envs.tools.variants import SYSTEM_PROMPT

_ROLES = (
    "You are a helpful assistant.",
    "You are an assistant with access to some tools.",
    "You help colleagues with their everyday requests.",
    "You are an agent that acts for the user.",
    "Act as a careful, efficient assistant.",
    "You are a virtual assistant connected to a company's systems.",
    "Your job is to handle each request that comes in.",
    "You work on a help desk.",
)
_MANNERS = (
    "",
    "",
    "Use the tools when they help.",
    "Call a function if one fits the request. If none does, say so.",
    "Keep your replies short.",
    "Never make up a value or a result.",
    "Use only the functions that you were given.",
    "Be polite and to the point.",
    "If you cannot do something, tell the user plainly.",
    "Take the arguments from what the user wrote.",
)


class SystemPrompts:
    """
    Attributes:
        required: The tools that a user's own prompt names.
    """

    def __init__(self, tools: ToolEnv) -> None:
        self._text, self._own = system_prompt(tools), has_own_prompt(tools)
        self._named = set(re.findall(r"\w+", self._text)).intersection(tool_names(tools))
        self.required = self._named if self._own else set()

    def beside(self, shown: Collection[str], other: bool, draw: Draw) -> str:
        """The prompt of a row that shows these tools. If `other`, one that suits any tools, or half the time none."""
        if self._own:
            return self._text
        if other:
            return "" if draw.chance(0.5) else f"{draw.choice(_ROLES)} {draw.choice(_MANNERS)}".strip()
        return self._text if self._named.issubset(shown) else SYSTEM_PROMPT
