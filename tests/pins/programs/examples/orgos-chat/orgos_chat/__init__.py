"""OrgOS with a chat app."""

from orgos_chat import chat
from orgos_chat.escalation import ChatEscalation
from orgos_env import OrgOSEnv
from orgos_env.enterprise import Difficulty
from tool_envs import OrgOSTools

__all__ = ["ChatEnv", "ChatTools"]


class ChatEnv(OrgOSEnv):
    """OrgOS, plus a chat app, the task `chat_escalation`, and `flaky`: API faults and nothing else."""

    name = "orgos_chat"
    apps = (*OrgOSEnv.apps, chat.APP)
    workflows = (*OrgOSEnv.workflows, ChatEscalation())
    difficulties = {**OrgOSEnv.difficulties, "flaky": Difficulty(api_faults=True)}


class ChatTools(OrgOSTools):
    """OrgOS's tools, and one more for each of the chat app's operations."""

    env_class = ChatEnv
