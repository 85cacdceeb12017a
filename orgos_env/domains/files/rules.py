"""From a file's rules to the engine's. `governed_by`, `risky` and `after` are short forms of them."""

from collections.abc import Iterator, Sequence
from functools import cache

from orgos_env.domains.errors import DomainError, named
from orgos_env.domains.files.expressions import Scope, conditions
from orgos_env.domains.files.fields import at
from orgos_env.domains.files.occasions import scope_of
from orgos_env.domains.model.condition import Condition, Layer, Test
from orgos_env.domains.model.domain import Prerequisite, Prohibition, Standard, Verb
from orgos_env.domains.model.english import sounds_standard
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day, Money, Quantity, round_values
from orgos_env.domains.model.several import Tags
from orgos_env.domains.model.table import Facet, Link
from orgos_env.domains.model.words import Choice, Flag
from orgos_env.domains.spec import RuleSpec, VerbSpec

Rule = Prohibition | Prerequisite | Standard

_MOST_ROWS, _MOST_LAYERS = 7, 3


def add_rules(verb: Verb, verbs: Sequence[Verb], spec: VerbSpec, by_default: bool) -> None:
    """With `by_default`, a short form that is left out stands for all that it could name."""
    place = f"verbs.{verb.name}"
    rules = [_rule(f"{place}.rules.{at}", verb, verbs, own) for at, own in enumerate(spec.rules or ())]
    facets = _governing(verb, spec.governed_by) if by_default or spec.governed_by else []
    firsts = _firsts(verb, spec.after, verbs) if by_default or spec.after else []
    rules += _spelt_out(verb, facets, firsts)
    verb.prohibitions = [rule for rule in rules if isinstance(rule, Prohibition)]
    verb.prerequisites = [rule for rule in rules if isinstance(rule, Prerequisite)]
    verb.standards = [rule for rule in rules if isinstance(rule, Standard)]


def _rule(place: str, verb: Verb, verbs: Sequence[Verb], spec: RuleSpec) -> Rule:
    def layer(key: str, text: str | None, scope: Scope | None = None) -> Layer:
        with at(f"{place}.{key}"):
            return conditions(text, scope or scope_of(verb))

    if spec.forbids:
        texts = {"forbids": spec.forbids, "unless": spec.unless, "but": spec.but}
        return Prohibition(
            [layer(key, text) for key, text in texts.items() if text], spec.why, 1 + bool(spec.unless)
        )
    if spec.standard:
        field = named(f"{place}.standard", "required argument", spec.standard, verb.required)
        if not isinstance(field, Choice | Quantity | Tags) or field not in verb.droppable:
            raise DomainError(
                f"{place}.standard: Name a choice, tags or a number that `says` has in [brackets]."
            )
        with at(f"{place}.by"):
            if not _is_key(key := scope_of(verb).facet(str(spec.by))) or key.start is field:
                raise ValueError(f"Name another field: a flag, or a choice of 2 to {_MOST_ROWS} values.")
        return Standard(field, key, spec.why)
    first = named(f"{place}.first", "verb", str(spec.first), {each.name: each for each in verbs})
    _check_first(f"{place}.first", verb, first)
    targets = {each.field.name if each else "it": each for each in _targets(verb, first)}
    target = named(f"{place}.on", "link", spec.on, targets) if spec.on else next(iter(targets.values()))
    values = layer("with", spec.with_, Scope({}, first.takes))
    return Prerequisite(first, target, layer("when", spec.when), values, spec.why)


def _is_key(facet: Facet) -> bool:
    return isinstance(facet.field, Choice | Flag) and 1 < len(facet.field.pool) <= _MOST_ROWS


def _targets(verb: Verb, first: Verb) -> list[Facet | None]:
    """The links to the records that a first step could work on. `None` is the verb's own record."""
    if first is verb or first.creates or any(isinstance(each, Link) for each in first.required.values()):
        return []
    links = [link for link in verb.table.links if link.to is first.table]
    facets = [Facet(link, given=link.name in verb.takes) for link in links]
    return [*[None] * (first.table is verb.table and not verb.creates), *facets]


