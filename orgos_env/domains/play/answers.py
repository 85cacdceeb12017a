"""Whether a text gives a request's answer."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from orgos_env.core.answers import MAX_LENGTH, Amount, AnyOrder, YesNo, states
from orgos_env.core.answers.prose import Prose
from orgos_env.core.answers.words import tidy
from orgos_env.core.chat import Expected
from orgos_env.core.chat.stating import gives_answer
from orgos_env.core.parsing.arguments import NOTHING
from orgos_env.domains.grammar.parts.reports import TellLookups
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.ids import OwnIds
from orgos_env.domains.model.quantities import Day, Money, Quantity
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.words import Choice, Flag, Text
from orgos_env.domains.play.plan import Plan
from orgos_env.engine.data.world import World


def is_right(plan: Plan, given: str | None) -> bool:
    if not (answer := plan.rehearsal.answer):
        return False
    if plan.scene.program.at_once:
        return given == plan.rehearsal.spoken(plan.today) or _gives_each(plan, given or "")
    field, today = answer.field, plan.today
    if given is None:  # The parser takes a word such as "none" for an argument that is left out.
        return field.speak(answer.value, today).casefold() in NOTHING
    details = [plan.text, *(field.speak(term, today) for term in answer.terms)]
    details += counts_of_items(plan)
    others = rivals(field, plan.rehearsal.world)
    return states(given, to_read(field, answer.value, today), rivals=others, context=details)


def _gives_each(plan: Plan, text: str) -> bool:
    """In the order of the questions, since bare values can be told apart by nothing else."""
    if len(text) > MAX_LENGTH or len(text := tidy(text)) > MAX_LENGTH:
        return False
    lines = plan.replies().lines()
    context = [*counts_of_items(plan), *(line.rpartition(": ")[0] for line in lines)]
    expected, reached = in_parts(Expected("answer", plan.text, "", context=context), plan, lines), -1
    for part in expected.parts:
        starts = (hit.start for hit in Prose(text, part.value, part.request, part.rivals).hits)
        reached = next((start for start in starts if start > reached), len(text))
    return reached < len(text) and gives_answer(text, expected)


def answering(base: Expected, plan: Plan, field: Field, value: Any) -> Expected:
    return replace(base, value=to_read(field, value, plan.today), rivals=rivals(field, plan.rehearsal.world))


def in_parts(base: Expected, plan: Plan, lines: Sequence[str]) -> Expected:
    """The answer to several questions. Each of the lines says one value, and what it is."""
    values = [leaf for each in plan.rehearsal.answers for leaf in each.field.leaves(each.value)]
    pairs = zip(lines, values, strict=True)
    return replace(
        base, parts=[answering(replace(base, example=line), plan, *value) for line, value in pairs]
    )


def counts_of_items(plan: Plan) -> list[str]:
    """An answer may say how many lookups it gives the figures of, or how many ids it gives."""
    clauses, answer = plan.scene.program.clauses, plan.rehearsal.answer
    found = [f"{len(each.calls)} figures" for each in clauses if isinstance(each, TellLookups)]
    if answer and isinstance(answer.field, Several):
        item = answer.field.item
        if isinstance(item, Link) and item.to.ids.kind is int:  # The count would be taken for another id.
            found.append(f"{len(answer.value)} {item.to.plural}")
    return found


def to_read(field: Field, value: Any, today: int) -> object:
    """A value in the reader's terms."""
    match field:
        case Several():
            items = [to_read(field.item, each, today) for each in value]
            return items if field.in_order else AnyOrder(items)
        case Day():
            return date.fromordinal(today + value)
        case Money():
            return Amount(Decimal(value) / field.scale, "$")
        case Quantity():
            return Amount(Decimal(value) / field.scale, field.spec.unit or "")
        case Flag():
            return YesNo(value, field.describe(True), field.describe(False))
    return field.speak(value, today)


def rivals(field: Field, world: World) -> Sequence[str]:
    """The reader knows another number, date or prefixed id by its form, but must be told of other words."""
    item = field.item
    if isinstance(item, Link) and isinstance(item.to.ids, OwnIds):
        return [*world.ids(item.to.kind)]
    return item.pool if isinstance(item, Choice | Text) else ()
