"""Schema drift: the names that each app's fields go by in an episode."""

from collections.abc import Iterable, Mapping, Sequence

from orgos_env.core import Draw, Result
from orgos_env.enterprise.app import App
from orgos_env.enterprise.difficulty import Drift

Names = Mapping[str, str]
"""From the first name of each renamed field to its current one."""

_TRANSFER = 3


def _names(app: App, version: int) -> Names:
    return {field: later[version - 1] for field, later in app.renames.items()} if version else {}


def draw_names(apps: Sequence[App], drift: Drift, split: str, draw: Draw) -> tuple[dict[str, Names], ...]:
    """Each app's names at the start, and the next names of those that change in mid-episode."""
    start, later = {}, {}
    for app in apps:
        # Two draws for every app, in order, so that an app added at the end leaves the others' names alone.
        version, changes = draw.integer(0, _TRANSFER - 1), draw.chance(0.5)
        if drift == "none":
            version = 0
        if drift == "mid_episode" and changes and app.renames:
            later[app.name] = _names(app, _TRANSFER if split == "transfer" else version % 2 + 1)
        elif split == "transfer":
            version = _TRANSFER
        start[app.name] = _names(app, version)
    return start, later


def first_names(app: App) -> dict[str, str]:
    """From every name that a field has had or may get, to its first."""
    return {name: field for field, later in app.renames.items() for name in (field, *later)}


def hints(names: Mapping[str, Names], apps: Iterable[str]) -> dict[str, str]:
    return {f"{app}.{field}": name for app in apps for field, name in names[app].items()}


def renamed(result: Result, names: Names) -> Result:
    """A result with its keys or its columns renamed."""
    if not names:
        return result
    if "columns" in result:
        return result | {"columns": [names.get(column, column) for column in result["columns"]]}
    return {names.get(key, key): value for key, value in result.items()}
