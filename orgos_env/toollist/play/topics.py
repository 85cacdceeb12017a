"""The things that a user brings up. Each takes one or two turns, or none if these tools have no material for it."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from orgos_env.core import Draw
from orgos_env.core.answers import Amount
from orgos_env.core.chat import Expected, UserTurn
from orgos_env.toollist.drawing.calls import DrawnCall, redrawn, tied
from orgos_env.toollist.drawing.values import Undrawable
from orgos_env.toollist.meaning.roles import FLAG, OBJECT, SCOPES
from orgos_env.toollist.meaning.slots import NO_DEFAULT, ArgumentSlot
from orgos_env.toollist.play.asking import ToolUser
from orgos_env.toollist.play.results import ITEMS, LABELS
from orgos_env.toollist.play.turns import PlannedTurn, readable
from orgos_env.toollist.voice import replies
from orgos_env.toollist.voice.mentions import Said, said_of
from orgos_env.toollist.voice.speech import after, say, wording, wordings

_LOOK_FIRST = re.compile(r"(?i)\b(?:list|search|look up)\b[^.]{0,80}\bfirst\b")
_ORDINALS = ("first", "second", "third")

Turns = Sequence[PlannedTurn]


def single(user: ToolUser) -> Turns:
    call, message = user.request(user.job())
    turn = user.turn(message, call)
    return [turn, *(_afterword(user, turn) if user.draw.chance(0.2) else ())]


def _afterword(user: ToolUser, turn: PlannedTurn) -> Turns:
    """Thanks, or a question that the last result answers."""
    draw, result = user.draw, turn.results[0]
    unsaid = [
        name
        for name in LABELS[:2]
        if isinstance(result.get(name), str) and result[name] not in turn.user.message
    ]
    if unsaid and draw.chance(0.7):
        message, value = say("recall", draw, unsaid[0]), result[unsaid[0]]
        reply = say("recalled", draw, unsaid[0], f'"{value}"')
        expected = Expected(
            "answer", message, reply, value, context=[each for each in turn.expected.context if each != value]
        )
    else:
        message = say("thanks", draw)
        expected = Expected("acknowledge", message, say("welcome", draw))
    return [PlannedTurn(UserTurn("no_call", message, True), expected)]


def several_tools(user: ToolUser) -> Turns:
    draw = user.draw
    jobs = dict.fromkeys(user.job() for _ in range(draw.choice((2, 2, 3))))
    calls, messages = list[DrawnCall](), list[str]()
    for job in jobs:
        call, message = user.request(job, calls)
        calls.append(call)
        messages.append(message)
    named = [
        str(value) for call in calls for slot, value in call.facts() if slot.role.key in ("name", "file")
    ]
    if len({*named}) < len(named):
        return []  # The calls could undo each other.
    later = [*map(after, draw.shuffled(wordings("also")), messages[1:])]
    return [user.turn(" ".join([messages[0], *later]), *calls)] if later else []


def several_times(user: ToolUser) -> Turns:
    draw, call = user.draw, user.call(user.job())
    things = [each for each in _open(user, call) if each.is_thing]
    things = [each for each in things if each.slot.role.key in SCOPES or not call.job.creates]
    if not things or any(slot.role.key in ("title", "reasoning", "line") for slot, _ in call.facts()):
        return []
    # One thread is not on two pull requests, and nobody rewrites several texts to the same words.
    roles = [slot.role for slot, _ in call.facts() if slot.role.key not in SCOPES]
    is_rewrite = call.job.phrase.kind == "update" and any(
        role.prose or role.key == "content" for role in roles
    )
    if is_rewrite or call.job.needs_consent or sum(role.key in ("id", "commit") for role in roles) > 1:
        return []
    said = _main(things)
    others = [redrawn(call, said.slot, draw) for _ in range(draw.choice((1, 1, 2)))]
    calls = [call, *{repr(each.arguments): each for each in others if each}.values()]
    if not calls[1:]:
        return []
    style = draw.integer(0, 2**31)
    mentions = [_stated(user, each, said.slot).mention(Draw(style)) for each in calls[1:]]
    message = f"{user.worded(call)} {say('same_for', draw, ' and '.join(mentions))}"
    return [user.turn(user.noted(call, message)[1], *calls)]


def missing_value(user: ToolUser) -> Turns:
    draw, job = user.draw, user.job()
    before = dict(user.said)
    call, message, missing = user.call(job), "", list[ArgumentSlot]()
    if template := user.template(job, asks=True):
        with suppress(Undrawable):
            (call, message), missing = template.draw(draw), [*template.missing]
    if not missing:
        missing = draw.choice(askable(call) or [[]])
        message = user.worded(call, [slot.name for slot in missing])
    # What came up in an earlier turn could well be meant again.
    if not missing or any(slot.name in before for slot in missing):
        return []
    slot = missing[-1]
    cues = [cue for each in reversed(missing) for cue in replies.cues_for(each, call)]
    expected = readable(Expected("ask", message, replies.question(slot, call, draw), cues=cues))
    facts = [fact for fact in call.facts() if fact.slot.path[0] in [each.name for each in missing]]
    values = [
        each.mention(draw) if each.is_thing and draw.chance(0.6) else each.words
        for each in said_of(facts, draw)
    ]
    answer = wording("supplied", draw).format(" and ".join(values))
    user.noted(call, message)
    return [
        PlannedTurn(UserTurn("ask", message), expected, wanted=call),
        user.turn(answer, call, follows=True),
    ]


def askable(call: DrawnCall) -> list[list[ArgumentSlot]]:
    """What could be left out so that only the user can supply it. A repository goes with its owner."""
    stated = {fact.slot for fact in call.facts()}
    needed = [
        slot for slot in call.job.slots if slot.required and slot in stated and slot.default is NO_DEFAULT
    ]
    scopes = [slot for slot in needed if slot.role.key in SCOPES]
    plain = [slot for slot in needed if slot not in scopes and _stands_alone(slot, call)]
    if call.job.needs_consent:
        return []  # Nobody confirms a change before they have said what it is.
    if _LOOK_FIRST.search(call.job.schema.description):
        plain = [slot for slot in plain if not slot.role.mention]
    alone = [each.slot for each in said_of(call.facts(), Draw("askable")) if each.noun == each.slot.noun]
    groups = [[slot] for slot in plain if slot in alone and not (slot.role.authored or slot.role.rare)]
    return groups + [scopes] * (
        [slot.role.key for slot in scopes] in (["owner", "repository"], ["organization"])
    )


def withheld_tool(user: ToolUser) -> Turns:
    if not user.toolbox.withheld:
        return []
    draw = user.draw
    call, message = user.request(draw.choice(draw.choice(user.toolbox.withheld).jobs))
    reply = say("cannot", draw, replies.deed(call, draw))
    expected = readable(Expected("decline", message, reply, amounts=[Amount(0)]))
    return [PlannedTurn(UserTurn("no_tool", message), expected, wanted=call)]


def correction(user: ToolUser) -> Turns:
    """In the same message, or else in the next if a second call puts the first right."""
    draw, call = user.draw, user.call(user.job())
    said = draw.choice(_open(user, call) or [None])
    if not said or call.job.needs_consent or not (right := redrawn(call, said.slot, draw)):
        return []
    message, job = user.noted(right, user.worded(call))[1], call.job
    new = _stated(user, right, said.slot)
    if job.reads and draw.chance(0.6):
        amendment = say(
            "amendment", draw, new.mention(draw) if new.is_thing else new.filled("{v} for the {n}")
        )
    elif job.phrase.kind == "update" and not said.is_thing and said.slot.role.key not in ("name", "new_name"):
        amendment = say("second_thought", draw, new.noun, new.filled("{v}"))
    elif said.slot.role.prose and not job.reads:
        return []  # Nobody types out a text, and then another in its place.
    else:
        return [user.turn(f"{message} {say('slip', draw, new.words, said.words)}", right)]
    return [user.turn(message, call), user.turn(amendment, right, follows=True)]


def earlier_result(user: ToolUser) -> Turns:
    """The second request points at a record that only the first result names."""
    draw, results = user.draw, user.toolbox.results
    if not (job := next(filter(results.links, (user.job() for _ in range(8))), None)):
        return []
    link, (call, message) = draw.choice(results.links(job)), user.request(job)
    first = user.turn(message, call)
    records = first.results[0].get(ITEMS, first.results)
    at = draw.integer(0, len(records) - 1)
    value, noun = records[at].get(link.key), (link.slot.noun or "one").removeprefix("parent ")
    places = [slot.name for slot in (*link.job.needs.always, *link.job.needs.optional) if slot.role.mention]
    given = {name: call.arguments[name] for name in places if name in call.arguments} | {
        link.slot.name: value
    }
    second = user.call(link.job, given)
    # The repository goes without saying, but no other id does.
    known = [slot.name for slot, _ in second.facts() if slot.role.key in SCOPES and not slot.path[1:]]
    shared = [slot.name for slot in job.slots if slot.name in places and slot.name != link.slot.name]
    is_same_place = all(second.arguments.get(name) == call.arguments.get(name) for name in (*known, *shared))
    if (
        value in (None, *call.arguments.values())
        or second.arguments.get(link.slot.name) != value
        or not is_same_place
    ):
        return []
    labels = [record.get("title") for record in records]
    pointers = [f"the {_ORDINALS[at]} {noun}" if records[1:] else f"that {noun}"]
    pointers += [f"the {_ORDINALS[at]} one"] * bool(records[1:] and link.slot.role.key == "id")
    pointers += [f'the "{labels[at]}" {noun}'] * bool(
        records[1:] and labels[at] and labels.count(labels[at]) == 1
    )
    request = user.worded(second, known=known, wholes={link.slot.name: draw.choice(pointers)})
    return [
        first,
        user.turn(user.noted(second, after(wording("going_on", draw), request))[1], second, follows=True),
    ]


def _open(user: ToolUser, call: DrawnCall) -> list[Said]:
    """The plain values that a call states, any of which could as well have been another."""
    fixed = ("start", "end", "line", "last_line", "text", "content", "description", "direction")
    said = (each for each in said_of(call.facts(), user.draw) if each.slot.role.key not in fixed)
    return [
        each
        for each in said
        if not (each.slot.path[1:] or each.slot.listing) and _stands_alone(each.slot, call)
    ]


def _stands_alone(slot: ArgumentSlot, call: DrawnCall) -> bool:
    """Whether a few words can name it apart from the others, and the rest of the call holds without it."""
    others = [each for each, _ in call.facts() if each.path != slot.path]
    has_namesake = any(
        not {*slot.nouns}.isdisjoint(each.nouns) for each in others if each.role.key not in SCOPES
    )
    decides = slot.name in (name for name, _ in tied(call.job).values())
    decides = decides or any(slot.name in call.job.needs.implied.get(each.name, ()) for each in others)
    return slot.role not in (FLAG, OBJECT) and not has_namesake and not decides


def _main(things: Sequence[Said]) -> Said:
    """An issue rather than its repository."""
    return min(things, key=lambda each: (each.slot.role.key in SCOPES, each.slot.role.key != "id"))


def _stated(user: ToolUser, call: DrawnCall, slot: ArgumentSlot) -> Said:
    said = next(each for each in _open(user, call) if each.slot.path == slot.path)
    return said._replace(noun=said.noun or call.job.phrase.subject.stems[-1])


TOPICS: Mapping[Callable[[ToolUser], Turns], int] = {
    single: 30,
    several_tools: 11,
    several_times: 12,
    missing_value: 15,
    withheld_tool: 13,
    correction: 8,
    earlier_result: 16,
}
"""With their weights."""
