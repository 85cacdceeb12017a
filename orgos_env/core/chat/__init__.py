"""The chat channel: a person writes to the agent, and what the agent writes back is graded with its calls."""

from orgos_env.core.chat.catalog import ChatCatalog
from orgos_env.core.chat.reader import read_reply
from orgos_env.core.chat.state import ChatState, TurnWork
from orgos_env.core.chat.turns import (
    HOLDING_BACK,
    KINDS,
    Expected,
    Judge,
    Kind,
    Reading,
    TurnVerdict,
    UserTurn,
)

__all__ = [
    "HOLDING_BACK",
    "KINDS",
    "ChatCatalog",
    "ChatState",
    "Expected",
    "Judge",
    "Kind",
    "Reading",
    "TurnVerdict",
    "TurnWork",
    "UserTurn",
    "read_reply",
]
