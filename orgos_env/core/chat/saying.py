"""A reply to the user, as an action."""

from collections.abc import Mapping

from orgos_env.core.action import Action
from orgos_env.core.catalog import Catalog
from orgos_env.core.result import Refusal


class Say(Action):
    """Reply to the user, who then writes again or leaves. It is not a tool: a model says it by making no call."""

    model_config = Action.model_config | {"str_max_length": None}
    kind = "read"
    prose = ("text",)
    text: str


class ChatCatalog(Catalog):
    """Text that holds no call is a reply."""

    def parse(self, sent: object) -> Action:
        match sent:
            case Say():
                return sent
            case Mapping() if sent.get("operation") == Say.operation and Say.operation not in self:
                return self._reply(sent.get("args"))
        try:
            return super().parse(sent)
        except Refusal as refusal:
            if isinstance(sent, str) and refusal.result["error"] in ("invalid_json", "action_too_large"):
                return Say.model_construct(text=sent)  # Validation would refuse a lone surrogate.
            raise

    def _reply(self, arguments: object) -> Say:
        match arguments:
            case {"text": str(text)}:
                return Say.model_construct(text=text)
        raise Refusal("invalid_arguments", "'text' is missing. Call say(text).")
