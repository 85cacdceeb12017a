"""All that is fixed once a conversation is built."""

from dataclasses import replace
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.toollist.play.asking import ToolUser
from orgos_env.toollist.play.toolbox import Toolbox
from orgos_env.toollist.play.topics import TOPICS
from orgos_env.toollist.play.turns import PlannedTurn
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
_TOPICS = [topic for topic, weight in TOPICS.items() for _ in range(weight)]


class ToolScript:
    def __init__(self, toolbox: Toolbox, level: Level, draw: Draw) -> None:
        user, length = ToolUser(toolbox, draw, level.extras), draw.integer(*level.turns)
        self.toolbox, self.salt, self.system_prompt = toolbox, user.salt, wording("system_prompt", draw)
        self.turns: list[PlannedTurn] = []
        while len(self.turns) < length:
            topic = [*draw.choice(_TOPICS)(user)]
            # A call that was made already might rightly be answered from memory.
            made = [call for turn in self.turns for call in turn.calls]
            if topic and (
                len(made) >= len(toolbox.jobs)
                or not any(call in made for turn in topic for call in turn.calls)
            ):
                opening = wording("next_topic" if self.turns else "opening", draw)
                self.turns += [_opened(topic[0], opening), *topic[1:]][: level.turns[1] - len(self.turns)]


def _opened(turn: PlannedTurn, opening: str) -> PlannedTurn:
    message = after(opening, turn.user.message)
    return turn._replace(
        user=turn.user._replace(message=message), expected=replace(turn.expected, request=message)
    )
