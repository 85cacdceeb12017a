"""From a file to a checked description of a domain."""

import hashlib
import json
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from orgos_env.domains.errors import DomainError
from orgos_env.domains.spec import FORMAT, SIZE_LIMIT, DomainSpec

_MOST_PROBLEMS = 5
_PATTERNS = {
    "name": "Give up to 40 of the letters A to Z, digits, hyphens and underscores, starting with a letter",
    "prefix": "Give up to 10 of the letters A to Z and digits, starting with a letter",
}


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise DomainError(f"It cannot be read: {error.strerror}.") from error
    except UnicodeError:
        raise DomainError("It is not UTF-8 text, as TOML must be. Save it as UTF-8.") from None
    if len(text) > SIZE_LIMIT:
        raise DomainError(f"It is larger than the limit of {SIZE_LIMIT // 1024} KiB.")
    return text


def parse(text: str) -> DomainSpec:
    try:
        data = tomllib.loads(unicodedata.normalize("NFC", text))  # Models send accents composed.
    except ValueError as error:
        raise DomainError(f"It is not valid TOML: {error}.") from None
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


def _explain(problem: Any) -> str:
    place = [repr(step)[1:-1][:40] if isinstance(step, str) else str(step) for step in problem["loc"]]
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if problem["type"] == "missing":
        message = "This key is missing"
    elif problem["type"] == "model_type" and problem["ctx"]["class_name"] == "FieldSpec":
        message = 'Give a table with a type, such as { type = "person" }'
    elif problem["type"] == "string_pattern_mismatch":
        message = _PATTERNS[place[-1]]
    # Pydantic tries each form that `of` may take, and puts the form's name in the place.
    if "of" in place[3:-1]:
        at = place.index("of", 3) + 1
        if place[at] != "FieldSpec" or problem["type"] == "model_type":
            place[at:] = []
            message = "Give up to 200 short phrases, a list of such lists for a title, or the items' type for a list"
        else:
            del place[at]
    ending = "" if message.endswith("?") else "."
    return f"{'.'.join(step for step in place if step != '[key]') or 'At the top'}: {message}{ending}"
