"""Episodes as the page's browser shows them, and the choice of those that fit."""

from tool_envs.reporting.transcripts.entry import Transcript, transcribe
from tool_envs.reporting.transcripts.sample import choose

__all__ = ["Transcript", "choose", "transcribe"]
