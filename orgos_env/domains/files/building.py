"""From a file's verbs and lookups to a whole domain, with every reference checked."""

import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from orgos_env.domains.errors import DomainError, named
from orgos_env.domains.files.fields import Builder, at, build_tables, govern
from orgos_env.domains.files.options import build_options
from orgos_env.domains.files.reading import digest
from orgos_env.domains.model.domain import Domain, Effect, Facet, Link, Lookup, Table, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count, Day, Quantity
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.style import style_of
from orgos_env.domains.model.wording import SUBJECT, Wording, literal
from orgos_env.domains.model.words import Choice, Flag
from orgos_env.domains.spec import DomainSpec, FieldSpec, LookupSpec, VerbSpec


def build_domain(spec: DomainSpec, style_number: int = 1) -> Domain:
    style = style_of(spec.name, spec.style, style_number)
    tables = build_tables(spec, style)
    verbs = {name: _verb(name, own, tables) for name, own in spec.verbs.items()}
    for name, verb in verbs.items():
        verb.after = _first_steps(verb, spec.verbs[name].after, verbs)
        keys = [verb.table.key, *(field.key for field in verb.takes.values())]
        verb.options = build_options(f"verbs.{name}", spec.verbs[name].options, Builder(style, tables), *keys)
        for field, value in verb.sets.items() if verb.ends else ():
            if isinstance(field, Choice):
                verb.table.endings.setdefault(field, set()).add(value)
    lookups = [_lookup(name, own, spec.name, Builder(style, tables)) for name, own in spec.lookups.items()]
    every = list(tables.values())
    impossible = [change for table in every for change in _plain_changes(table, list(verbs.values()))]
    return Domain(
        spec.name,
        spec.about,
        spec.held_out,
        digest(spec),
        style,
        every,
        every,
        [*verbs.values()],
        lookups,
        impossible,
    )


def _wordings(place: str, says: Sequence[str], names: Collection[str]) -> list[Wording]:
    wordings = []
    for position, text in enumerate(says):
        with at(f"{place}.says.{position}"):
            wordings.append(Wording(text, names))
    return wordings


def _verb(name: str, spec: VerbSpec, tables: Mapping[str, Table]) -> Verb:
    place = f"verbs.{name}"
    table = named(f"{place}.{'on' if spec.on else 'creates'}", "table", str(spec.on or spec.creates), tables)

    def field(key: str, name: str) -> Field:
        return named(f"{place}.{key}", f"{table.name} field", name, table.fields)

    takes = {each.rstrip("?"): field("takes", each.rstrip("?")) for each in spec.takes}
    adds = field("adds", spec.adds) if spec.adds else None
    if adds:
        with at(f"{place}.adds"):
            takes[adds.name] = _increment(adds) if spec.on else adds
    effects, only_if = [], {}
    for key, value in spec.sets.items():
        with at(f"{place}.sets.{key}"):
            effects.append(_effect(Facet(None, field("sets", key)), value, takes))
    for position, text in enumerate(spec.also):
        with at(where := f"{place}.also.{position}"):
            target, value = _assignment(text)
            effects.append(_effect(named(where, "field", target, _facets_of(table)), value, takes))
    for key, values in spec.only_if.items():
        with at(f"{place}.only_if.{key}"):
            tested = field("only_if", key)
            if values == []:
                raise ValueError("Give at least one value.")
            allowed = values if isinstance(values, list) else [values]
            only_if[tested] = tuple(map(tested.item.written, allowed))
    verb = Verb(
        name=name,
        app=table.app,
        does=spec.does,
        takes=takes,
        optional=frozenset(each[:-1] for each in spec.takes if each.endswith("?")),
        says=_wordings(place, spec.says, [*takes, SUBJECT] if spec.on else takes),
        table=table,
        creates=not spec.on,
        effects=effects,
        adds=adds if spec.on else None,
        only_if=only_if,
    )
    verb.facets = _facets(verb, spec.governed_by)
    return verb


def _assignment(text: str) -> tuple[str, Any]:
    target, _, value = text.partition("=")
    try:
        return target.strip(), tomllib.loads(f"value = {value}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        raise ValueError("""Give a field and a fixed value, as in "room.state = 'clean'".""") from None


def _effect(target: Facet, written: Any, takes: Collection[str]) -> Effect:
    """With a fixed value, which must be one that a caller could send too."""
    via, field = target
    value, today = field.written(written), date(2000, 1, 1).toordinal()
    field.decode(field.encode(value, today), today)
    if not via and field.name in takes:
        raise ValueError("The caller gives this field too. Keep one of the two.")
    return Effect(via, field, value)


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


def _facets_of(table: Table) -> dict[str, Facet]:
    """Its fields and those of the records that it links to, by names such as `amount` and `stay.status`."""
    facets = {name: Facet(None, field) for name, field in table.fields.items()}
    for link in table.links:
        facets |= {f"{link.name}.{name}": Facet(link, field) for name, field in link.to.fields.items()}
    return facets


def _facets(verb: Verb, governed_by: Sequence[str] | None) -> list[Facet]:
    every, place = _facets_of(verb.table), f"verbs.{verb.name}.governed_by"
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
    owns = [(facet, (facet.via or facet.field).name) for facet in facets]
    return [facet for facet, own in owns if (own in verb.required if verb.creates else own not in verb.takes)]


def _first_steps(verb: Verb, after: Sequence[str] | None, verbs: Mapping[str, Verb]) -> list[Verb]:
    place, near = f"verbs.{verb.name}.after", [link.to for link in verb.table.links]
    near += [] if verb.creates else [verb.table]

    def possible(other: Verb) -> bool:
        links = any(isinstance(field, Link) for field in other.required.values())
        return other is not verb and not other.creates and other.table in near and not links

    if after is None:
        # A verb that only adds something is harmless before any other, as one that sets a status is not.
        return [other for other in verbs.values() if possible(other) and other.adds and not other.effects]
    steps = [named(place, "verb", name, verbs) for name in after]
    if odd := [other.name for other in steps if not possible(other)]:
        raise DomainError(
            f"{place}: {odd[0]} must be another verb that works `on` this record or on one that it links to, "
            "and that takes no link."
        )
    return steps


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
    if gives.item.members:
        raise DomainError(
            f"{place}.gives: A lookup cannot give objects, since its value is told as an answer."
        )
    govern(f"{place}.gives", gives, takes)
    defaults: dict[str, Any] = {}
    for key, field in takes.items():
        if field.spec.default is not None:
            with at(f"{place}.takes.{key}.default"):
                defaults[key] = field.written(field.spec.default)
    return Lookup(
        name=name,
        app=spec.app or domain,
        does=spec.does,
        takes=takes,
        optional=frozenset(defaults),
        options=build_options(place, spec.options, builder, *(field.key for field in takes.values())),
        says=_wordings(place, spec.says, takes),
        defaults=defaults,
        gives=gives,
    )
