"""What the agent must say to the user, in the reader's terms, and what the reference says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from orgos_env.core import Action, Result
from orgos_env.core.chat import Expected
from orgos_env.functions.options import by_name
from orgos_env.functions.plan import Plan
from orgos_env.functions.snapshot import ID, leaves, mentions
from orgos_env.functions.user import Remark

_HANDED_OVER = "I can't handle this myself, so I've passed you on to a colleague."
_LEFT = "Understood, I won't go ahead."


def expected_remark(plan: Plan, remark: Remark, shown: Sequence[Result], wrote: bool) -> Expected:
    cues = remark.cues
    if remark.move == "confirm":
        writes = [action.arguments() for action in plan.actions[remark.at :] if action in plan.graded_writes]
        sent = ((place[-1], value) for place, value in leaves(writes) if isinstance(value, str))
        cues += tuple(value for name, value in sent if ID.search(name) or mentions(remark.subject, value))
    context = [*_context(plan, shown), plan.policy.text]
    return Expected(remark.move, plan.request, remark.text, cues=cues, context=context, wrote=wrote)


def expected_last(plan: Plan, shown: Sequence[Result], wrote: bool) -> list[Expected]:
    """The last reply must do each of these."""
    base, found = Expected("report", plan.request, last_reply(plan), wrote=wrote), []
    context = [*_context(plan, shown)]
    if answer := plan.answer:
        found.append(replace(base, move="answer", value=answer.value, rivals=answer.rivals, context=context))
    base = replace(base, context=[*context, plan.talk.told, plan.policy.text])
    if refusal := plan.talk.refusal:
        found.append(replace(base, move="decline", cues=refusal.cues))
    if plan.hands_over:  # The reader lets a report say "I can't" only if its example does.
        return found or [replace(base, example=_HANDED_OVER)]
    return found or [base if plan.due(len(plan.talk.pauses)) else replace(base, move="acknowledge")]


def last_reply(plan: Plan) -> str:
    talk = plan.talk
    begin = talk.pauses[-1].at if talk.pauses else 0
    deeds = dict.fromkeys(_deed(action) for action in plan.actions[begin:] if action in plan.graded_writes)
    parts = [
        f"I've done that: {', '.join(deeds)}." if deeds else "",
        f"The answer is {plan.answer.text}." if plan.answer else "",
        talk.refusal.text.replace("do that", "do the rest" if deeds else "do that", 1)
        if talk.refusal
        else "",
        _HANDED_OVER * plan.hands_over,
    ]
    return talk.told or " ".join(filter(None, parts)) or _LEFT


def _deed(action: Action) -> str:
    """As in "cancel order (O-17)"."""
    ids = [str(value) for name, value in action.arguments().items() if ID.search(name)]
    verb = action.operation.replace("_", " ").replace("-", " ")
    return f"{verb} ({', '.join(ids)})" if ids else verb


def _context(plan: Plan, shown: Sequence[Result]) -> Iterator[str]:
    """What was said, and what the calls took and gave, but for the field that holds the answer."""
    talk = plan.talk
    yield from (text for each in (*talk.pauses, talk.refusal) if each for text in (each.text, each.reply))
    calls = ([call.result, call.action.arguments()] for call in plan.solution.calls)
    for name, values in by_name([*shown, *calls]).items():
        if not (plan.answer and any(item in values for item in plan.answer.items)):
            cents = [value / 100 for value in values if isinstance(value, int) and "cents" in name.lower()]
            yield from (f"{name} {value} {name}" for value in (*values, *cents))
