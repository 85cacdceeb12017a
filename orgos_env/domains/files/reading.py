"""From a file to a checked description of a domain."""

import hashlib
import json
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from orgos_env.core.result import ECHO_LIMIT
from orgos_env.domains.errors import DomainError
from orgos_env.domains.spec import FORMAT, SIZE_LIMIT, DomainSpec

_MOST_PROBLEMS = 5
_MESSAGES = {
    "missing": "This key is missing",
    "string_type": 'Give text in quotes, even for a number: "1"',
    "int_type": "Give a whole number, without quotes",
    "float_type": "Give a number, without quotes",
    "bool_type": "Give true or false, without quotes",
    "date_type": "Give a date such as 2025-03-01, without quotes",
    "list_type": "Give a list, in [brackets]",
    "too_short": "It has {actual_length} in it, and needs at least {min_length}",
    "too_long": "It may have at most {max_length} in it",
    **dict.fromkeys(("dict_type", "model_type"), "Give a table: keys in {{braces}}, or under one [heading]"),
}
_PATTERNS = {
    "name": "Give up to 40 of the letters A to Z, digits, hyphens and underscores, starting with a letter",
    "prefix": "Give up to 10 of the letters A to Z and digits, starting with a letter",
}


def read_text(path: Path, limit: int = SIZE_LIMIT) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise DomainError(f"It cannot be read: {error.strerror}.") from error
    except UnicodeError:
        raise DomainError("It is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > limit:
        raise DomainError(f"It is larger than the limit of {limit // 1024:,} KiB.")
    return text


def parse(text: str) -> DomainSpec:
    try:
        data = tomllib.loads(unicodedata.normalize("NFC", text))  # Models send accents composed.
    except ValueError as error:
        raise DomainError(f"It is not valid TOML: {error}.{_faulty_line(text, error)}") from None
    except RecursionError:
        raise DomainError("It is nested too deeply.") from None
    if type(data.get("format")) is int and data["format"] != FORMAT:
        raise DomainError(
            f"format: This release reads format {FORMAT}. A newer file needs a newer orgos-env."
        )
    try:
        spec = DomainSpec.model_validate(data)
    except ValidationError as error:
        problems = dict.fromkeys(map(_explain, error.errors(include_url=False, include_input=False)))
        raise DomainError("\n".join(list(problems)[:_MOST_PROBLEMS])) from None
    if not spec.tables and not spec.lookups:
        raise DomainError("A domain needs at least one of [tables.NAME] and [lookups.NAME].")
    return spec


def digest(spec: DomainSpec) -> str:
    """It changes with the meaning of a file, and not with its comments or layout."""
    data = json.dumps(spec.model_dump(exclude_defaults=True), default=str)
    return hashlib.blake2b(data.encode(), digest_size=8).hexdigest()


def _faulty_line(text: str, error: ValueError) -> str:
    at = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(at[1]) - 1] if at else ""
    return f" The line is {line.strip()[:ECHO_LIMIT]!r}." if line else ""


def _explain(problem: Any) -> str:
    # Pydantic marks a dict's key, and the form of `of`, with a step in brackets.
    place = [repr(str(step))[1:-1][:40] for step in problem["loc"] if not str(step).startswith("[")]
    kind, context = problem["type"], problem.get("ctx", {})
    if kind == "string_pattern_mismatch":
        message = _PATTERNS[place[-1]]
    elif context.get("class_name") == "FieldSpec":
        message = 'Give a table with a type, such as { type = "person" }'
    elif kind in _MESSAGES:
        message = _MESSAGES[kind].format(**context)
    else:
        message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{'.'.join(place) or 'At the top'}: {message}{'' if message.endswith('?') else '.'}"
