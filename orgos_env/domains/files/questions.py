"""From the questions that a file has about a table's records to the engine's."""

import ast
from collections.abc import Iterator, Sequence

from orgos_env.domains.files.expressions import Scope, conditions, parse, path_of
from orgos_env.domains.files.fields import at
from orgos_env.domains.files.namings import naming, ranking
from orgos_env.domains.model.domain import Ask, Question, Way
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day, Quantity
from orgos_env.domains.model.table import Table
from orgos_env.domains.model.wording import SUBJECT, Wording, placeholders
from orgos_env.domains.spec import QuestionSpec


def build_questions(table: Table, specs: Sequence[QuestionSpec]) -> Iterator[Question]:
    for position, spec in enumerate(specs):
        place = f"tables.{table.name}.questions.{position}"
        with at(f"{place}.gives"):
            way, field = _gives(spec.gives, table)
        with at(f"{place}.when"):
            when = conditions(spec.when, Scope(table.fields, {}))
        for voice, text in (("staff", spec.staff), ("customer", spec.customer)):
            if text:
                with at(f"{place}.{voice}"):
                    ask = _ask(text, table, way, field, mine=voice == "customer")
                yield Question(table, way, field, when, ask)


def _gives(text: str, table: Table) -> tuple[Way, Field | None]:
    def own(node: ast.expr) -> Field:
        facet = Scope(table.fields, {}).facet(path_of(node) or ast.unparse(node))
        if facet.via or not facet.field.graded or facet.field.item.members:
            raise ValueError("Name a field of the record's own, which is no note and holds no objects.")
        return facet.field

    match tree := parse(text):
        case ast.Call(func=ast.Name("count"), args=[]):
            return "count", None
        case ast.Call(func=ast.Name("ids"), args=[]):
            return "ids", None
        case ast.Call(func=ast.Name("sum"), args=[term]):
            if not isinstance(field := own(term), Quantity) or isinstance(field, Day):
                raise ValueError("Only a count, a number or money can be summed.")
            return "sum", field
        case ast.Call():
            raise ValueError("Give a field, sum(field), count() or ids().")
    return "value", own(tree)


def _ask(text: str, table: Table, way: Way, field: Field | None, mine: bool) -> Ask:
    if not text.endswith("?") or "|" in text:
        raise ValueError(
            'Write it whole, and end with the question: "A guest is asking. When does {it} start?"'
        )
    scope = Scope(table.fields, {})
    text, rank = ranking(text, scope)
    names = placeholders(text)
    wording, facets = Wording(text, names), {name: scope.facet(name) for name in names if name != SUBJECT}
    if any(facet.start is field for facet in facets.values()):
        raise ValueError("A placeholder gives the answer away.")
    if mine and table.customer is None:
        raise ValueError("These records are no customer's. Set `customers`, and link the table to theirs.")
    if mine and not table.customer and (names or way != "value"):
        raise ValueError('A customer says "me" and "my", and has no placeholder for their own record.')
    if SUBJECT in names and (facets or rank or way != "value"):
        raise ValueError("{it} is one record, and stands alone. For several, give some of their fields.")
    if not (names or mine) or (rank and way != "value"):
        raise ValueError("Say which records: one with {it}, or one or several by their fields.")
    namings = {} if SUBJECT in names else {SUBJECT: naming(wording, facets, rank)}
    return Ask(wording, namings, frozenset(), {}, SUBJECT if mine else None)
