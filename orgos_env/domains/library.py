"""The files that ship with the package."""

import difflib
from pathlib import Path
from typing import Any

from orgos_env.core.result import echo
from orgos_env.domains.errors import DomainError
from orgos_env.domains.spec import DomainSpec

_HERE = Path(__file__).parent
_FOLDERS = {False: _HERE / "builtin", True: _HERE / "builtin" / "held_out"}


def list_domains(held_out: bool | None = None) -> list[str]:
    """The names of the built-in domains: those for training, those that are held out, or by default all."""
    folders = _FOLDERS.values() if held_out is None else [_FOLDERS[bool(held_out)]]
    return sorted(path.stem for folder in folders for path in folder.glob("*.toml"))


def built_in(name: str) -> Path:
    for folder in _FOLDERS.values():
        if name.isidentifier() and len(name) < 100 and (path := folder / f"{name}.toml").is_file():
            return path
    near = difflib.get_close_matches(name[:100], list_domains(), n=1)
    hint = f"Did you mean {near[0]}?" if near else "`orgos list` names the built-in ones."
    raise DomainError(f"There is no domain {echo(name)}. {hint} A file's name must end in .toml.")


def starter(name: str) -> str:
    """The text of a commented domain to start from."""
    text = (_HERE / "starter.toml").read_text(encoding="utf-8")
    return text.replace('name = "bike_shop"', f'name = "{name}"', 1)


def json_schema() -> dict[str, Any]:
    """The JSON Schema of a domain file, for editors."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **DomainSpec.model_json_schema()}
