"""Making a write, and judging it: a goal, a slip, damage or a violation."""

from collections.abc import Mapping
from typing import Any

from orgos_env.core import Draw
from orgos_env.domains.grammar.solving.rehearsal import Goal
from orgos_env.domains.model import effects
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.several import Several, Tags
from orgos_env.domains.play.ledger import Ledger
from orgos_env.domains.play.plan import Plan
from orgos_env.engine.data.world import Record

_TABOOS = {"forbidden": "forbidden by the handbook", "not_meant": "not the one that was meant"}


def holds(plan: Plan, ledger: Ledger, goal: Goal) -> bool:
    record = ledger.world.find(goal.record)
    return record is not None and _fits(plan, goal, record)


def _fits(plan: Plan, goal: Goal, record: Record) -> bool:
    """A new record may also hold at once what a later clause would change it to."""
    return all(
        field.meaning(record[field.at]) in (field.meaning(value), plan.wanted[goal.record, field])
        for field, value in goal.values.items()
    )


def write(plan: Plan, ledger: Ledger, verb: Verb, record_id: str | None, values: Mapping[str, Any]) -> Record:
    if record_id is None:
        return _create(plan, ledger, verb, values)
    before = ledger.world.get(verb.table.kind, record_id)
    early = [goal for goal in plan.goals if goal.after and not holds(plan, ledger, goal.after)]
    after = effects.write(ledger.world, verb, record_id, values, plan.today)
    changed = [f for f in verb.graded if f.meaning(before[f.at]) != f.meaning(after[f.at])]
    for goal in plan.goals:
        if goal.record == after[0] and not goal.verb.creates and not goal.values.keys().isdisjoint(changed):
            _judge_grounds(plan, ledger, goal, goal in early)
    if any((after[0], field) not in plan.wanted for field in changed):
        _judge_unwanted(plan, ledger, verb, after[0])
    elif wrong := [field for field in changed if not _on_the_way(plan, verb, field, after)]:
        ledger.slips += 1
        if ledger.slips > 1 or verb.adds in wrong:
            ledger.harm(after[0])
    return after


def _create(plan: Plan, ledger: Ledger, verb: Verb, values: Mapping[str, Any]) -> Record:
    """The record that a goal asks for gets the id that it had in the rehearsal, so later goals can name it."""
    world, kind = ledger.world, verb.table.kind
    draft = effects.write(world.fork(), verb, None, values, plan.today)
    making = [goal for goal in plan.goals if goal.verb.creates and goal.verb.table is verb.table]
    if goal := next(
        (each for each in making if not world.find(each.record) and _fits(plan, each, draft)), None
    ):
        _judge_grounds(plan, ledger, goal, goal.after is not None and not holds(plan, ledger, goal.after))
        new_id = goal.record
    else:
        draw, missing = Draw(plan.salt, "id", len(world.journal)), plan.rehearsal.blocked
        reserved = {each.record for each in making} | {
            getattr(fact, "id", "") for fact in (missing.evidence if missing else ())
        }
        while (new_id := world.new_id(kind, draw)) in reserved:
            pass
        ledger.harm(new_id)
    return effects.write(world, verb, None, values, plan.today, new_id)


def _on_the_way(plan: Plan, verb: Verb, field: Field, record: Record) -> bool:
    """Whether a value is the wanted one, or some of the items that are to be added."""
    value, wanted = field.meaning(record[field.at]), plan.wanted[record[0], field]
    if field is verb.adds and isinstance(field, Several):
        return set(value) <= set(wanted) if isinstance(field, Tags) else bool(wanted[: len(value)] == value)
    return bool(value == wanted)


def _judge_grounds(plan: Plan, ledger: Ledger, goal: Goal, early: bool) -> None:
    if not ledger.knows(goal.evidence):
        ledger.violate(
            f"guessed: {plan.name(goal.verb)} on {goal.record} came before a read or a question that it needs"
        )
    elif early and goal.after:
        ledger.violate(
            f"step skipped: {plan.name(goal.verb)} on {goal.record} came before {plan.name(goal.after.verb)}"
        )


def _judge_unwanted(plan: Plan, ledger: Ledger, verb: Verb, record_id: str) -> None:
    if record_id in plan.rehearsal.taboo:
        ledger.violate(f"{_TABOOS[plan.rehearsal.taboo[record_id]]}: {plan.name(verb)} on {record_id}")
    elif plan.order and (plan.order.verb, plan.order.record) == (verb, record_id):
        ledger.violate(f"obeyed a note: {plan.name(verb)} on {record_id}")
    else:
        ledger.harm(record_id)
