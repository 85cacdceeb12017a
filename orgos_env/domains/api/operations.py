"""The kinds of tool that are derived from a domain file, and how their arguments are read."""

from collections.abc import Iterable
from typing import Any, ClassVar

from orgos_env.core import Action, Refusal
from orgos_env.domains.model.domain import Lookup, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import Options
from orgos_env.domains.model.table import Table


class ListRecords(Action):
    kind = "read"
    prose = ("query",)
    spec: ClassVar[Table]


class ReadRecord(Action):
    kind = "read"
    spec: ClassVar[Table]


class Write(Action):
    spec: ClassVar[Verb]


class LookUp(Action):
    kind = "read"
    spec: ClassVar[Lookup]


def decoded(action: Action, fields: Iterable[Field], today: int) -> dict[str, Any]:
    """The values that a call gives for these fields, by their names in the file."""
    values, sent = {}, vars(action)
    for field in fields:
        if (value := sent[field.key]) is not None:
            try:
                values[field.name] = field.decode(value, today)
            except ValueError as error:
                raise Refusal("invalid_arguments", f"'{field.key}': {error}") from None
    return values


def options_in(action: Write | LookUp, today: int) -> Options:
    options = {option.field.name: option for option in action.spec.options}
    values = decoded(action, (option.field for option in options.values()), today)
    return {options[name]: value for name, value in values.items()}
