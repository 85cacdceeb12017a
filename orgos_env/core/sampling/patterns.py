"""A text that matches a regular expression."""

import re
import string
from re import _parser  # type: ignore[attr-defined]  # The standard library's parser has no public name.
from typing import Any

_CHARACTERS = "a1A" + string.printable
_CATEGORIES = {
    items[0][1]: escape for escape, (kind, items) in _parser.CATEGORIES.items() if kind.name == "IN"
}


def text_matching(pattern: str, repeats: int) -> str:
    r"""The first branch of each choice, with each repetition made as near to `repeats` times as it allows.

    >>> text_matching(r"^(ZD|JI)-\d{4}[^a-z]+$", 2)
    'ZD-111111'
    """
    try:
        parsed = _parser.parse(pattern)
    except re.error:  # Pydantic's dialect has more, such as \p{L}. The action must then give examples.
        return ""
    return _text(parsed, repeats)


def _text(parts: Any, repeats: int) -> str:
    text = ""
    for kind, detail in parts:
        match kind.name:
            case "LITERAL":
                text += chr(detail)
            case "ANY":
                text += _CHARACTERS[0]
            case "NOT_LITERAL":
                text += _CHARACTERS.replace(chr(detail), "")[0]
            case "IN":
                text += _member(detail)
            case "BRANCH":
                text += _text(detail[1][0], repeats)
            case "SUBPATTERN":
                text += _text(detail[-1], repeats)
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, repeated = detail
                text += _text(repeated, 1) * min(max(least, repeats), most)
    return text


def _member(items: Any) -> str:
    """A character of a class."""
    source = ""
    for kind, detail in items:
        match kind.name:
            case "NEGATE":
                source += "^"
            case "LITERAL":
                source += re.escape(chr(detail))
            case "RANGE":
                source += "-".join(re.escape(chr(end)) for end in detail)
            case "CATEGORY":
                source += _CATEGORIES[detail]
    found = re.search(f"[{source}]", _CHARACTERS + source)
    return found[0] if found else ""
