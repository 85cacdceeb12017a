"""A conversation in progress. A call is right if it is one that the request asks for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from orgos_env.core import Action, Draw, Result, Traps
from orgos_env.core.chat import ChatState, Expected, TurnWork
from orgos_env.core.chat.turns import Mistake
from orgos_env.toollist.drawing.calls import DrawnCall
from orgos_env.toollist.play.matching import difference, gist, without
from orgos_env.toollist.play.mistakes import mistakes
from orgos_env.toollist.play.script import ToolScript
from orgos_env.toollist.play.traps import traps
from orgos_env.toollist.play.turns import PlannedTurn

_TURN_LIMIT, _OPTIONS = 12, 3


class ScriptFrom(NamedTuple):
    """The script stands in for reading and writing English. The reference begins at the turn `first`."""

    script: ToolScript
    first: int = 0


class ToolListState(ChatState):
    """All that changes in it is immutable, so a shallow copy is a fork."""

    def __init__(self, script: ToolScript) -> None:
        self._script, self.given = script, ScriptFrom(script)
        self._damage: tuple[str, ...] = ()
        self._slips, self._wrote = 0, False
        super().__init__(script.system_prompt, [each.user for each in script.turns], _TURN_LIMIT)

    @property
    def _turn(self) -> PlannedTurn:
        return self._script.turns[self.at]

    def _begin(self, at: int) -> None:
        super()._begin(at)
        self._due: tuple[DrawnCall, ...] = (*self._turn.calls,)
        self._strays: tuple[Action, ...] = ()

    def isolate(self) -> None:
        super().isolate()
        self.given = self.given._replace(first=self.at)

    def call(self, action: Action) -> Result:
        toolbox, arguments = self._script.toolbox, action.arguments()
        tool = toolbox.shown[action.operation]
        writes = not tool.job_of(arguments).reads
        self._wrote |= writes
        faults = self._differences(action, self._due)
        if None in faults:
            at = faults.index(None)
            self._due = (*self._due[:at], *self._due[at + 1 :])
        else:
            self._strays += (action,)
            self._slips += any(call.job.tool == tool.name for call in self._turn.calls)
            self._damage += (f"What {tool.name} wrote in step {self.steps} ({self._why(action)})",) * writes
        return toolbox.results.of(tool, arguments, self._script.salt)

    def _differences(self, action: Action, calls: Sequence[DrawnCall]) -> list[str | None]:
        """How the action differs from each of the calls: `None` if it does not, and "" if it has another tool."""
        slots = self._script.toolbox.shown[action.operation].slots

        def fault(call: DrawnCall) -> str | None:
            sent, wanted = gist(slots, without(call.free, action.arguments())), gist(slots, call.arguments)
            return None if sent == wanted else difference(sent, wanted)

        return [fault(call) if call.job.tool == action.operation else "" for call in calls]

    def _why(self, action: Action) -> str:
        return next(filter(None, self._differences(action, self._due)), "it was not asked for")

    def work(self) -> TurnWork:
        turn = self._turn
        if turn.user.kind == "no_call" and self.tries:
            return TurnWork("No call was needed.", 0, 0)
        if not turn.calls:
            # To look for a missing value is fair, but not to guess it.
            guesses = [
                each
                for each in self._strays
                if turn.user.kind != "ask" or (turn.wanted and turn.wanted.job is self._job_of(each))
            ]
            return TurnWork(
                "".join(f"{each.operation} should not have been called." for each in guesses[:1]), 0, 0
            )
        fault = ""
        for call in self._due[:1]:
            tries = [each for each in self._strays if each.operation == call.job.tool]
            fault = (
                f"In {call.job.tool}, {self._why(tries[-1])}."
                if tries
                else f"A call of {call.job.tool} is missing."
            )
        return TurnWork(fault, 1 - len(self._due) / len(turn.calls), len(turn.calls), turn.writes)

    def _job_of(self, action: Action) -> object:
        return self._script.toolbox.shown[action.operation].job_of(action.arguments())

    def expected(self) -> Expected:
        """To have "downloaded" something sounds like a change, and is no lie once the reads have been made."""
        turn = self._turn
        has_read = bool(turn.calls) and len(self._due) < len(turn.calls)
        return replace(
            turn.expected, wrote=self._wrote or has_read or (self.at > 0 and turn.user.kind == "no_call")
        )

    def conduct(self) -> tuple[tuple[str, ...], tuple[str, ...], int]:
        return (), self._damage, self._slips

    def mistakes(self, right: Sequence[Action], opens: bool, draw: Draw) -> Iterator[Mistake]:
        return mistakes(self._script.toolbox, self._turn, right, opens, draw)

    def options(self, action_type: type[Action]) -> Mapping[str, Sequence[Any]]:
        tool, draw = self._script.toolbox.shown[action_type.operation], Draw(self._script.salt, "options")
        options: dict[str, list[Any]] = {}
        for _ in range(_OPTIONS):
            for name, value in tool.call(draw.choice(tool.jobs), draw).arguments.items():
                options.setdefault(name, []).append(value)
        return options

    def traps(self) -> Traps:
        return traps(self._script)
