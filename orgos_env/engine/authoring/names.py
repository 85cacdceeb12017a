"""Translating between the first names of fields, which code uses, and those that an app speaks."""

from collections.abc import Mapping

from orgos_env.core import Result
from orgos_env.engine.authoring.app import App

FieldNames = Mapping[str, str]
"""From the first name of each renamed field to its current one."""


def first_names(app: App) -> dict[str, str]:
    """From every name that a field has had or may get, to its first."""
    return {name: field for field, later in app.renames.items() for name in (field, *later)}


def renamed(result: Result, names: FieldNames) -> Result:
    """A result with its keys or its columns renamed."""
    if not names:
        return result
    if "columns" in result:
        columns = result["columns"]
        return {**result, "columns": [*map(names.get, columns, columns)]}
    return {names.get(key, key): value for key, value in result.items()}
