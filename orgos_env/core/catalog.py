"""All parsing, coercion and limits: whatever an agent sends becomes an `Action` or a `Refusal`."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, get_origin

from pydantic import ValidationError

from orgos_env.core.action import TEXT_LIMIT, Action, Finish
from orgos_env.core.result import Refusal, echo, suggest

SIZE_LIMIT = 64 * 1024
DEPTH_LIMIT = 16
VALUE_LIMIT = 256
_ATTEMPTS = 32  # Opening braces tried in one text. Without a bound, a text of braces takes quadratic time.
_FORM = 'Send one JSON object: {"operation": NAME, "args": {...}}.'

Dialect = Callable[[Mapping[str, Any]], Mapping[str, Any]]


class Catalog(Mapping[str, type[Action]]):
    """A simulator's operations, by name.

    `dialect` rewrites the simulator's own dict form to `{"operation": ..., "args": ...}`, and passes any
    other dict through. Like the rest of the parser, it meets arbitrary values.
    """

    def __init__(self, action_types: Iterable[type[Action]], dialect: Dialect = dict) -> None:
        self._types: dict[str, type[Action]] = {}
        for action_type in action_types:
            if self._types.setdefault(action_type.operation, action_type) is not action_type:
                raise ValueError(f"Two operations are named {action_type.operation!r}.")
        self._dialect = dialect

    def __getitem__(self, name: str) -> type[Action]:
        return self._types[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._types)

    def __len__(self) -> int:
        return len(self._types)

    def parse(self, sent: object) -> Action:
        """Read a typed action, a dict, or JSON text that may sit in a code fence or in prose."""
        if isinstance(sent, Action):
            if isinstance(sent, Finish) or self._types.get(sent.operation) is type(sent):
                return sent
            raise self._unknown(sent.operation)
        if isinstance(sent, str):
            sent = self._find_call(sent)
        if not isinstance(sent, Mapping):
            raise Refusal("invalid_action", f"An action cannot be of type {type(sent).__name__}. {_FORM}")
        _check_size(sent)
        rest = dict(self._dialect(sent))
        name = rest.pop("operation" if "operation" in rest else "name", None)
        if not isinstance(name, str):
            raise Refusal("invalid_action", f"The action names no operation. {_FORM}")
        app = rest.pop("app", None)
        arguments = _as_object(rest.pop("args" if "args" in rest else "arguments", None), "args") | rest
        if _fold(name) == Finish.operation:
            return Finish()
        action = self.build(name, arguments)
        if app and action.app and _fold(str(app)) != action.app:
            raise Refusal("unknown_operation", f"{action.operation} belongs to the app {action.app}.")
        return action

    def build(self, name: str, arguments: object) -> Action:
        """Read a tool call: an operation's name, and its arguments as a dict or as JSON text."""
        action_type = self._types.get(name) or self._types.get(_fold(name))
        if action_type is None:
            raise self._unknown(name)
        given = _as_object(arguments, "The arguments")
        try:
            return action_type.model_validate(_coerced(action_type, given))
        except ValidationError as error:
            raise Refusal("invalid_arguments", _explain(action_type, error)) from None

    def _unknown(self, name: str) -> Refusal:
        return Refusal("unknown_operation", f"There is no operation {echo(name)}. {suggest(name, self)}")

    def _find_call(self, text: str) -> object:
        """The first JSON object in the text that names an operation."""
        _check_length(text)
        problem, position = "There is no action in the text.", 0
        for _ in range(_ATTEMPTS):
            if (start := text.find("{", position)) < 0:
                break
            try:
                found, position = _decode(text, start)
            except json.JSONDecodeError as error:
                problem, position = f"Broken JSON: {error.msg} at character {error.pos}.", error.pos
                continue
            if not {"operation", "name"}.isdisjoint(self._dialect(found)):
                return found
        raise Refusal("invalid_json", f"{problem} {_FORM}")


def _fold(word: str) -> str:
    return word[:TEXT_LIMIT].strip().casefold()


def _too_large(what: str) -> Refusal:
    return Refusal("action_too_large", f"The action {what}. Send a smaller one.")


def _check_length(text: str) -> None:
    if len(text) > SIZE_LIMIT or len(text.encode(errors="replace")) > SIZE_LIMIT:
        raise _too_large(f"is longer than {SIZE_LIMIT // 1024} KiB")


def _check_size(data: object) -> None:
    """Refuse data past the limits, looking at no more of it than they allow."""
    level, room = [data], VALUE_LIMIT
    for _ in range(DEPTH_LIMIT + 1):
        inner: list[object] = []
        for value in level:
            if isinstance(value, str):
                continue
            if isinstance(value, int):
                if value.bit_length() > 63:
                    raise Refusal("invalid_arguments", "A number is too large.")
            elif isinstance(value, Mapping):
                inner += islice(value.values(), room + 1)
            elif isinstance(value, list | tuple):
                inner += value[: room + 1]
            if len(inner) > room:
                raise _too_large(f"holds more than {VALUE_LIMIT} values")
        if not inner:
            return
        level, room = inner, room - len(inner)
    raise _too_large(f"is nested more than {DEPTH_LIMIT} deep")


_DECODER = json.JSONDecoder(strict=False)  # Models put raw line breaks in strings.


def _decode(text: str, start: int) -> tuple[Any, int]:
    try:
        found, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise _too_large(f"is nested more than {DEPTH_LIMIT} deep") from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise Refusal("invalid_arguments", "A number is too large.") from None
    _check_size(found)
    return found, end


def _as_object(value: object, what: str) -> dict[str, Any]:
    """A dict without its nulls, from a dict, its JSON text, or nothing."""
    if isinstance(value, str):
        _check_length(value)
        text = value.strip() or "{}"
        try:
            value, end = _decode(text, 0)
            if end < len(text):
                raise json.JSONDecodeError("Extra data", text, end)
        except json.JSONDecodeError as error:
            problem = f"{error.msg} at character {error.pos} of {echo(text)}"
            raise Refusal("invalid_json", f"{what} must be a JSON object. {problem}.") from None
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise Refusal("invalid_arguments", f"{what} must be a JSON object.")
    _check_size(value)
    if not all(isinstance(key, str) for key in value):
        raise Refusal("invalid_arguments", f"{what} must have only text as keys.")
    return {key: item for key, item in value.items() if item is not None}


def _coerced(action_type: type[Action], given: dict[str, Any]) -> dict[str, Any]:
    for name, value in given.items():
        field = action_type.__pydantic_fields__.get(name)
        if field and get_origin(field.annotation) is dict:
            given[name] = _as_object(value, name)
        elif isinstance(value, str):
            if len(value) > TEXT_LIMIT:
                raise Refusal("invalid_arguments", f"{echo(name)} is longer than {TEXT_LIMIT} characters.")
            if name in action_type.choices:
                given[name] = pick(value, action_type.choices[name]) or value
    return given


def pick(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a word stands for, ignoring letter case and outer spaces."""
    folded = _fold(word)
    return next((choice for choice in choices if choice.casefold() == folded), None)


def _explain(action_type: type[Action], error: ValidationError) -> str:
    problems = []
    for problem in error.errors(include_url=False, include_input=False)[:3]:
        where = echo(".".join(map(str, problem["loc"])) or "arguments")
        what = {"missing": " is missing", "extra_forbidden": " is not an argument"}.get(problem["type"])
        problems.append(f"{where}{what or ': ' + problem['msg']}.")
    return f"{' '.join(problems)} Call {action_type.operation}({', '.join(action_type.model_fields)})."
