"""The expressions of a file: their limits, the names in them, and those that are conditions."""

import ast
import warnings
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from orgos_env.domains.errors import unknown
from orgos_env.domains.model.condition import MIRRORED, Condition, Layer, Test
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Quantity, round_values
from orgos_env.domains.model.several import Tags
from orgos_env.domains.model.table import Facet, Link
from orgos_env.domains.model.wording import SUBJECT
from orgos_env.domains.model.words import Choice, Flag, Text
from orgos_env.domains.spec import DEPTH_LIMIT

DRAW = "draw"
_MOST_LINKS = 2
_WORDS = {"true": True, "false": False, "today": 0}
_SIGNS = {ast.Add: 1, ast.Sub: -1}
_TESTS: Mapping[type[ast.cmpop], Test] = {
    ast.Eq: "is",
    ast.NotEq: "not",
    ast.GtE: "from",
    ast.LtE: "to",
    ast.Gt: "above",
    ast.Lt: "below",
}
_FORM = """Compare a field with a value, a draw(low, high) or another field, and join tests with "and", as in \
"amount > draw(50, 150) and kind in ['spa', 'bar'] and not paid"."""


class Scope(NamedTuple):
    """A name means the call's argument if there is one, and else the record's field, as `it.name` always does."""

    fields: Mapping[str, Field]
    takes: Mapping[str, Field]

    def facet(self, path: str) -> Facet:
        steps, among = path.split("."), {**self.fields, **self.takes}
        given = steps[0] in self.takes
        if steps[0] == SUBJECT and steps[1:]:
            steps, among = steps[1:], dict(self.fields)
        reached: list[Any] = []
        for step in steps:
            if step not in among:
                raise ValueError(unknown("field", step, among))
            reached.append(field := among[step])
            among = field.to.fields if isinstance(field, Link) else {}
        if len(reached) > _MOST_LINKS + 1:
            raise ValueError(f"{path} follows more than {_MOST_LINKS} links.")
        return Facet(reached[-1], tuple(reached[:-1]), given)


def parse(text: str) -> ast.expr:
    if not isinstance(statement := _statement(text), ast.Expr):
        raise ValueError("Give an expression. To compare, write ==.")
    return statement.value


def assignment(text: str) -> tuple[str, int, ast.expr]:
    """The name on the left, 1 for += or -1 for -= or else 0, and the value."""
    match _statement(text):
        case ast.Assign(targets=[target], value=value) if path := path_of(target):
            return path, 0, value
        case ast.AugAssign(target, sign, value) if (path := path_of(target)) and type(sign) in _SIGNS:
            return path, _SIGNS[type(sign)], value
    raise ValueError("""Give a field and its value, as in "room.state = 'clean'" or "points += 50".""")


