"""All that is fixed once a conversation is built."""

from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.core.chat import UserTurn
from orgos_env.core.chat.turns import Move
from orgos_env.domains.api.deriving import Api
from orgos_env.domains.grammar.conversing import ChatOutline
from orgos_env.domains.grammar.topics import Topic
from orgos_env.domains.play.plan import Plan, draw_today
from orgos_env.domains.voice import chatting
from orgos_env.domains.voice.speech import Speech, draw_tone


class ScriptedTurn(NamedTuple):
    """A turn, with the topic that it is part of.

    Attributes:
        second: Whether it is the topic's second turn.
        said: The values in the topic's messages, as the user put them and in full.
    """

    turn: UserTurn
    topic: Topic
    plan: Plan
    second: bool
    said: list[str]

    @property
    def move(self) -> Move:
        """What its reply must do."""
        kind = self.turn.kind
        if kind in ("answer", "ask", "confirm"):
            return kind
        if kind == "no_call":
            return "answer" if self.topic.form in ("repeat", "date") else "acknowledge"
        return "decline" if self.plan.rehearsal.blocked else "report"


class ChatScript:
    """It takes the date and the system prompt of the script that it is `like`, which must have its policy."""

    def __init__(self, api: Api, conversation: ChatOutline, draw: Draw, like: "ChatScript | None") -> None:
        self.api, self.policy = api, conversation.policy
        self.today: int = like.today if like else draw_today(draw)
        self.exchanges: list[ScriptedTurn] = []
        self.speeches: list[Speech] = []
        tone = draw_tone(draw)
        for topic, request in zip(conversation.topics, conversation.requests, strict=True):
            plan = Plan(api, request, draw, self.today)
            speech = Speech(request.scene, self.today, draw, tone, chat=True)
            self.speeches.append(speech)
            messages = chatting.user_messages(speech, topic, opens=not self.exchanges)
            said = [words for _, _, words in speech.said]
            said += [field.speak(value, self.today) for field, value, _ in speech.said]
            for at, (kind, message) in enumerate(zip(topic.kinds, messages, strict=True)):
                turn = UserTurn(kind, message, topic.follows or at > 0, topic.asks_at_once)
                self.exchanges.append(ScriptedTurn(turn, topic, plan, at > 0, said))
        self.system_prompt: str = (
            like.system_prompt if like else chatting.system_prompt(speech, self.policy, plan.name)
        )

    def speech(self, at: int) -> Speech:
        """For the reply to a turn, which is worded the same every time."""
        plan = self.exchanges[at].plan
        return Speech(plan.scene, self.today, Draw(plan.salt, "reply", at), chat=True)

    def heard(self, at: int) -> str:
        """All that the user has said up to a turn."""
        return "\n".join(each.turn.message for each in self.exchanges[: at + 1])
