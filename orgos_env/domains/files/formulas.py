"""From an expression to a formula, in which all that is not plainly arithmetic is refused."""

import ast
from collections.abc import Mapping
from typing import Any

from orgos_env.core import Draw
from orgos_env.domains.errors import unknown
from orgos_env.domains.files.expressions import DRAW, Scope, ends_of, is_draw, path_of
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.formula import CONSTANTS, FUNCTIONS, OPERATORS, Formula, NoValue, Rate
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Facet
from orgos_env.domains.model.words import Choice, Flag

_FORMS = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.List, ast.Dict, ast.Subscript)
_ALLOWED = (*_FORMS, *OPERATORS, ast.And, ast.Or, ast.Load)
_TRIALS = 12


def formula(
    tree: ast.expr,
    scope: Scope,
    gives: Field,
    figures: Mapping[str, Field] | None = None,
    rated: bool = False,
) -> Formula:
    """It may name the `figures` that a request states. One that is `rated` has drawn rates, and no other does."""
    reader = _Reader(scope, figures or {})
    made = Formula(reader.visit(tree), reader.inputs, reader.rates)
    if rated and not made.rates:
        raise ValueError("Put a draw(low, high) in it, so that only the tool knows the result.")
    if made.rates and not rated:
        raise ValueError('No draw can stand here. In `uses`, give it a name first: "percent = draw(5, 15)".')
    copied = made.copies and made.copies.field
    alike = type(copied) is type(gives) and copied and copied.spec.to == gives.spec.to
    if not isinstance(gives, Quantity | Choice | Flag) and (not alike or isinstance(gives, Several)):
        raise ValueError(
            "A formula gives a number, money, a date, a choice or a flag, or copies a single value."
        )
    known = [each for field in (gives, *(facet.field for facet in made.facets)) for each in _words(field)]
    if strangers := [text for text in reader.texts if text not in known]:
        raise ValueError(unknown("value", strangers[0], known))
    _try_out(made, gives, figures or {})
    return made


def _words(field: Field) -> list[str]:
    if field.item.members:
        return [word for member in field.item.members for word in _words(member)]
    return [*field.item.pool] if field.item.spec.type in ("choice", "text") else []


def _try_out(made: Formula, gives: Field, figures: Mapping[str, Field]) -> None:
    draw, problem = Draw("formula"), None
    for _ in range(_TRIALS):
        known = {facet: facet.field.stated(draw) for facet in made.facets}
        stated = {name: field.stated(draw) for name, field in figures.items()}
        try:
            made.solve(gives, known, stated, draw)
        except NoValue as error:
            problem = error
        else:
            return
    raise ValueError(f"It has no result for any of {_TRIALS} sample values. {problem}")


class _Reader(ast.NodeTransformer):
    """It turns paths and draws into plain names, and takes note of them."""

    def __init__(self, scope: Scope, figures: Mapping[str, Field]) -> None:
        self._scope, self._figures = scope, figures
        self.inputs: dict[str, Facet] = {}
        self.rates: dict[str, Rate] = {}
        self.texts: list[str] = []

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.Name(name) if name in self._figures or name in CONSTANTS:
                return node
            case ast.Name() | ast.Attribute() if path := path_of(node):
                self.inputs[path] = self._facet(path)
                return ast.Name(path)
            case ast.Constant(value=str() | int() | float() as value):
                self.texts += [value] if isinstance(value, str) else []
                return node
            case ast.Call() if is_draw(node):
                per = [self._facet(path_of(each) or ast.unparse(each)) for each in node.args[2:]]
                self.rates[name := f"#{len(self.rates)}"] = Rate(*ends_of(node, further=True), per)
                return ast.Name(name)
            case ast.Call(func=ast.Name(name), keywords=[]):
                if name not in FUNCTIONS:
                    raise ValueError(unknown("function", name, [DRAW, *FUNCTIONS]))
                return ast.Call(node.func, [*map(self.visit, node.args)], [])
        if not isinstance(node, _ALLOWED) or (isinstance(node, ast.Dict) and None in node.keys):
            raise ValueError(f"A formula cannot have {ast.unparse(node) or type(node).__name__}.")
        return self.generic_visit(node)

    def _facet(self, path: str) -> Facet:
        start, _, last = path.rpartition(".")
        if start in self._scope.takes and any(
            each.name == last for each in self._scope.takes[start].item.members
        ):
            return self._scope.facet(start)
        return self._scope.facet(path)
