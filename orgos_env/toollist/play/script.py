"""All that is fixed once a conversation is built."""

from dataclasses import replace
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.toollist.play.asking import ToolUser
from orgos_env.toollist.play.results import texts_in
from orgos_env.toollist.play.toolbox import Toolbox
from orgos_env.toollist.play.topics import TOPICS
from orgos_env.toollist.play.turns import PlannedTurn
from orgos_env.toollist.voice.manner import Manner
from orgos_env.toollist.voice.speech import after, wording


class Level(NamedTuple):
    """`extras` is what the number of optional arguments in a request is drawn from."""

    turns: tuple[int, int]
    extras: tuple[int, ...]


LEVELS = {
    "direct": Level((1, 1), (0, 0, 1, 2)),
    "easy": Level((1, 3), (0, 0, 1, 2)),
    "medium": Level((2, 4), (0, 0, 1, 1, 2, 3)),
    "hard": Level((4, 6), (0, 1, 2, 3, 4)),
}
_ASIDE_SHARE, _CLOSING_SHARE = 0.25, 0.06
_TOPICS = [topic for topic, weight in TOPICS.items() for _ in range(weight)]


class ToolScript:
    def __init__(self, toolbox: Toolbox, level: Level, draw: Draw) -> None:
        user, length = ToolUser(toolbox, draw, level.extras), draw.integer(*level.turns)
        self.toolbox, self.salt, self.system_prompt = toolbox, user.salt, wording("system_prompt", draw)
        self.turns: list[PlannedTurn] = []
        manner = Manner(draw)
        while len(self.turns) < length:
            topic = [*draw.choice(_TOPICS)(user)]
            # A call that was made already might rightly be answered from memory.
            made = [call for turn in self.turns for call in turn.calls]
            if topic and (
                len(made) >= len(toolbox.jobs)
                or not any(call in made for turn in topic for call in turn.calls)
            ):
                topic[0] = _worded(topic[0], _opened(topic[0], bool(self.turns), draw))
                self.turns += [_typed(turn, manner) for turn in topic][: level.turns[1] - len(self.turns)]
                user.asked += [call for turn in topic for call in turn.subjects]


def _opened(turn: PlannedTurn, goes_on: bool, draw: Draw) -> str:
    """The first message of a topic, with a greeting or other words that have no bearing on its calls."""
    message, reads = turn.user.message, all(call.job.reads for call in turn.subjects)
    opening = "next_topic" if goes_on else "opening"
    if not goes_on and draw.chance(_ASIDE_SHARE):
        opening = "aside_read" if reads else "aside_write"
    elif draw.chance(_CLOSING_SHARE):
        return f"{message} {wording('closing', draw)}"
    return after(wording(opening, draw), message)


def _typed(turn: PlannedTurn, manner: Manner) -> PlannedTurn:
    values = texts_in([call.arguments for call in turn.subjects])
    return _worded(turn, manner.typed(turn.user.message, values))


def _worded(turn: PlannedTurn, message: str) -> PlannedTurn:
    return turn._replace(
        user=turn.user._replace(message=message), expected=replace(turn.expected, request=message)
    )
