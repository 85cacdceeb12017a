"""Summaries of episodes, with 95% intervals. The unit is the episode: its trials are averaged first."""

from tool_envs.statistics.intervals import mean_interval
from tool_envs.statistics.pairs import compare, difference, pair
from tool_envs.statistics.summary import summarize
from tool_envs.statistics.usage import check_prices

__all__ = ["check_prices", "compare", "difference", "mean_interval", "pair", "summarize"]
