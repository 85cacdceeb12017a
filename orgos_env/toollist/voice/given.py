"""A request in the words of the side file."""

from collections.abc import Sequence
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.core.result import echo
from orgos_env.toollist.drawing.calls import DrawnCall, Fact, draw_call
from orgos_env.toollist.drawing.values import Undrawable
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.roles import FLAG, SCOPES
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.reading.entries import ToolListError
from orgos_env.toollist.reading.side import PLACEHOLDER, GivenWording
from orgos_env.toollist.voice.mentions import said_of


class Template(NamedTuple):
    """`missing` are the required arguments that it leaves out, for which the agent must ask."""

    job: ToolJob
    wording: GivenWording
    slots: Sequence[ArgumentSlot]
    missing: Sequence[ArgumentSlot]

    def draw(self, draw: Draw) -> tuple[DrawnCall, str]:
        call = draw_call(self.job, draw, given=self.wording.given, only=[*self.slots, *self.missing])
        words = {slot.name: value_in_words(slot, call.arguments[slot.name], draw) for slot in self.slots}

        def fill(quote: str, name: str) -> str:
            return words[name] if words[name].startswith('"') else f"{quote}{words[name]}{quote}"

        return call, PLACEHOLDER.sub(lambda found: fill(*found.groups()), self.wording.say)


def value_in_words(slot: ArgumentSlot, value: object, draw: Draw) -> str:
    return said_of([Fact(slot, value)], draw)[0].words


def template_of(wording: GivenWording, jobs: Sequence[ToolJob]) -> Template:
    """Raises `ToolListError` if no valid call fits the wording."""
    fitting = [
        job for job in jobs if all(wording.given.get(name, each) == each for name, each in job.fixed.items())
    ]
    if len(fitting) != 1:
        raise _mistake(wording, f"It needs one valid value in `given` for: {', '.join(jobs[0].fixed)}.")
    job = fitting[0]
    slots = {slot.name: slot for slot in job.slots}
    for name in wording.places:
        if name not in slots or name in wording.given:
            raise _mistake(wording, f"{echo(name)} is not one of its open arguments: {', '.join(slots)}.")
        if slots[name].role is FLAG:
            raise _mistake(wording, f"Say {name} in words, and put its value in `given`.")
    missing = [
        slot for slot in job.slots if slot.required and slot.name not in (*wording.places, *wording.given)
    ]
    if missing[1:] and any(slot.role.key not in SCOPES for slot in missing):
        raise _mistake(
            wording,
            f"It may leave out one required argument, not {' and '.join(each.name for each in missing)}.",
        )
    template = Template(job, wording, [slots[name] for name in dict.fromkeys(wording.places)], missing)
    try:
        template.draw(Draw("trial"))
    except Undrawable as error:
        raise _mistake(wording, str(error)) from None
    return template


def _mistake(wording: GivenWording, problem: str) -> ToolListError:
    return ToolListError(f"The wording {echo(wording.say)} does not fit. {problem}")
