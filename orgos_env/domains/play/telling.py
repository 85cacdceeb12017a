"""What a write did, or why a request was declined, in words for the requester."""

from typing import Any

from orgos_env.core import Action, Result
from orgos_env.core.english import listed, one, small
from orgos_env.domains.api.operations import Write, decoded
from orgos_env.domains.grammar.aims.interplay import TellLeft
from orgos_env.domains.grammar.parts.obstacles import Unserved
from orgos_env.domains.grammar.parts.reports import TellLookup, TellMade
from orgos_env.domains.grammar.program import Page
from orgos_env.domains.grammar.solving.facts import Absent, Shown
from orgos_env.domains.model.domain import Operation
from orgos_env.domains.model.english import plain
from orgos_env.domains.play.plan import Plan
from orgos_env.domains.voice.echo import Echo


def last_words(plan: Plan) -> str | None:
    """What a chat's agent would say. A chat has no handbook to cite, and no request that is only partly done."""
    scene, rehearsal = plan.scene, plan.rehearsal
    program, last = scene.program, scene.program.clauses[-1]
    if (
        rehearsal.taboo
        or isinstance(last, TellLeft)
        or (rehearsal.blocked and (program.pages or program.clauses[1:]))
    ):
        return None
    replies = plan.replies()
    if rehearsal.blocked:
        return replies.refusal(again=False)
    parts = [replies.report()] if rehearsal.goals else []
    if rehearsal.answers and not isinstance(last, TellMade):  # The report names each new record.
        parts.append(replies.answer())
    return "\n\n".join(parts) or None


def tell(plan: Plan, action: Action, result: Result) -> str | None:
    return _deed(plan, action, result) if isinstance(action, Write) else _reason(plan)


def _deed(plan: Plan, action: Write, result: Result) -> str:
    verb, table = action.spec, action.spec.table
    echo = Echo(plan.speech("reply"), plan.rehearsal.world, heard="", wording=None)
    subject = "" if verb.creates else f"{table.noun} {action.sent_values()[table.key]}"
    deed = echo.call(verb, subject, decoded(action, verb.takes.values(), plan.today))
    if verb.creates and result:
        return f"{deed} (new {table.noun}: {plan.form.read_one(table, result)[table.key]})".replace(
            ") (", ", "
        )
    return deed


def _reason(plan: Plan) -> str | None:
    if not (blocked := plan.rehearsal.blocked):
        return None
    clause = plan.scene.program.clauses[plan.scene.blocked or 0]
    if isinstance(clause, Unserved):
        asked: Any = clause.clause
        operation = asked.lookup if isinstance(asked, TellLookup) else asked.verb
        if operation.does:
            return f"none of my tools covers it ({_does(operation)})"
        if not clause.fields:
            return "none of my tools does that"
        fields = listed([field.says for field in clause.fields])
        return f"none of my tools can change the {fields} of {one(asked.verb.table.noun)}"
    cause: Any = blocked.evidence[0]
    if isinstance(cause, Page):
        page = next(name for name, entry in plan.handbook.entries.items() if entry.page is cause)
        subject = f"for {blocked.record}" if blocked.record else "in this case"
        return f"handbook page {page} does not allow me to {_does(cause.verb)} {subject}"
    if blocked.reason == "forbidden":
        return f"{blocked.record} belongs to someone else"
    if isinstance(cause, Absent):
        return f"there is no {cause.table.noun} {cause.id or 'that fits your description'}"
    if isinstance(cause, Shown):
        states = [
            f"its {field.says} is {field.speak(now, plan.today)}" for field, now in plan.unready.items()
        ]
        return f"the system does not allow it for {cause.id}" + (
            f", since {listed(states)}" if states else ""
        )
    (lookup_name, *_), _options = cause
    return f'the tool "{plain(lookup_name)}" gives no result for these values'


def _does(operation: Operation) -> str:
    return small(operation.does).split(". ")[0].rstrip(".")
