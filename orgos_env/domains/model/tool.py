"""A tool that a file shows as a real API has it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from orgos_env.core import Action, Refusal
from orgos_env.core.result import echo, to_text

if TYPE_CHECKING:
    from orgos_env.core.schemas.tool import ToolSchema


@dataclass(frozen=True, eq=False)
class OwnTool:
    """It translates between its own arguments and the keys of the tool that would be derived in its place.

    Attributes:
        action: An exact action, which has its name and its schema.
        names: For each key, the name of its argument.
        idle: The arguments that stand for no key, each with the one value that it may have: a constant or a default.
        fixed: Those that every call has, unless it gives another value: the constants, and what the schema requires.
    """

    action: type[Action]
    names: Mapping[str, str]
    idle: Mapping[str, Any]
    fixed: Mapping[str, Any]

    @property
    def schema(self) -> "ToolSchema":
        return cast("ToolSchema", self.action.exact_schema)

    def arguments(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """From values by their keys, in the order of the schema."""
        given = {self.names[key]: value for key, value in values.items() if value is not None}
        sent = {**self.fixed, **given}
        return {name: sent[name] for name in self.schema.shape.members if name in sent}

    def problem(self, values: Mapping[str, Any]) -> str | None:
        """Why the schema refuses a call with these values, if it does."""
        return self.schema.problem(self.arguments(values))

    def values(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """By their keys. A call that relies on something that is not simulated is refused, and never half done."""
        for name, value in arguments.items():
            if name not in self.names.values() and value not in (None, only := self.idle.get(name)):
                problem = (
                    "cannot be used here. Leave it out" if only is None else f"must be {to_text(only)} here"
                )
                raise Refusal("invalid_arguments", f"{echo(name)} {problem}.")
        return {key: arguments[name] for key, name in self.names.items() if arguments.get(name) is not None}
