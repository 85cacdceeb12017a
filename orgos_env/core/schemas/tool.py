"""A tool's definition, as its owner shows it to models."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from jsonschema.exceptions import best_match

from orgos_env.core.result import UNSHOWABLE, echo
from orgos_env.core.schemas.forms import Schema, forms, shape_from
from orgos_env.core.schemas.refs import References, SchemaError
from orgos_env.core.schemas.validating import explain, validator_of
from orgos_env.core.shape import Shape

_NAME = re.compile(r"\S{1,128}")


class ToolSchema:
    """It is checked when it is made, and raises `SchemaError`.

    Attributes:
        text: The tool in OpenAI's form, as JSON.
        parameters: The schema of its arguments, without references.
    """

    def __init__(self, text: str) -> None:
        self.text, function = text, json.loads(text)["function"]
        self.name: str = function.get("name")
        if not isinstance(self.name, str) or not _NAME.fullmatch(self.name) or UNSHOWABLE.search(self.name):
            raise SchemaError("A tool needs a name of 1 to 128 characters, without spaces.")
        self.description: str = function.get("description") or ""
        if not isinstance(self.description, str):
            raise SchemaError("Its description is not text.")
        given = function.get("parameters") or {}
        self.parameters: Schema = References(given).inlined(given)
        self._validator = validator_of(self.parameters)
        alternatives = forms(self.parameters)
        if not isinstance(given, dict) or any(
            form.get("type", "object") != "object" for form in alternatives
        ):
            raise SchemaError("Its parameters are not an object.")
        self.shape = shape_from(self.parameters)
        self._is_open = any(
            form.get("additionalProperties", False) is not False or form.get("patternProperties")
            for form in alternatives
        )

    def shown(self) -> Schema:
        """A new copy of what was given."""
        shown: Schema = json.loads(self.text)
        return shown

    def problem(self, arguments: Mapping[str, Any]) -> str | None:
        """What is wrong with them. One that the schema does not name is wrong, unless it says that others may come."""
        unknown = [name for name in arguments if name not in self.shape.members]
        if unknown and not self._is_open:
            return f"{echo(unknown[0])} is not an argument."
        problem = best_match(self._validator.iter_errors(arguments))
        return explain(problem, "The arguments") if problem else None

    def accepts(self, part: Schema, value: object) -> bool:
        """Whether a value is valid by one part of the parameters' schema."""
        return self._validator.evolve(schema=part).is_valid(value)  # type: ignore[arg-type]

    def without_nulls(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Under OpenAI's strict mode, null stands for leaving out a member that cannot be null."""
        return dict(_without_nulls(dict(arguments), self.shape))

    def from_text(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """For a call in a syntax that has no types: text is read as JSON where the schema takes no text."""
        typed = dict(arguments)
        for name, shape in self.shape.members.items():
            takes_text = shape.kind is str or (shape.kind is object and not shape.members)
            if isinstance(typed.get(name), str) and not takes_text:
                with suppress(ValueError, RecursionError):
                    typed[name] = json.loads(typed[name])
        return typed


def _without_nulls(value: Any, shape: Shape) -> Any:
    if isinstance(value, list) and shape.item:
        return [_without_nulls(each, shape.item) for each in value]
    if not isinstance(value, dict):
        return value
    unset = {name for name, member in shape.members.items() if not member.nullable}
    return {
        name: _without_nulls(each, shape.members[name]) if name in shape.members else each
        for name, each in value.items()
        if each is not None or name not in unset
    }
