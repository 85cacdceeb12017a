"""The kinds of tool that are derived from a domain file, and how their arguments are read."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

from pydantic import ValidationError

from orgos_env.core import Action, Refusal
from orgos_env.core.parsing.arguments import coerce
from orgos_env.domains.model.domain import Lookup, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import Options
from orgos_env.domains.model.table import Table
from orgos_env.domains.model.tool import OwnTool


class DomainAction(Action):
    """Its values go by their keys in the domain, whatever its arguments are called."""

    @classmethod
    def name_of(cls, key: str) -> str:
        return key

    @classmethod
    def with_values(cls, values: Mapping[str, Any]) -> Self:
        return cls(**values)

    def sent_values(self) -> Mapping[str, Any]:
        return vars(self)


class OwnAction(DomainAction):
    """It is shown and validated as the file has it. Its values must also suit the `derived` tool."""

    own: ClassVar[OwnTool]
    derived: ClassVar[type[Action]]

    @classmethod
    def name_of(cls, key: str) -> str:
        argument, dot, member = key.partition(".")
        return cls.own.names.get(argument, argument) + dot + member

    @classmethod
    def with_values(cls, values: Mapping[str, Any]) -> Self:
        return cls.model_validate(cls.own.arguments(values))

    def sent_values(self) -> Mapping[str, Any]:
        values = coerce(self.derived, self.own.values(self.arguments()))
        try:
            return vars(self.derived.model_validate(values))
        except ValidationError as error:
            problem = error.errors()[0]
            name = self.name_of(str(problem["loc"][0]))
            raise Refusal("invalid_arguments", f"'{name}': {problem['msg']}.") from None


class ListRecords(DomainAction):
    kind = "read"
    prose = ("query",)
    spec: ClassVar[Table]


class ReadRecord(DomainAction):
    kind = "read"
    spec: ClassVar[Table]


class Write(DomainAction):
    spec: ClassVar[Verb]


class LookUp(DomainAction):
    kind = "read"
    spec: ClassVar[Lookup]


def decoded(action: DomainAction, fields: Iterable[Field], today: int) -> dict[str, Any]:
    """The values that a call gives for these fields, by their names in the file."""
    values, sent = {}, action.sent_values()
    for field in fields:
        if (value := sent[field.key]) is not None:
            try:
                values[field.name] = field.decode(value, today)
            except ValueError as error:
                raise Refusal("invalid_arguments", f"'{action.name_of(field.key)}': {error}") from None
    return values


def options_in(action: Write | LookUp, today: int) -> Options:
    options = {option.field.name: option for option in action.spec.options}
    values = decoded(action, (option.field for option in options.values()), today)
    return {options[name]: value for name, value in values.items()}
