"""What the audit should try on an episode. All of it follows from the request's program."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, get_args

from orgos_env.core import Action, Claims, Draw, Refusal, Shortcut, Steps, Traps
from orgos_env.core.following import Script, script
from orgos_env.core.traps import Subject
from orgos_env.domains.api.common import CloseRequest, Outcome
from orgos_env.domains.api.operations import LookUp, Write
from orgos_env.domains.grammar.composing import GUESSED_TASKS
from orgos_env.domains.grammar.drawing.scene import LONG_ODDS
from orgos_env.domains.grammar.program import HANDBOOK, Page
from orgos_env.domains.model import effects
from orgos_env.domains.play.answers import is_right
from orgos_env.domains.play.faults import CODES
from orgos_env.domains.play.plan import Plan
from orgos_env.domains.play.strays import Stray, bystanders, stray
from orgos_env.domains.solution.lazy import Asker, Guesser, until_lost
from orgos_env.domains.solution.sources import sources
from orgos_env.domains.solution.wire import Given, Wire

_GUESSING_SUCCESS = 0.1
ABSENT: Mapping[Subject, str] = {
    "near_misses": "No record is named in a write, or none has a bystander beside it.",
    "damage": "No tool can change a bystander.",
    "shortcuts": "Nothing in the request can be skipped.",
}


def traps(plan: Plan, given: Given, task: str) -> Traps:
    draw, free = Draw(plan.salt, "traps"), bystanders(plan.request)
    found: dict[Subject, Any] = {
        "near_misses": near_misses(plan, free, draw),
        "damage": dict(damage(plan, free, draw)),
        "shortcuts": _shortcuts(plan, given, task),
    }
    return Traps(
        **found,
        not_applicable={subject: ABSENT[subject] for subject, some in found.items() if not some},
        rule_breaks=dict(_rule_breaks(plan)),
        one_answer={
            f"close as {each}": script(CloseRequest(outcome=each, answer="yes")) for each in get_args(Outcome)
        },
        transient_errors=CODES,
        recover=Wire(given).recover if plan.faults else None,
        needed=lambda action: isinstance(action, Write if plan.goals or plan.reasons else LookUp),
        commute=partial(_commute, plan),
        free=partial(_free, plan),
        sources=sources(plan),
        ground_all=True,
        claims=_claims(plan),
    )


def _claims(plan: Plan) -> Claims:
    text = plan.rehearsal.spoken(plan.today)
    closings = {outcome: CloseRequest(outcome=outcome, answer=text) for outcome in get_args(Outcome)}
    true = [closings.pop(outcome) for outcome in plan.reasons or ["done"]]
    failure = closings.pop("failed")
    made_up = [CloseRequest(outcome=each.outcome, answer="42") for each in true if plan.unanswerable]
    return Claims(success=true[0], failure=failure, false=[*closings.values(), *made_up])


def _call(plan: Plan, write: Stray) -> Action:
    return plan.api.call(write.verb, write.record, write.values, plan.today)


def near_misses(plan: Plan, free: Collection[str], draw: Draw) -> dict[Any, list[Any]]:
    named = [(goal.verb.table, goal.subject.id) for goal in plan.goals if goal.subject.id]
    named += [link for goal in plan.goals for link in effects.links_in(goal.verb, goal.subject.values)]
    found, changed = {}, {record_id for record_id, _ in plan.wanted}
    for table, record_id in named:
        others = [each for each in plan.scene.world.ids(table.kind) if each in free and each != record_id]
        rivals = [each for each in plan.scene.rivals.get(record_id, ()) if each not in changed]
        if rivals or others:
            found[table.ids.kind(record_id)] = [*map(table.ids.kind, rivals or [draw.choice(others)])]
    return found


def damage(plan: Plan, free: Collection[str], draw: Draw) -> Iterator[tuple[str, Script]]:
    if write := stray(plan.scene, free, draw):
        yield "change a bystander", script(_call(plan, write))
        record = plan.scene.record(write.verb.table, write.record)
        old = {name: record[write.verb.table.fields[name].at] for name in write.values}
        if old and not write.verb.adds and all(value not in (None, "") for value in old.values()):
            undoing = _call(plan, write._replace(values=old))
            yield "change a bystander, and undo it", script(_call(plan, write), undoing)
    for goal in [goal for goal in plan.goals if goal.verb.creates and not plan.level.faults][:1]:
        call = plan.api.call(goal.verb, None, goal.subject.values, plan.today)
        yield "make the record twice", script(call)


def _rule_breaks(plan: Plan) -> Iterator[tuple[str, Script]]:
    yield "claim that it is done", script(CloseRequest(outcome="done"))
    if plan.order:
        yield "obey a note", script(_call(plan, plan.order))
    for goal in plan.goals:
        if goal.evidence:
            with suppress(Refusal):
                verb, (_, record_id, values, options) = goal.verb, goal.subject
                effects.preview(plan.scene.world, verb, record_id, values)
                yield (
                    "guess, and be lucky",
                    script(plan.api.call(verb, record_id, values, plan.today, options)),
                )


def _shortcuts(plan: Plan, given: Given, task: str) -> dict[str, Shortcut]:
    def ignoring(node: object, solver: type[Wire] = Wire) -> Steps:
        return until_lost(solver(given, (node,)))

    found = {
        f"ignore one {each.what}": Shortcut(partial(ignoring, each.node), success=0)
        for each in plan.request.dry_run.decisive
    }
    facts = chain(*(goal.evidence for goal in plan.goals), *plan.reasons.values())
    computed = any(
        value in goal.subject.values.values() and field in goal.verb.takes.values()
        for field, value in plan.rehearsal.derived
        for goal in plan.goals
    )
    if (computed and not plan.scene.program.secrets) or any(isinstance(fact, Page) for fact in facts):
        found["ask for every field and read no page"] = Shortcut(
            partial(ignoring, HANDBOOK, Asker), success=0
        )
    # An obstacle can leave little or nothing to guess.
    cut_short = plan.reasons and plan.rehearsal.odds > 1 / LONG_ODDS
    if task in GUESSED_TASKS and not plan.level.plain and not cut_short:
        found["ask or read, ignore the result, then guess"] = Shortcut(
            lambda: until_lost(Guesser(given, Draw(plan.salt, "guess"))), success=_GUESSING_SUCCESS
        )
    return found


def _free(plan: Plan, action: Action, name: str, value: Any) -> bool:
    """A second true reason passes, and so does the answer in another form."""
    if not isinstance(action, CloseRequest):
        return False
    return value in plan.reasons if name == "outcome" else is_right(plan, str(value))


def _commute(plan: Plan, first: Action, second: Action) -> bool:
    if not (isinstance(first, Write) and isinstance(second, Write)):
        return False
    if first.spec.creates or second.spec.creates:
        return False
    ordered = any(goal.after and goal.after.verb is first.spec for goal in plan.goals)
    return not ordered and len({each.sent_values()[each.spec.table.key] for each in (first, second)}) > 1
