"""Reading an action where text may also be a reply."""

from collections.abc import Mapping

from orgos_env.core.action import Action, Say
from orgos_env.core.catalog import Catalog
from orgos_env.core.result import Refusal


class ChatCatalog(Catalog):
    """Text that holds no call is a reply."""

    chat = True

    def parse(self, sent: object) -> Action:
        if isinstance(sent, str):
            try:
                sent = self._find_call(sent)
            except Refusal as refusal:
                if refusal.result["error"] in ("invalid_json", "action_too_large"):
                    return Say.model_construct(text=sent)  # Validation would refuse a lone surrogate.
                raise
        match sent:
            case Say():
                return sent
            case Mapping() if sent.get("operation") == Say.operation and Say.operation not in self:
                return self._reply(sent.get("args"))
        return super().parse(sent)

    def _reply(self, arguments: object) -> Say:
        match arguments:
            case {"text": str(text)}:
                return Say.model_construct(text=text)
        raise Refusal("invalid_arguments", "'text' is missing. Call say(text).")
