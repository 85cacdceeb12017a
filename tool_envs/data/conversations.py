"""Several requests in one conversation. Its schemas, which are most of a short demonstration, are read only once."""

from collections.abc import Iterable
from dataclasses import dataclass

from orgos_env.core import Draw
from tool_envs.data.author import Request
from tool_envs.records import Row


def conversations(requests: Iterable[Request], most: int, draw: Draw) -> list[Row]:
    """Each request goes into one conversation of its simulator, which holds from 1 to `most` of them."""
    groups: dict[tuple[str, bool], list[_Group]] = {}
    for request in requests:
        # A refusal never stands beside a tool that closes. If that tool spread to most conversations, a model
        # would learn to refuse wherever it is missing.
        own = groups.setdefault((request.key.env, request.can_close), [])
        if not any(group.take(request) for group in own):
            own.append(_Group(draw.integer(1, most), [request]))
    return [group.row(draw) for group in draw.shuffled([group for own in groups.values() for group in own])]


@dataclass
class _Group:
    room: int
    requests: list[Request]

    def take(self, request: Request) -> bool:
        """Add it if there is room, and if each request that is refused still has no tool."""
        joined = [*self.requests, request]
        if len(joined) > self.room or any(each.served_by(_shown(joined)) for each in joined if each.refused):
            return False
        self.requests = joined
        return True

    def row(self, draw: Draw) -> Row:
        first, *rest = draw.shuffled(self.requests)
        shown = draw.shuffled(_shown(self.requests))
        row = first.row(shown, draw)
        for request in rest:
            row["messages"] += [
                each for each in request.row(shown, draw)["messages"] if each["role"] != "system"
            ]
        return row


def _shown(requests: list[Request]) -> list[str]:
    """A refused request needs no tools of its own."""
    showing = [request for request in requests if not request.refused] or requests[:1]
    return list(dict.fromkeys(name for request in showing for name in request.shown))
