"""One episode: parse, apply, count, end, trace, fork."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Self, cast

from orgos_env.core.action import Action, Finish
from orgos_env.core.draw import Draw, EpisodeKey
from orgos_env.core.following import Steps, follow
from orgos_env.core.grade import Grade
from orgos_env.core.result import Refusal, Result, to_text
from orgos_env.core.simulator import Simulator

if TYPE_CHECKING:
    from orgos_env.core.chat import ChatState


class Step(NamedTuple):
    """One call in an episode's trace."""

    action: Action | None
    """`None` if what was sent could not be read."""
    message: str
    """The result, as JSON text."""
    error: str | None


class Episode:
    """An episode in progress. Gymnasium, the tool classes, demonstrations and the audit all drive this."""

    __slots__ = ("_finished", "key", "simulator", "state", "trace")

    def __init__(self, simulator: Simulator, key: EpisodeKey) -> None:
        self.simulator = simulator
        self.key = key
        self.state = simulator.tasks[key.task].build(key)
        self.trace: tuple[Step, ...] = ()
        self._finished = False

    @property
    def terminated(self) -> bool:
        return self._finished or self.state.over

    @property
    def truncated(self) -> bool:
        return not self.terminated and self.state.steps >= self.state.step_limit

    @property
    def done(self) -> bool:
        state = self.state
        return self._finished or state.steps >= state.step_limit or state.over

    def step(self, sent: object) -> Result:
        """Send a typed action, a dict or JSON text. The agent's mistakes are returned, never raised."""
        return self._advance(None, sent)

    def call(self, name: str, arguments: object) -> Result:
        """Make a tool call, with its arguments as a dict or as JSON text."""
        return self._advance(name, arguments)

    def refuse(self, refusal: Refusal) -> Result:
        """Spend a step on a mistake that was caught before it reached the simulator."""
        return self._advance(None, None, refusal)

    def _advance(self, name: str | None, sent: object, caught: Refusal | None = None) -> Result:
        if self.done:
            raise RuntimeError("The episode has ended. Reset before the next step.")
        state, catalog, action = self.state, self.simulator.catalog, None
        state.steps += 1
        try:
            if caught is not None:
                raise caught
            action = catalog.parse(sent) if name is None else catalog.build(name, sent)
            final = type(action).kind == "final"
            if final and isinstance(action, Finish):
                state.steps -= 1
                result: Result = {"finished": True}
            else:
                result = state.annotate(state.perform(action))
            self._finished = final and "error" not in result
        except Refusal as refusal:
            result = state.annotate(refusal.result)
        self.trace += (tuple.__new__(Step, (action, to_text(result), result.get("error"))),)
        return result

    def play(self, steps: Steps, send: Callable[[Action], Result] | None = None) -> Self:
        """Follow a solution until it or the episode ends. `send` takes the place of `step`, and must call it."""

        def send_while_open(action: Action) -> Result | None:
            result = (send or self.step)(action)
            return None if self.done else result

        if not self.done:
            follow(steps, send_while_open)
        return self

    @property
    def chat(self) -> "ChatState":
        """The state of a conversation: what the user said last, and the verdict on each turn."""
        if not self.simulator.chat:
            raise ValueError(f"{self.simulator.name} is not a chat. A domain's is named as hotel.chat is.")
        return cast("ChatState", self.state)

    def skip_to(self, turn: int | None) -> Self:
        """In a fresh chat, let the reference take the turns before this one, which is then graded alone."""
        if turn is not None:
            chat = self.chat
            if not 0 <= turn < len(chat.turns):
                raise ValueError(
                    f"This conversation's turns are numbered from 0 to {len(chat.turns) - 1}, not {turn}."
                )
            follow(
                self.reference(), lambda action: None if chat.at == turn or self.done else self.step(action)
            )
            chat.isolate()
        return self

    def reference(self) -> Steps:
        """The reference solution, from the start. It lives outside the state, since it cannot be forked."""
        return self.simulator.tasks[self.key.task].solve(self.state.given)

    def random_action(self, draw: Draw, operations: Collection[str] | None = None) -> Action:
        """A valid call of any of the operations, on the ids seen so far and the enumerated values."""
        from orgos_env.core.sampling import sample_action  # Only random play needs it.

        catalog = self.simulator.catalog
        action_type = catalog[draw.choice(list(catalog) if operations is None else sorted(operations))]
        return sample_action(action_type, draw, self.state.options(action_type))

    def grade(self) -> Grade:
        grade, errors = self.state.grade(), [step.error for step in self.trace if step.error]
        return replace(grade, errors=dict(Counter(errors))) if errors else grade

    def fork(self) -> Self:
        twin = object.__new__(type(self))
        twin.simulator, twin.key, twin.trace = self.simulator, self.key, self.trace
        twin._finished, twin.state = self._finished, self.state.fork()
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.fork()

    def render(self) -> str:
        """A text that stands alone: the briefing, then each call with its result."""
        lines = [self.state.briefing]
        for action, message, _ in self.trace:
            call = f"{action.operation} {to_text(action.arguments())}" if action else "(unreadable action)"
            lines += ["", f"> {call}", message]
        return "\n".join(lines)
