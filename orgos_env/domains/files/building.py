"""From a file's verbs and lookups to a whole domain, with every reference checked."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from orgos_env.domains.errors import DomainError, named
from orgos_env.domains.files.expressions import Scope, assignment, literal_value, parse
from orgos_env.domains.files.fields import Builder, at, build_tables, check_shown, govern
from orgos_env.domains.files.formulas import formula
from orgos_env.domains.files.namings import name_records
from orgos_env.domains.files.occasions import build_occasions, with_reason
from orgos_env.domains.files.options import build_options
from orgos_env.domains.files.questions import build_questions
from orgos_env.domains.files.reading import digest
from orgos_env.domains.files.rules import add_rules
from orgos_env.domains.files.tools import OwnTools
from orgos_env.domains.model.domain import Domain, Effect, Lookup, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count, Day, Quantity
from orgos_env.domains.model.several import Links, Several
from orgos_env.domains.model.style import style_of
from orgos_env.domains.model.table import Facet, Link, Table
from orgos_env.domains.model.wording import SUBJECT, Wording, literal
from orgos_env.domains.model.words import Choice
from orgos_env.domains.spec import DomainSpec, FieldSpec, LookupSpec, VerbSpec


def build_domain(spec: DomainSpec, style_number: int = 1) -> Domain:
    style = style_of(spec.name, spec.style, style_number)
    tables = build_tables(spec, style)
    builder = Builder(style, tables)
    own_tools = OwnTools(builder, spec.constants, shown=style_number == 1)
    for name, table in tables.items():
        own_tools.equip(table, spec.tables[name])
    name_records(spec, tables)
    verbs = {name: _verb(name, own, builder) for name, own in spec.verbs.items()}
    lookups = {name: _lookup(name, own, spec.name, builder) for name, own in spec.lookups.items()}
    for kind, operations in (("verbs", verbs), ("lookups", lookups)):
        for name, operation in operations.items():
            operation.tool = own_tools.of(f"{kind}.{name}.tool", getattr(spec, kind)[name].tool, operation)
    has_rules = any(own.rules is not None for own in spec.verbs.values())
    for name, verb in verbs.items():
        verb.occasions = build_occasions(verb, spec.verbs[name].occasions, verbs, lookups)
        add_rules(verb, [*verbs.values()], spec.verbs[name], by_default=not has_rules)
        for field, value in verb.sets.items() if verb.ends else ():
            if isinstance(field, Choice):
                verb.table.endings.setdefault(field, set()).add(value)
    every = list(tables.values())
    impossible = [work for name, own in spec.tables.items() for work in _unserved(tables[name], own.no_tool)]
    impossible = impossible or [
        change for table in every for change in _plain_changes(table, [*verbs.values()])
    ]
    return Domain(
        spec.name,
        own_tools.about(spec.about),
        spec.held_out,
        digest(spec),
        style,
        every,
        [table for table in every if table.tools],
        [*verbs.values()],
        [*lookups.values()],
        impossible,
        [each for name, own in spec.tables.items() for each in build_questions(tables[name], own.questions)],
    )


def _wordings(place: str, texts: Sequence[str], names: Collection[str]) -> list[Wording]:
    wordings = []
    for position, text in enumerate(texts):
        with at(f"{place}.{position}"):
            wordings.append(Wording(text, names))
    return wordings


def _verb(name: str, spec: VerbSpec, builder: Builder) -> Verb:
    place, tables = f"verbs.{name}", builder.tables
    table = named(f"{place}.{'on' if spec.on else 'creates'}", "table", str(spec.on or spec.creates), tables)

    def field(key: str, name: str) -> Field:
        return named(f"{place}.{key}", f"{table.name} field", name, table.fields)

    takes = {each.rstrip("?"): field("takes", each.rstrip("?")) for each in spec.takes}
    adds = field("adds", spec.adds) if spec.adds else None
    if adds:
        with at(f"{place}.adds"):
            takes[adds.name] = _increment(adds) if spec.on else adds
    scope, effects, only_if = Scope(table.fields if spec.on else {}, takes), [], {}
    for key, value in spec.sets.items():
        with at(f"{place}.sets.{key}"):
            effects.append(_fixed(Facet(field("sets", key)), value, takes))
    for position, text in enumerate(spec.also):
        with at(f"{place}.also.{position}"):
            effects.append(_effect(text, table, scope))
    for key, values in spec.only_if.items():
        with at(f"{place}.only_if.{key}"):
            tested = field("only_if", key)
            if values == []:
                raise ValueError("Give at least one value.")
            allowed = values if isinstance(values, list) else [values]
            only_if[tested] = tuple(map(tested.item.written, allowed))
    keys = [table.key, *(field.key for field in takes.values())]
    return Verb(
        name=name,
        app=table.app,
        does=spec.does,
        takes=takes,
        optional=frozenset(each[:-1] for each in spec.takes if each.endswith("?")),
        options=build_options(place, spec.options, builder, *keys),
        says=_wordings(f"{place}.says", spec.says, [*takes, SUBJECT] if spec.on else takes),
        table=table,
        creates=not spec.on,
        effects=effects,
        adds=adds if spec.on else None,
        only_if=only_if,
    )


def _effect(text: str, table: Table, scope: Scope) -> Effect:
    path, sign, tree = assignment(text)
    # A new record has no fields to read, but may be given values.
    target = scope.facet(path) if "." in path else Scope(table.fields, {}).facet(path)
    field, written = target.field, literal_value(tree)
    if sign and not (isinstance(field, Quantity) or (isinstance(field, Several) and sign > 0)):
        raise ValueError("Only a count, a number, money or a date goes up or down, and tags or a list grow.")
    if written is not None:
        return _fixed(target, written, scope.takes)._replace(sign=sign)
    _check_not_given(target, scope.takes)
    return Effect(target, formula(tree, scope, field), sign)


def _fixed(target: Facet, written: Any, takes: Collection[str]) -> Effect:
    """Its value must be one that a caller could send too."""
    value, today = target.field.written(written), date(2000, 1, 1).toordinal()
    target.field.decode(target.field.encode(value, today), today)
    _check_not_given(target, takes)
    return Effect(target, value)


def _check_not_given(target: Facet, takes: Collection[str]) -> None:
    if not target.via and target.field.name in takes:
        raise ValueError("The caller gives this field too. Keep one of the two.")


def _increment(field: Field) -> Field:
    """What the caller adds to a field: a small amount of it, or for a date a number of days."""
    if not isinstance(field, Quantity):
        if field.graded and not isinstance(field, Several):
            raise ValueError("Only a count, a number, money, a date, tags, a list or a note can be added to.")
        return field
    if isinstance(field, Day):
        added: Field = Count(field.name, FieldSpec(type="count", says="days", range=[2, 28]), field.style)
        added.key = field.style.key("days", field.name, [field.key])
        return added
    span = max(field.pool[-1] - field.pool[0], 8)
    ends = [max(span // 100, field.pool.step) / field.scale, max(span // 4, field.pool.step) / field.scale]
    added = type(field)(field.name, field.spec.model_copy(update={"range": ends, "when": None}), field.style)
    vars(added).update(key=field.key, at=field.at, scale=field.scale)
    return added


def _unserved(table: Table, texts: Sequence[str]) -> Iterator[Verb]:
    for position, text in enumerate(texts):
        with at(f"tables.{table.name}.no_tool.{position}"):
            says = [Wording(with_reason(text), [SUBJECT])]
        yield Verb(name="", app="", does="", takes={}, says=says, table=table)


def _plain_changes(table: Table, verbs: Sequence[Verb]) -> Iterator[Verb]:
    """The changes that no verb makes. Verbs that make just one get the same wordings, which tell nothing."""
    for field in table.fields.values():
        if not field.graded or isinstance(field, Link | Several) or field is table.label:
            continue
        joint = "for" if " of " in field.title else "of"
        rest = f"the {literal(field.title)} {joint} {{it}} to {{{field.name}}}"
        says = [Wording(f"{word} {rest}", [SUBJECT, field.name]) for word in ("change", "set", "update")]
        writers = [verb for verb in verbs if not verb.creates and field in verb.changes]
        if not writers:
            yield Verb(name="", app="", does="", takes={field.name: field}, says=says, table=table)
        elif [verb.changes for verb in writers] == [{field}] and writers[0].takes and not writers[0].adds:
            writers[0].says = [*says, *writers[0].says]


def _lookup(name: str, spec: LookupSpec, domain: str, builder: Builder) -> Lookup:
    place = f"lookups.{name}"
    takes = builder.group(f"{place}.takes", spec.takes, name.rpartition("_")[2] or name)
    gives = builder.field(f"{place}.gives", "result", spec.gives, name)
    if gives.item.members or isinstance(gives, Links):
        raise DomainError(
            f"{place}.gives: A lookup cannot give objects or a list of links, since its value is told as an answer."
        )
    check_shown(f"{place}.gives", gives)
    govern(f"{place}.gives", gives, takes)
    defaults: dict[str, Any] = {}
    for key, field in takes.items():
        if field.spec.default is not None:
            with at(f"{place}.takes.{key}.default"):
                defaults[key] = field.written(field.spec.default)
    with at(f"{place}.formula"):
        worked = formula(parse(spec.formula), Scope({}, takes), gives, rated=True) if spec.formula else None
    lookup = Lookup(
        name=name,
        app=spec.app or domain,
        does=spec.does,
        takes=takes,
        optional=frozenset(defaults),
        options=build_options(place, spec.options, builder, *(field.key for field in takes.values())),
        says=_wordings(f"{place}.says", spec.says, takes),
        defaults=defaults,
        gives=gives,
        formula=worked,
    )
    lookup.near_misses = [
        _near_miss(lookup, each) for each in _wordings(f"{place}.no_tool", spec.no_tool, takes)
    ]
    return lookup


def _near_miss(lookup: Lookup, wording: Wording) -> Lookup:
    """It takes only the arguments that its wording has a place for."""
    takes = {name: field for name, field in lookup.takes.items() if name in wording.names}
    optional = wording.names - wording.fixed
    defaults = dict.fromkeys(optional)
    return replace(
        lookup, name="", takes=takes, optional=optional, says=[wording], defaults=defaults, formula=None
    )
