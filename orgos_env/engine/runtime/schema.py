"""Schema drift: the names that each app's fields go by in an episode."""

from collections.abc import Iterable, Mapping, Sequence

from orgos_env.core import Draw
from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.difficulty import Drift
from orgos_env.engine.authoring.names import FieldNames

_TRANSFER = 3


def draw_names(
    apps: Sequence[App], drift: Drift, split: str, draw: Draw
) -> tuple[dict[str, FieldNames], ...]:
    """Each app's names at the start, and the next names of those that change in mid-episode."""
    start: dict[str, FieldNames] = {}
    later: dict[str, FieldNames] = {}
    for app in apps:
        # Two draws for every app, in order, so that an app added at the end leaves the others' names alone.
        version, changes = draw.integer(0, _TRANSFER - 1), draw.chance(0.5)
        if drift == "none":
            version = 0
        if drift == "mid_episode" and changes and app.renames:
            later[app.name] = app.versions[_TRANSFER if split == "transfer" else version % 2 + 1]
        elif split == "transfer":
            version = _TRANSFER
        start[app.name] = app.versions[version]
    return start, later


def hints(names: Mapping[str, FieldNames], apps: Iterable[str]) -> dict[str, str]:
    return {f"{app}.{field}": name for app in apps for field, name in names[app].items()}
