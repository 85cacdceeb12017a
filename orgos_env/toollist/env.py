"""Some tools as a Gymnasium environment."""

import hashlib
import re
import warnings
from collections.abc import Collection
from functools import cache
from typing import ClassVar, cast

from orgos_env.core import Draw, EpisodeKey, Observation, Say, Simulator, SimulatorEnv, Steps, Task
from orgos_env.core.chat import ChatCatalog
from orgos_env.core.remaking import Remade
from orgos_env.core.result import echo
from orgos_env.toollist.likeness import ToolSet
from orgos_env.toollist.play.script import LEVELS, ToolScript
from orgos_env.toollist.play.state import ScriptFrom, ToolListState
from orgos_env.toollist.play.toolbox import Toolbox
from orgos_env.toollist.play.traps import BOUNDS
from orgos_env.toollist.tool import tool_from

REVISION = 1
_MOST_NAMED = 5


class ToolListEnv(SimulatorEnv[Observation], metaclass=Remade):
    """Conversations about some tools, made from their schemas alone.

    Actions: the tools, and `Say`, which replies to the user.

    Observations: the system prompt with the first message, and the last call's result, which is made up.

    Rewards: the change in `Grade.reward`. A turn passes if its calls are those asked for and its reply is true.

    Episode end: the user leaves, or a turn reaches its step limit.

    Arguments: `difficulty` and `split`.
    """

    observation_type = Observation
    toolbox: ClassVar[Toolbox]


class _Conversation(Task):
    """Make the calls that a user asks for, ask for what is missing, and decline what no tool does."""

    name = "conversation"

    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox = toolbox

    def build(self, key: EpisodeKey) -> ToolListState:
        if unasked := self._toolbox.unasked:
            warnings.warn(
                f"{len(unasked)} of these {len(self._toolbox.shown)} tools get no requests, or only some, because "
                f"another could serve them too, such as {', '.join(map(echo, unasked[:_MOST_NAMED]))}. To train on "
                "every tool, use `suite` in place of `factory`: it keeps such tools apart.",
                stacklevel=1,
            )
        return ToolListState(ToolScript(self._toolbox, LEVELS[key.difficulty], Draw(*key)))

    def solve(self, given: ScriptFrom) -> Steps:
        for turn in given.script.turns[given.first :]:
            for call in turn.calls:
                yield self._toolbox.action(call)
            yield Say(text=turn.expected.example)

    def operations(self, difficulty: str) -> Collection[str]:
        return self._toolbox.shown.keys()

    def offers(self, difficulty: str) -> bool:
        return bool(self._toolbox.jobs)


def env_class(name: str, tools: ToolSet) -> type[ToolListEnv]:
    """It pickles with its own tools alone, so another process need not read the whole list."""
    shown, withheld = (tuple(tool.source for tool in each) for each in tools)
    return _class(name, shown, withheld)


@cache
def _class(name: str, shown: tuple[str, ...], withheld: tuple[str, ...]) -> type[ToolListEnv]:
    toolbox = Toolbox(ToolSet([*map(tool_from, shown)], [*map(tool_from, withheld)]))
    simulator = Simulator(
        name,
        REVISION,
        ChatCatalog(tool.action for tool in toolbox.shown.values()),
        {_Conversation.name: _Conversation(toolbox)},
        tuple(LEVELS),
        bounds=BOUNDS,
        digest=hashlib.blake2b(ascii((shown, withheld)).encode(), digest_size=8).hexdigest(),
        case_sensitive=True,
        system_prompt="",
    )
    members = {"__module__": __name__, "simulator": simulator, "toolbox": toolbox}
    title = "".join(word.capitalize() for word in re.findall(r"[^\W_]+", name))
    members["_remake"] = _class, (name, shown, withheld)
    return cast("type[ToolListEnv]", Remade(f"{title}Env", (ToolListEnv,), members))