def _statement(text: str) -> ast.stmt:
    """It is only parsed. Nothing in a file is ever run as Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text).body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(f"It cannot be read: {getattr(error, 'msg', 'it is nested too deeply')}.") from None
    if len(statements) != 1:
        raise ValueError("Give one expression.")
    level: list[ast.AST] = [statements[0]]
    for _ in range(DEPTH_LIMIT + 1):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if any(isinstance(node, ast.expr) for node in level):
        raise ValueError(f"It is nested more than {DEPTH_LIMIT} deep.")
    return statements[0]


def path_of(node: ast.AST) -> str | None:
    """The name, such as "stay.guest.tier", that a node is."""
    if isinstance(node, ast.Attribute):
        return (start := path_of(node.value)) and f"{start}.{node.attr}"
    return node.id if isinstance(node, ast.Name) and node.id not in _WORDS else None


def literal_value(node: ast.AST) -> Any:
    """`None` unless it is a fixed value, or a list of them."""
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(value=int() | float() as value)):
            return -value
        case ast.Name(name):
            return _WORDS.get(name)
        case ast.List(items) if None not in (values := [*map(literal_value, items)]):
            return values
    return None


def is_draw(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and path_of(node.func) == DRAW


def ends_of(draw: Any, further: bool = False) -> tuple[float, float]:
    """Of a draw, which may have `further` arguments."""
    ends = [*map(literal_value, draw.args[:2] if further else draw.args)]
    numbers = all(type(end) in (int, float) and abs(end) <= 1e12 for end in ends)
    if draw.keywords or len(ends) != 2 or not numbers or ends[0] > ends[1]:
        raise ValueError("A draw takes two numbers, the lower first: draw(50, 150).")
    return ends[0], ends[1]


def conditions(text: str | None, scope: Scope) -> Layer:
    found = _merged([*_tests(parse(text), scope)]) if text else ()
    check_possible(found)
    return found


def check_possible(layer: Layer) -> None:
    """Raise `ValueError` if no value of some field passes all the tests of it."""
    fixed = [each for each in layer if not each.other and not isinstance(each.field, Tags)]
    for facet in dict.fromkeys(each.facet for each in fixed):
        cases = [
            [Condition(each.field, each.test, value) for value in each.options] or [each]
            for each in fixed
            if each.facet == facet
        ]
        values = (value for pool in (facet.field.pool, *facet.field.pools.values()) for value in pool)
        if not any(all(any(each.holds(value) for each in case) for case in cases) for value in values):
            raise ValueError(f"No value that {facet.field.name} is drawn from can pass this.")


def _tests(node: ast.expr, scope: Scope) -> Iterator[Condition]:
    match node:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from _tests(part, scope)
        case ast.Compare(first, signs, others):
            for sign, (left, right) in zip(signs, pairwise([first, *others]), strict=True):
                yield _comparison(left, sign, right, scope)
        case ast.UnaryOp(ast.Not(), flag):
            yield _flag(flag, False, scope)
        case _:
            yield _flag(node, True, scope)


def _flag(node: ast.expr, value: bool, scope: Scope) -> Condition:
    if not (path := path_of(node)) or not isinstance((facet := scope.facet(path)).field, Flag):
        raise ValueError(_FORM)
    return Condition.on(facet, "is", value)


def _comparison(left: ast.expr, sign: ast.cmpop, right: ast.expr, scope: Scope) -> Condition:
    if isinstance(sign, ast.In | ast.NotIn):
        return _membership(left, isinstance(sign, ast.In), right, scope)
    test, path = _TESTS.get(type(sign)), path_of(left)
    if test and not path:
        test, path, right = MIRRORED[test], path_of(right), left
    if not test or not path:
        raise ValueError(_FORM)
    field = (facet := scope.facet(path)).field
    if not isinstance(field, Quantity | Choice | Flag | Text | Link):
        raise ValueError(f"""{path} cannot be compared. For tags, write "'a cot' in wishes".""")
    if test not in ("is", "not") and not field.ranked:
        raise ValueError(f"{path} is no number or date. Test it with ==, != or in.")
    if other := path_of(right):
        return Condition.on(facet, test, other=_comparable(field, scope.facet(other)))
    if is_draw(right) and isinstance(field, Quantity):
        return Condition.on(facet, test, options=round_values(*map(field.written, ends_of(right))))
    if (written := literal_value(right)) is None:
        raise ValueError(_FORM)
    value = field.written(written)
    if test == "not" and isinstance(field, Flag):
        return Condition.on(facet, "is", not value)
    return Condition.on(facet, test, value)


def _comparable(field: Field, other: Facet) -> Facet:
    if type(field) is not type(other.field) or field.spec.to != other.field.spec.to:
        raise ValueError(f"{field.name} and {other.field.name} are not of one type.")
    return other


def _membership(left: ast.expr, among: bool, right: ast.expr, scope: Scope) -> Condition:
    if (path := path_of(right)) and isinstance((facet := scope.facet(path)).field, Tags):
        return Condition.on(facet, "has" if among else "lacks", facet.field.item.written(literal_value(left)))
    if not (path := path_of(left)) or not isinstance(listed := literal_value(right), list):
        raise ValueError(_FORM)
    field = (facet := scope.facet(path)).field
    if field.spec.type not in ("choice", "text"):
        raise ValueError(f"Only a choice or a text can be `in` a list, and {path} is neither.")
    values = [*map(field.written, listed)]
    return Condition.on(facet, "in", tuple(each for each in field.pool if (each in values) == among))


def _merged(found: list[Condition]) -> Layer:
    """A lower and an upper bound of one field become one condition, so that a value is drawn between them."""
    fixed = [each for each in found if each.value is not None]
    lows = {each.facet: each for each in fixed if each.test in ("from", "above")}
    for high in [each for each in fixed if each.test in ("to", "below")]:
        if low := lows.pop(high.facet, None):
            ends = low.value + (low.test == "above"), high.value - (high.test == "below")
            found[found.index(low)] = Condition.on(low.facet, "between", ends)
            found.remove(high)
    return tuple(found)
