"""A value that a file works out from fields, arguments and drawn rates."""

import ast
import math
import operator
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median, stdev
from typing import Any, NamedTuple

from simpleeval import EvalWithCompoundTypes, InvalidExpression

from orgos_env.core import Draw
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Facet
from orgos_env.domains.model.words import Choice, Flag

_LARGEST, _TOLERANCE = 1e14, 1e-6


class NoValue(Exception):
    """A formula has no result for these values, as when it divides by zero."""


def _on_floats(work: Callable[[float, float], float]) -> Callable[[Any, Any], float]:
    """Python's integers, texts and lists can grow without bound, and a float cannot."""
    return lambda left, right: work(float(left), float(right))


def _round(value: float, digits: float = 0) -> float:
    return round(float(value), int(digits))


def _round_unless_tied(value: float, digits: float = 0) -> float:
    """People round a half in different ways."""
    if _round(value - _TOLERANCE, digits) != _round(value + _TOLERANCE, digits):
        raise ValueError("The value lies halfway.")
    return _round(value, digits)


OPERATORS: Mapping[type[ast.AST], Callable[..., Any]] = {
    ast.Add: _on_floats(operator.add),
    ast.Sub: _on_floats(operator.sub),
    ast.Mult: _on_floats(operator.mul),
    ast.Div: _on_floats(operator.truediv),
    ast.FloorDiv: _on_floats(operator.floordiv),
    ast.Mod: _on_floats(operator.mod),
    ast.Pow: _on_floats(math.pow),
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda one, among: one in among,
    ast.NotIn: lambda one, among: one not in among,
}
_MATHS = ("sqrt", "exp", "log", "log10", "sin", "cos", "tan", "atan", "radians", "degrees", "floor", "ceil")
FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in _MATHS},
    **{each.__name__: each for each in (min, max, abs, len, median, stdev)},
    "round": _round,
    "sum": math.fsum,
    "mean": fmean,
    "dot": lambda left, right: math.fsum(float(a) * float(b) for a, b in zip(left, right, strict=False)),
}
CONSTANTS: Mapping[str, Any] = {"true": True, "false": False, "today": 0, "pi": math.pi}
_EXACT_FUNCTIONS = {**FUNCTIONS, "round": _round_unless_tied}
# Making an evaluator takes longer than using it, so all formulas take turns with one.
_EVALUATOR, _TURN = EvalWithCompoundTypes(operators=dict(OPERATORS), functions={}), threading.Lock()


class Rate(NamedTuple):
    """A number that each episode draws: once, or once for each value of some inputs."""

    low: float
    high: float
    per: Sequence[Facet]


@dataclass(eq=False)
class Formula:
    """Numbers in it are as people say them: dollars and not cents, and for a date the days from today.

    Attributes:
        tree: It has been checked, and its names are those of `inputs`, `rates`, figures and constants.
    """

    tree: ast.expr
    inputs: Mapping[str, Facet]
    rates: Mapping[str, Rate]

    @cached_property
    def facets(self) -> Sequence[Facet]:
        """All that it reads."""
        keys = [facet for rate in self.rates.values() for facet in rate.per]
        return [*dict.fromkeys([*self.inputs.values(), *keys])]

    @property
    def copies(self) -> Facet | None:
        """The field whose value it is, if it does no more than name one."""
        return self.inputs.get(self.tree.id) if isinstance(self.tree, ast.Name) else None

    def solve(
        self,
        field: Field,
        known: Mapping[Facet, Any],
        figures: Mapping[str, Any] | None = None,
        rates: Draw | None = None,
        exact: bool = False,
    ) -> Any:
        """Its value as a field holds it. An `exact` one needs no rounding, so that anyone can work it out."""
        if None in known.values():
            raise NoValue("A field that it reads is empty.")
        names = {name: _said(name, facet.field, known[facet]) for name, facet in self.inputs.items()}
        for name, (low, high, per) in self.rates.items():
            case = ascii([facet.field.meaning(known[facet]) for facet in per])
            names[name] = rates.stream(name + case).uniform(low, high) if rates else low
        try:
            with _TURN:
                _EVALUATOR.names = {**CONSTANTS, **names, **(figures or {})}
                _EVALUATOR.functions = _EXACT_FUNCTIONS if exact else FUNCTIONS
                result = _EVALUATOR.eval("", previously_parsed=self.tree)
            return _held(field, result, exact)
        except (ArithmeticError, LookupError, TypeError, ValueError, InvalidExpression) as error:
            raise NoValue(f"{type(error).__name__}: {error}") from None


def _said(name: str, field: Field, value: Any) -> Any:
    """For "items.weight", that member of each object in the list."""
    for at, member in enumerate(field.item.members):
        if name.endswith(f".{member.name}"):
            return [_said(name, member, each[at]) for each in value]
    if isinstance(field, Several):
        return [_said(name, field.item, each) for each in value]
    return value / field.scale if isinstance(field, Quantity) else value


def _held(field: Field, result: Any, exact: bool) -> Any:
    if isinstance(field, Quantity):
        steps = float(result) * field.scale
        if not abs(steps) < _LARGEST or (exact and abs(steps - round(steps)) > _TOLERANCE):
            raise ValueError(f"{result} does not fit the field.")
        return round(steps)
    if isinstance(field, Choice):
        return field.written(result)
    return bool(result) if isinstance(field, Flag) else result