def _check_first(place: str, verb: Verb, first: Verb) -> None:
    if not _targets(verb, first):
        raise DomainError(
            f"{place}: {first.name} must be another verb that works `on` this record or on one that it links to, "
            "and that takes no link."
        )


def _firsts(verb: Verb, after: Sequence[str] | None, verbs: Sequence[Verb]) -> list[Verb]:
    if after is None:
        # A verb that only adds something is harmless before any other, as one that sets a status is not.
        return [other for other in verbs if other.adds and not other.effects]
    place = f"verbs.{verb.name}.after"
    firsts = [named(place, "verb", name, {each.name: each for each in verbs}) for name in after]
    for first in firsts:
        _check_first(place, verb, first)
    return firsts


def _governing(verb: Verb, governed_by: Sequence[str] | None) -> list[Facet]:
    table, place = verb.table, f"verbs.{verb.name}.governed_by"
    every = {name: Facet(field, (), verb.creates) for name, field in table.fields.items()}
    for link in table.links:
        fields = link.to.fields.items()
        every |= {f"{link.name}.{name}": Facet(field, (link,), verb.creates) for name, field in fields}
    testable = [facet for facet in every.values() if isinstance(facet.field, Choice | Flag | Quantity)]
    if governed_by is None:
        facets = [facet for facet in testable if facet.field not in verb.only_if]
    else:
        facets = [named(place, "field", name, every) for name in governed_by]
        if odd := [name for name in governed_by if every[name] not in testable]:
            raise DomainError(
                f"{place}: Rules test choices, flags, numbers and dates, and {odd[0]} is none of these."
            )
    # A new record has only what the caller gives. For an old one, a rule on that could mean before or after.
    if verb.creates:
        return [facet for facet in facets if facet.start.name in verb.required]
    return [facet for facet in facets if facet.start.name not in verb.takes]


def _spelt_out(verb: Verb, facets: Sequence[Facet], firsts: Sequence[Verb]) -> Iterator[Rule]:
    """Each field may be the ground of a ban, with the next ones for exceptions, and of each first step."""
    for field in filter(_is_standard, verb.droppable):
        yield from (Standard(field, key) for key in facets if _is_key(key) and key.start is not field)
    facets = [facet for facet in facets if _side(facet.field, True)[1] and _side(facet.field, False)[1]]
    for position, facet in enumerate(facets):
        in_turn = [*facets[position:], *facets[:position]][:_MOST_LAYERS]
        layers = [_layer(each, risky=depth % 2 == 0) for depth, each in enumerate(in_turn)]
        yield Prohibition(layers)
        for first in (first for first in firsts if facet.field not in first.changes):
            yield from (Prerequisite(first, target, layers[0]) for target in _targets(verb, first))


def _layer(facet: Facet, risky: bool) -> Layer:
    test, options = _side(facet.field, risky)
    return (Condition.on(facet, test, options=options),)


@cache
def _side(field: Field, risky: bool) -> tuple[Test, Sequence[object]]:
    """The test for the side of a field that rules restrict, or for the other, and the values that it may have."""
    pool, side = field.pool, field.spec.risky
    if field.ranked:
        margin = max(len(pool) // 6, 1)  # A threshold near an end would hold of nearly everything.
        options = round_values(pool[margin], pool[-margin - 1]) if len(pool) > 2 else ()
        return "from" if (side != "low") == risky else "to", options
    risks = side if isinstance(side, list) else [side]
    return "is", [each for each in pool if len(pool) > 1 and (side is None or (each in risks) == risky)]


def _is_standard(field: Field) -> bool:
    """Whether a handbook could set it."""
    if not isinstance(field, Choice | Quantity | Tags) or isinstance(field, Day) or field.governor:
        return False
    likely = sounds_standard(field.says, None if isinstance(field, Money) else field.spec.unit)
    return likely if field.spec.standard is None else field.spec.standard
