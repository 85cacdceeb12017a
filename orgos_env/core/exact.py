"""An action whose schema is given outright, and is shown to a model exactly as it was given."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, Literal, Self

from pydantic import ConfigDict, model_validator

from orgos_env.core.action import Action, as_sent
from orgos_env.core.remaking import Remade
from orgos_env.core.schemas.refs import SchemaError
from orgos_env.core.schemas.tool import ToolSchema

ActionKind = Literal["read", "write", "final"]


class _Made(Remade, type(Action)):  # type: ignore[misc]
    pass


class ExactAction(Action, metaclass=_Made):  # type: ignore[metaclass]
    """Its arguments may have any names, so read them from `arguments()`. They are validated, and never converted."""

    model_config = ConfigDict(extra="allow", str_strip_whitespace=False)

    exact_schema: ClassVar[ToolSchema]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if problem := self.exact_schema.problem(self.model_extra or {}):
            raise ValueError(problem)
        return self

    def arguments(self) -> dict[str, Any]:
        """All that was sent, defaults included."""
        sent: dict[str, Any] = as_sent(self.model_dump())
        return sent


def exact_action(
    tool: Mapping[str, Any], kind: ActionKind = "write", prose: tuple[str, ...] = ()
) -> type[ExactAction]:
    """The action for a tool in OpenAI's form. The same tool always gives the same class, which pickles.

    >>> schema = {"type": "object", "properties": {"from": {"type": "string"}}, "required": ["from"]}
    >>> send = exact_action({"type": "function", "function": {"name": "mail.send-Now", "parameters": schema}})
    >>> send.operation, send.model_validate({"from": "ann@example.com"}).arguments()
    ('mail.send-Now', {'from': 'ann@example.com'})

    Raises:
        SchemaError: It is not valid, is past a limit, or has a `$ref` that is circular or remote.
    """
    if not isinstance(tool.get("function"), Mapping):
        raise SchemaError('A tool has the form {"type": "function", "function": {"name": ...}}.')
    try:
        text = json.dumps(tool, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise SchemaError(f"It is not JSON data: {error}.") from None
    return _action_type(text, kind, prose)


_schema = cache(ToolSchema)


@cache
def _action_type(text: str, kind: ActionKind, prose: tuple[str, ...]) -> type[ExactAction]:
    schema = _schema(text)
    members = {"exact_schema": schema, "operation": schema.name, "kind": kind, "prose": prose}
    made: type[ExactAction] = _Made(
        schema.name, (ExactAction,), members | {"__doc__": schema.description, "__module__": __name__}
    )
    made._remake = _action_type, (text, kind, prose)  # type: ignore[attr-defined]
    return made
