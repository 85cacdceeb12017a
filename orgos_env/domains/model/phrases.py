"""The phrases that name records by their fields, where a file gives none of its own."""

from collections.abc import Sequence

from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.wording import literal
from orgos_env.domains.model.words import Choice, Flag, Text

_STATES = ("status", "state", "stage")


def is_adjective(field: Field) -> bool:
    """Whether its value stands before the noun."""
    is_state = isinstance(field, Choice) and field.says in _STATES
    return field.spec.with_ == "{}" or (is_state and not field.spec.with_)


def modified(noun: str, fields: Sequence[Field]) -> str:
    """A noun with a placeholder for each field, as in "{status} charge on {stay}"."""
    adjectives = [f"{{{field.name}}}" for field in fields if is_adjective(field)]
    return " ".join([*adjectives, literal(noun), *(_tail(each) for each in fields if not is_adjective(each))])


def _tail(field: Field) -> str:
    value, own = f"{{{field.name}}}", field.spec.with_
    if isinstance(field, Flag):
        return f"marked as {value}"
    if own:
        return value.join(map(literal, own.split("{}")))
    if isinstance(field, Link):
        return f"for {value}" if field.says == field.to.noun else f"with {value} as the {literal(field.says)}"
    quoted = isinstance(field, Choice) or (isinstance(field, Text) and field.quoted)
    return f"with the {literal(field.says)} " + (f'"{value}"' if quoted else value)
