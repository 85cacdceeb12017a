"""The chat channel: a person writes to the agent, and what the agent writes back is graded with its calls."""

from orgos_env.core.chat.catalog import ChatCatalog
from orgos_env.core.chat.reader import read_reply
from orgos_env.core.chat.state import ChatState, Work
from orgos_env.core.chat.turns import KINDS, Expected, Judge, Kind, Reading, UserTurn, Verdict

__all__ = [
    "KINDS",
    "ChatCatalog",
    "ChatState",
    "Expected",
    "Judge",
    "Kind",
    "Reading",
    "UserTurn",
    "Verdict",
    "Work",
    "read_reply",
]
