"""From an agent's text to JSON data of bounded size."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from orgos_env.core.action import TEXT_LIMIT
from orgos_env.core.result import ECHO_LIMIT, Refusal, echo

SIZE_LIMIT = 64 * 1024
THINKING_LIMIT = 64 * SIZE_LIMIT
DEPTH_LIMIT = 16
VALUE_LIMIT = 256
_NUMBER_LIMIT = 10**18
FORM = 'Send one JSON object: {"operation": NAME, "args": {...}}.'

_OPENING = re.compile(r"""\{\s*+["']""")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([{\[])|([}\]])', re.DOTALL)
_ITEM = re.compile(r"""\s*+(?:"([^"]*+)"|'([^']*+)')\s*+(?:,|$)|([^,\n]++)""", re.MULTILINE)


def fold(word: str) -> str:
    """A word without its letter case and outer spaces. One that is too long to be a name matches nothing."""
    return word.strip().casefold() if len(word) <= TEXT_LIMIT else ""


def objects_in(text: str, before: int) -> Iterator[dict[str, Any] | Refusal]:
    """Each JSON object that opens before a position in a text, or for a broken one what is wrong with it."""
    end = 0
    while opening := _OPENING.search(text, end, before):
        # A broken object is skipped whole, or its arguments could be taken for a call.
        end = _end_of_value(text, opening.start())
        try:
            yield _decode(text[opening.start() : end])
        except json.JSONDecodeError as error:
            yield Refusal("invalid_json", f"{_describe(error)} {FORM}")


def leading_object(text: str) -> dict[str, Any]:
    """The JSON object that a text begins with."""
    return as_object(text[: _end_of_value(text, 0)], "The arguments")


def as_list(value: object, *, split: bool) -> list[Any]:
    """A list, from a list, its JSON text, a text with commas or line breaks to `split` at, or one item."""
    if isinstance(value, str):
        text = value.strip()
        if text.startswith("[") and text.endswith("]"):
            _end_of_value(text, 0)
            with suppress(json.JSONDecodeError):
                return as_list(_decode(text), split=split)
            text = text[1:-1]
        texts = ["".join(groups).strip() for groups in _ITEM.findall(text)] if split else [value.strip()]
        value = list(filter(None, texts))
    items = list(value) if isinstance(value, list | tuple) else [value]
    check_size({"": items})
    return items


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        for name, value in pairs:
            if data[name] is not value and data[name] != value:
                raise given_twice(name, value, data[name])
    return data


def given_twice(name: str, one: object, other: object) -> Refusal:
    # The three share the room of one echo.
    name, one, other = (echo(str(each)[: ECHO_LIMIT // 3]) for each in (name, one, other))
    return Refusal("invalid_arguments", f"{name} is given twice, as {one} and as {other}. Give it once.")


# Not strict, because models put raw line breaks in strings.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=without_repeats)


def as_object(value: object, what: str) -> dict[str, Any]:
    """A dict, from a dict, its JSON text, or nothing."""
    if isinstance(value, str):
        check_length(value)
        _end_of_value(value, 0)
        try:
            value = _decode(value.strip() or "{}")
        except json.JSONDecodeError as error:
            raise Refusal("invalid_json", f"{what} must be a JSON object. {_describe(error)}") from None
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise Refusal("invalid_arguments", f"{what} must be a JSON object.")
    check_size(value)
    for key in value:
        if not isinstance(key, str) or len(key) > TEXT_LIMIT:
            raise Refusal("invalid_arguments", f"{what} must have only short texts as keys.")
    return dict(value)


def as_json(data: Mapping[str, Any]) -> dict[str, Any]:
    """A copy that holds only what JSON can."""
    try:
        text = json.dumps(dict(data), allow_nan=False, ensure_ascii=False)
        text.encode()
    except (TypeError, ValueError):
        raise Refusal("invalid_arguments", "The arguments hold a value that is not valid in JSON.") from None
    return as_object(text, "The arguments")


def check_size(data: Mapping[Any, Any]) -> None:
    """Refuse data past the limits, looking at no more of it than they allow."""
    _room_after(data.values(), VALUE_LIMIT, depth=1)


def _room_after(values: Iterable[object], room: int, depth: int) -> int:
    if depth > DEPTH_LIMIT:
        raise _too_deep()
    for value in values:
        if (room := room - 1) < 0:
            raise _too_large(f"holds more than {VALUE_LIMIT} values")
        if isinstance(value, str):
            continue
        if isinstance(value, int):
            check_number(value)
        elif isinstance(value, Mapping | list | tuple):
            room = _room_after(value.values() if isinstance(value, Mapping) else value, room, depth + 1)
    return room


def check_number(value: float) -> None:
    if abs(value) >= _NUMBER_LIMIT:
        raise _huge_number()


def check_length(text: str, limit: int = SIZE_LIMIT) -> None:
    if len(text) > limit or len(text.encode(errors="surrogatepass")) > limit:
        raise _too_large(f"is longer than {limit // 1024} KiB")


def _end_of_value(text: str, start: int) -> int:
    """Where the brackets that open at `start` close. Depth is checked here, as the decoder recurses."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += bool(token[1]) - bool(token[2])
        if depth > DEPTH_LIMIT:
            raise _too_deep()
        if depth <= 0:
            return token.end()
    return len(text)


def _decode(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise _huge_number() from None


def _describe(error: json.JSONDecodeError) -> str:
    # The decoder's own words and positions differ between Python versions, and an episode must not.
    return f"Broken JSON: {echo(error.doc)}. Use double quotes, close each bracket, and check the commas."


def _too_large(what: str) -> Refusal:
    return Refusal("action_too_large", f"The action {what}. Send a smaller one.")


def _too_deep() -> Refusal:
    return _too_large(f"is nested more than {DEPTH_LIMIT} deep")


def _huge_number() -> Refusal:
    return Refusal("invalid_arguments", "A number is too large. Use at most 18 digits.")
