"""Several requests in one conversation. Its schemas, which are most of a short demonstration, are read only once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from orgos_env.core import Draw, EpisodeKey
from orgos_env.core.result import to_text
from tool_envs.data.demonstrator import SolvedRequest
from tool_envs.records import Row

# Nearly 3,000 tokens. Past that, attention costs more than the shared schemas save.
_MOST_CHARACTERS = 10_000


def in_runs(keys: Iterable[EpisodeKey], length: int) -> Iterator[EpisodeKey]:
    """Of endless keys, runs of one simulator's. Among hundreds of simulators, few requests would otherwise meet."""
    keys, waiting = iter(keys), defaultdict[str, list[EpisodeKey]](list)
    for first in keys:
        while len(waiting[first.env]) < length:
            waiting[(key := next(keys)).env].append(key)
        yield from waiting[first.env][:length]
        del waiting[first.env][:length]


def conversations(requests: Iterable[SolvedRequest], most: int, draw: Draw) -> list[Row]:
    """Each request goes into one conversation of its simulator, which holds up to `most` of them."""
    groups: dict[tuple[str, bool], list[_Group]] = {}
    for request in requests:
        # A refusal never stands beside a tool that closes. If that tool spread to most conversations, a model
        # would learn to refuse wherever it is missing.
        own = groups.setdefault((request.key.env, request.can_close), [])
        if not any(group.take(request) for group in own):
            own.append(_Group(most if request.can_close else draw.integer(1, most), [request]))
    return [group.row(draw) for group in draw.shuffled([group for own in groups.values() for group in own])]


@dataclass
class _Group:
    room: int
    requests: list[SolvedRequest]

    def take(self, request: SolvedRequest) -> bool:
        """Add it if there is room, and if each request that is refused still has no tool."""
        joined = [*self.requests, request]
        shown = _shown(joined)
        schemas = to_text([request.demonstrator.schemas[name] for name in shown])
        if (
            len(joined) > self.room
            or len(schemas) + sum(each.characters for each in joined) > _MOST_CHARACTERS
        ):
            return False
        if any(each.served_by(shown) for each in joined if each.refused):
            return False
        self.requests = joined
        return True

    def row(self, draw: Draw) -> Row:
        shown = _shown(self.requests)
        if shown != list(self.requests[0].demonstrator.schemas):
            shown = draw.shuffled(shown)
        # In a short training, the loss of guessing a drawn phrase would drown that of the calls.
        row, *rest = (request.row(shown, draw, plain=True) for request in draw.shuffled(self.requests))
        row["messages"] += [each for other in rest for each in other["messages"] if each["role"] != "system"]
        return row


def _shown(requests: list[SolvedRequest]) -> list[str]:
    """A refused request needs no tools of its own."""
    showing = [request for request in requests if not request.refused] or requests[:1]
    return list(dict.fromkeys(name for request in showing for name in request.shown))
