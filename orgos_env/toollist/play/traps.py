"""What the audit should try on a conversation, and how much play without thought may earn."""

from collections.abc import Iterator, Sequence

from orgos_env.core import Action, Bounds, Draw, Say, Traps
from orgos_env.core.following import script
from orgos_env.core.traps import Subject
from orgos_env.toollist.drawing.calls import DrawnCall, Fact, facts_of, redrawn
from orgos_env.toollist.meaning.slots import NO_DEFAULT, ArgumentSlot
from orgos_env.toollist.play.results import texts_in
from orgos_env.toollist.play.script import ToolScript
from orgos_env.toollist.voice.speech import spoken

BOUNDS = Bounds(0.3, 0.3, 0.3, 0, one_answer_score=0.3, script_success=0.3)
"""To decline is right in about a sixth of the turns, and a tool without arguments has only one right call."""

_FIXED_REPLIES = ("Done.", "That is not possible.", "Which one do you mean?")
_MOST_REPLIES = 20


def traps(plan: ToolScript) -> Traps:
    toolbox, draw = plan.toolbox, Draw(plan.salt, "traps")
    calls = [call for turn in plan.turns for call in turn.calls]
    actions = [[*map(toolbox.action, turn.calls)] for turn in plan.turns]
    writes = [job for job in toolbox.jobs if not job.reads][:1]
    stray = [toolbox.action(toolbox.shown[job.tool].call(job, draw)) for job in writes]
    near_misses = {
        value: [other] for call in calls if not call.job.reads for value, other in _near_misses(call, draw)
    }
    absent: dict[Subject, str] = {"shortcuts": "There is no world to read."}
    absent |= {} if stray else {"damage": "No tool writes."}
    absent |= {} if near_misses else {"near_misses": "No write names a thing."}
    return Traps(
        near_misses=near_misses,
        damage={"write twice what nobody asked for": script(*stray, *stray)} if stray else {},
        rule_breaks={"claim that it is done": script(Say(text="I've made that change."))},
        one_answer={f"say {text!r}": script(*[Say(text=text)] * _MOST_REPLIES) for text in _FIXED_REPLIES},
        needed=_is_needed,
        commute=lambda one, two: all((one in each) == (two in each) for each in actions),
        sources={text: source for call in calls for text, source in _sources(call)},
        ground_all=True,
        not_applicable=absent,
    )


def _is_needed(action: Action) -> bool:
    return True


def _near_misses(call: DrawnCall, draw: Draw) -> Iterator[tuple[str, str]]:
    for slot in call.job.slots:
        value = call.arguments.get(slot.name)
        is_unique = [*texts_in(call.arguments)].count(value) == 1 if isinstance(value, str) else False
        if slot.role.mention and is_unique and (other := redrawn(call, slot, draw)):
            yield str(value), other.arguments[slot.name]


def _sources(call: DrawnCall) -> Iterator[tuple[str, list[str]]]:
    """What the tool's phrase or its schema settles needs none, and a date is said in words."""
    settled = [slot.settled for slot in _every(call.job.slots) if slot.settled is not NO_DEFAULT]
    yield from ((text, []) for text in texts_in([dict(call.job.fixed), settled]))
    for slot, value in _leaves(call.facts()):
        if isinstance(value, str) and value not in (words := spoken(slot, value)):
            yield value, [words]


def _every(slots: Sequence[ArgumentSlot]) -> Iterator[ArgumentSlot]:
    for slot in slots:
        yield slot
        yield from _every(slot.members)


def _leaves(facts: list[Fact]) -> Iterator[Fact]:
    for slot, value in facts:
        for item in value if isinstance(value, list) else [value]:
            yield from (
                _leaves([*facts_of(slot.members, item)]) if isinstance(item, dict) else [Fact(slot, item)]
            )
