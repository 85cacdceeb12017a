"""Simulators from a list of tools alone. A valid call is drawn first, and then put into words."""

from orgos_env.toollist.env import ToolListEnv
from orgos_env.toollist.listing import ToolList
from orgos_env.toollist.reading.entries import ToolListError

__all__ = ["ToolList", "ToolListEnv", "ToolListError"]
