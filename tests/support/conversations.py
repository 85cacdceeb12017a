"""Whole chats for another framework to play, with what they give when they are played directly."""

from typing import NamedTuple

from orgos_env.core import EpisodeKey
from tests.support.plays import reply
from tool_envs import factory
from tool_envs.adapters.episodes import verdicts
from tool_envs.chat import answer_calls, answer_reply, open_episode, said
from tool_envs.data.solution import demonstrate
from tool_envs.evaluation.plan import make_plan


class Conversation(NamedTuple):
    key: EpisodeKey
    messages: list[dict]
    reward: float
    verdicts: list[dict]

    @property
    def transcript(self):
        return [(message["role"], message["content"]) for message in self.messages]

    @property
    def replies(self):
        """The words and the calls of each of the assistant's messages."""
        return [
            (each["content"], [tuple(call["function"].values()) for call in each.get("tool_calls", ())])
            for each in self.messages
            if each["role"] == "assistant"
        ]


def conversations(split="test"):
    """The first two chats that an evaluation of the hotel has. The second's last reply is empty."""
    plan = make_plan("hotel.chat", episodes=2, difficulty="hard", split=split)
    solved, bungled = (_play(key, bungle=bool(position)) for position, (key, _) in enumerate(plan))
    assert solved.reward == 1 > bungled.reward > 0
    roles = [role for each in (solved, bungled) for role, _ in each.transcript[2:]]
    assert "tool" in roles[roles.index("user") :], "No call depends on a reply before it."
    return [solved, bungled]


def _play(key, *, bungle):
    tools = factory(key.env)()
    *script, last = (each for each in demonstrate(tools, key) if each["role"] == "assistant")
    messages = open_episode(tools, key)
    for message in [*script, said("") if bungle else last]:
        answers = answer_calls(tools, message) or answer_reply(tools, message["content"])
        messages += [message, *answers]
    return Conversation(key, messages, tools.reward, verdicts(tools))


def talking_model(chats):
    """What a stand-in for an OpenAI server answers: the next message of the chat whose opening it is sent."""

    def answer(request):
        sent = [(message["role"], message.get("content")) for message in request["messages"]]
        [chat] = [chat for chat in chats if chat.transcript[:2] == sent[:2]]
        words, calls = chat.replies[sum(role == "assistant" for role, _ in sent)]
        return reply(request, calls, words)

    return answer
