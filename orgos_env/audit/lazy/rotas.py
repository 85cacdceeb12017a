"""Fixed scripts in a form that is short enough to search: a round of calls, which may repeat."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from orgos_env.core import Action, Draw

_LONGEST_ROUND = 8


class RotaStep(NamedTuple):
    """A call. Each of its `rotating` arguments takes the next of its values whenever its turn comes."""

    action: Action
    rotating: tuple[str, ...] = ()


class Rota(NamedTuple):
    turns: tuple[RotaStep, ...]
    repeats: bool = False


class Vocabulary:
    """The calls that rotas are made of, for episodes of `limit` steps."""

    def __init__(self, calls: Sequence[Action], limit: int) -> None:
        self._limit = limit
        self._calls: dict[str, list[Action]] = defaultdict(list)
        values: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
        for action in calls:
            self._calls[action.operation].append(action)
            for name, value in action:
                values[action.operation, name][repr(value)] = value
        self._values = {place: [found[key] for key in sorted(found)] for place, found in values.items()}

    def unrolled(self, rota: Rota) -> Iterator[Action]:
        counts: Counter[tuple[str, str]] = Counter()
        for action, rotating in islice(cycle(rota.turns) if rota.repeats else rota.turns, self._limit):
            places = [(action.operation, name) for name in rotating]
            update = {
                place[1]: self._values[place][counts[place] % len(self._values[place])] for place in places
            }
            counts.update(places)
            yield action.model_copy(update=update) if update else action

    def rota(self, draw: Draw) -> Rota:
        """A short round of two or three kinds of turn, as a person who reads nothing might try."""
        kinds = [self._turn(draw, 0.9) for _ in range(draw.integer(2, 3))]
        return Rota(tuple(draw.choices(kinds, draw.integer(2, _LONGEST_ROUND))), repeats=True)

    def mutated(self, rota: Rota, draw: Draw) -> Rota:
        at = draw.integer(0, len(rota.turns))
        head, tail, turn = rota.turns[:at], rota.turns[at:], self._turn(draw, 0.5 * rota.repeats)
        turns = [
            (*head, turn, *tail),
            (*head, turn, *tail[1:]),
            (*head, *tail[1:]),
            (*head, *tail[:1], *tail),
            (*head, *tail[1:2], *tail[:1], *tail[2:]),
            (*tail, *head),
        ]
        options = [*(Rota(each, rota.repeats) for each in turns), Rota(rota.turns, not rota.repeats)]
        return draw.choice([each for each in options if each != rota])

    def _turn(self, draw: Draw, chance: float) -> RotaStep:
        action = draw.choice(draw.choice(list(self._calls.values())))
        return RotaStep(action, tuple(name for name, _ in action if draw.chance(chance)))
