"""The Berkeley Function Calling Leaderboard's single-turn items, prepared and judged by its own code."""

from tool_envs.evaluation.bfcl.items import CATEGORIES
from tool_envs.evaluation.bfcl.package import load_bfcl
from tool_envs.evaluation.bfcl.run import REPLY_TOKENS, check_free, score

__all__ = ["CATEGORIES", "REPLY_TOKENS", "check_free", "load_bfcl", "score"]
