"""The tool classes of the built-in simulators. Each method is declared, so that type checkers see it."""

from tool_envs.tools.base import ToolEnv

FACTORIES: dict[str, type[ToolEnv]] = {}
