"""Giving some of a domain's tools the options that real APIs have, so that a model learns to leave most unset."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from orgos_env.core import Draw
from orgos_env.domains.model.english import stems
from orgos_env.domains.spec import DomainSpec, FieldSpec, LookupSpec, OptionSpec, VerbSpec

_WIDE = 5  # A wide tool has at least so many parameters, and most of them are optional.
_SHARE, _MOST_REQUIRED = 0.32, 3
_SELF_NAMING = ("choice", "flag")


def widened(spec: DomainSpec) -> DomainSpec:
    """With about a third of its verbs and lookups wide. Those that the file makes wide count towards that."""
    draw = Draw("options", spec.name)
    operations: list[VerbSpec | LookupSpec] = [*spec.verbs.values(), *spec.lookups.values()]
    narrow = [each for each in draw.shuffled(operations) if _lacking(each)]
    wanted = int(len(operations) * _SHARE + draw.uniform(0, 1)) - (len(operations) - len(narrow))
    chosen = [each for each in narrow if _counts(each)[0] <= _MOST_REQUIRED][: max(wanted, 0)]
    stock = {kind: _offered(kind, draw) for kind in ("verbs", "lookups")}

    def widen(kind: str, operation: VerbSpec | LookupSpec) -> VerbSpec | LookupSpec:
        if operation not in chosen:
            return operation
        added = _suiting(operation, spec, draw.shuffled(stock[kind]))[: _lacking(operation)]
        return operation.model_copy(update={"options": {**operation.options, **dict(added)}})

    changes = {kind: {name: widen(kind, own) for name, own in getattr(spec, kind).items()} for kind in stock}
    return spec.model_copy(update=changes)


@cache
def _stock() -> Mapping[str, Mapping[str, Mapping[str, object]]]:
    return tomllib.loads(Path(__file__).with_name("options.toml").read_text(encoding="utf-8"))


def _offered(kind: str, draw: Draw) -> list[tuple[str, OptionSpec]]:
    """One option for each purpose, so that a domain's tools agree on what they call it."""
    drawn = (draw.choice([*variants.items()]) for variants in _stock()[kind].values())
    return [(name, OptionSpec.model_validate(keys)) for name, keys in drawn]


def _counts(operation: VerbSpec | LookupSpec) -> tuple[int, int]:
    """Of its required parameters, and of the others."""
    if isinstance(operation, VerbSpec):
        optional = sum(name.endswith("?") for name in operation.takes)
        taken = len({*operation.takes, operation.adds} - {None}) + bool(operation.on)
    else:
        optional = sum(each.default is not None for each in operation.takes.values())
        taken = len(operation.takes)
    return taken - optional, optional + len(operation.options)


def _lacking(operation: VerbSpec | LookupSpec) -> int:
    required, optional = _counts(operation)
    return max(_WIDE - required - optional, required + 1 - optional, 0)


def _suiting(
    operation: VerbSpec | LookupSpec, domain: DomainSpec, stock: Iterable[tuple[str, OptionSpec]]
) -> list[tuple[str, OptionSpec]]:
    """Those that could be taken for nothing else: by a word of their name, or by the type of their value."""
    fields: Mapping[str, FieldSpec]
    if isinstance(operation, VerbSpec):
        fields = domain.tables[str(operation.on or operation.creates)].fields
        taken = [fields[name.rstrip("?")] for name in filter(None, [*operation.takes, operation.adds])]
    else:
        fields, taken = operation.takes, [*operation.takes.values()]
    named = [*fields.items(), *operation.options.items()]
    words = stems(
        " ".join([operation.does, *operation.says, *(f"{name} {each.says or ''}" for name, each in named)])
    )
    types = {"text" if each.type == "note" else each.type for each in (*taken, *operation.options.values())}
    return [
        (name, option)
        for name, option in stock
        if words.isdisjoint(stems(f"{name} {option.says or ''}"))
        and (option.type in _SELF_NAMING or option.type not in types)
    ]
