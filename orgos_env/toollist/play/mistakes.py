"""Messages that differ from a right one in one thing, for preference pairs."""

from collections.abc import Iterator, Sequence

from orgos_env.core import Action, Draw, Say
from orgos_env.core.chat.turns import Mistake
from orgos_env.core.english import participle
from orgos_env.toollist.drawing.calls import DrawnCall, redrawn
from orgos_env.toollist.play.toolbox import Toolbox
from orgos_env.toollist.play.turns import PlannedTurn
from orgos_env.toollist.voice import replies
from orgos_env.toollist.voice.speech import say


def mistakes(
    toolbox: Toolbox, turn: PlannedTurn, right: Sequence[Action], opens: bool, draw: Draw
) -> Iterator[Mistake]:
    if turn.wanted:
        yield from _too_eager(toolbox, turn.wanted, draw)
    if isinstance(right[0], Say):
        return
    call = next(each for each in turn.calls if toolbox.action(each) == right[0])
    for name, other in _wrong_calls(toolbox, call, draw):
        yield Mistake(name, [toolbox.action(other), *right[1:]])
    if right[1:]:
        yield Mistake("dropped_call", right[:-1])
    if opens:
        yield Mistake("needless_refusal", [Say(text=say("cannot", draw, replies.deed(call, draw)))])
        for fact in draw.shuffled(call.facts())[:1]:
            yield Mistake("needless_question", [Say(text=replies.question(fact.slot, call, draw))])
        yield Mistake(
            "made_up_answer" if call.job.reads else "false_claim", [Say(text=turn.expected.example)]
        )


def _too_eager(toolbox: Toolbox, wanted: DrawnCall, draw: Draw) -> Iterator[Mistake]:
    if wanted.job.tool in toolbox.shown:
        yield Mistake("early_call", [toolbox.action(wanted)])
        return
    yield Mistake("near_tool", [toolbox.action(_nearest(toolbox, wanted, draw))])
    if not wanted.job.reads:
        yield Mistake("false_claim", [Say(text=say("done", draw, participle(replies.deed(wanted, draw))))])


def _wrong_calls(toolbox: Toolbox, call: DrawnCall, draw: Draw) -> Iterator[tuple[str, DrawnCall]]:
    stated = [slot for slot in call.job.slots if slot.name in call.arguments]
    unstated = [slot for slot in call.job.needs.optional if slot not in stated and slot.name not in call.free]
    for name, slots in (("wrong_value", stated), ("made_up_value", unstated)):
        if slots and (other := redrawn(call, draw.choice(slots), draw)):
            yield name, other
    for slot in draw.shuffled(slot for slot in stated if slot in call.job.needs.optional)[:1]:
        other = call._replace(
            arguments={name: each for name, each in call.arguments.items() if name != slot.name}
        )
        if not call.job.schema.problem(other.arguments):
            yield "dropped_value", other
    if toolbox.jobs[1:]:
        yield "near_tool", _nearest(toolbox, call, draw)


def _nearest(toolbox: Toolbox, call: DrawnCall, draw: Draw) -> DrawnCall:
    """Of the job that shares the most words with the call's, and with as many of its values as fit."""
    others = [job for job in toolbox.jobs if job is not call.job]
    job = max(others, key=lambda job: len(job.vocabulary & call.job.vocabulary))
    shared = {
        slot.name: call.arguments[slot.name] for slot in job.needs.always if slot.name in call.arguments
    }
    return toolbox.shown[job.tool].call(job, draw, given=shared)
