"""Whatever an agent sends becomes an `Action` or a `Refusal`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from orgos_env.core.action import Action, Finish
from orgos_env.core.decoding import (
    FORM,
    THINKING_LIMIT,
    as_json,
    as_object,
    check_length,
    check_number,
    check_size,
    fold,
    objects_in,
)
from orgos_env.core.parsing.arguments import coerce
from orgos_env.core.parsing.envelope import CallEnvelope
from orgos_env.core.result import Refusal, echo, suggest
from orgos_env.core.shape import arguments_of
from orgos_env.core.thinking import split_thinking

Dialect = Callable[[Mapping[str, Any]], Mapping[str, Any]]


class Catalog(Mapping[str, type[Action]]):
    """A simulator's operations, by name.

    `dialect` rewrites the simulator's own dict form to `{"operation": ..., "args": ...}`, and passes any
    other dict through. Like the rest of the parser, it meets arbitrary values.
    """

    chat = False

    def __init__(self, action_types: Iterable[type[Action]], dialect: Dialect = dict) -> None:
        self._types: dict[str, type[Action]] = {}
        for action_type in action_types:
            if self._types.setdefault(action_type.operation, action_type) is not action_type:
                raise ValueError(f"Two operations are named {action_type.operation!r}.")
        self._dialect = dialect
        self._bare: dict[str, Action] = {}

    def __getitem__(self, name: str) -> type[Action]:
        return self._types[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._types)

    def __len__(self) -> int:
        return len(self._types)

    def parse(self, sent: object) -> Action:
        """Read a typed action, a dict, or the first call in a model's reply. Its thinking is never a call."""
        if isinstance(sent, Action):
            if isinstance(sent, Finish) or self._types.get(sent.operation) is type(sent):
                return sent
            raise self._unknown(sent.operation)
        if isinstance(sent, str):
            sent = self._find_call(sent)
        if not isinstance(sent, Mapping):
            raise Refusal("invalid_action", f"An action cannot be of type {type(sent).__name__}. {FORM}")
        check_size(sent)
        envelope = CallEnvelope(self._dialect(sent))
        if envelope.name is None:
            raise Refusal("invalid_action", f"The action names no operation. {FORM}")
        if fold(envelope.name) == Finish.operation and envelope.name not in self._types:
            envelope.arguments(())  # They are ignored, but the limits hold.
            return Finish()
        action_type = self._type(envelope.name)
        declared = arguments_of(action_type).fields
        app = None if "app" in declared and not action_type.app else envelope.take_app()
        arguments, exact = envelope.arguments(declared), action_type.exact_schema
        action = _validate(action_type, exact.from_text(arguments) if exact else arguments)
        if app and action.app and not (isinstance(app, str) and fold(app) == action.app):
            raise Refusal("unknown_operation", f"{action.operation} belongs to the app {action.app}.")
        return action

    def build(self, name: str, arguments: object) -> Action:
        """Read a tool call: an operation's name, and its arguments as a dict or as JSON text."""
        is_bare = type(arguments) is dict and not arguments
        if is_bare and name in self._bare:
            return self._bare[name]
        action = _validate(self._type(name), as_object(arguments, "The arguments"))
        if is_bare and _defaults_can_be_shared(type(action)):
            self._bare[action.operation] = action
        return action

    def _type(self, name: str) -> type[Action]:
        if action_type := self._types.get(name) or self._types.get(bare_name(name)):
            return action_type
        raise self._unknown(name)

    def _unknown(self, name: str) -> Refusal:
        return Refusal("unknown_operation", f"There is no operation {echo(name)}. {suggest(name, self)}")

    def _find_call(self, text: str) -> Mapping[str, Any]:
        # Their patterns take time to compile, and tool calls never need them.
        from orgos_env.core.parsing.markup import first_mark, marked_call
        from orgos_env.core.parsing.python import python_call

        check_length(text, THINKING_LIMIT)
        _, text = split_thinking(text)
        check_length(text)
        if call := python_call(text):
            return call
        named, broken = None, None
        for found in objects_in(text, before=first_mark(text)):
            if isinstance(found, Refusal):
                broken = found
                continue
            envelope = CallEnvelope(self._dialect(found))
            if (
                envelope.is_call
                or (name := bare_name(envelope.name or "")) in self._types
                or name == Finish.operation
            ):
                return found
            named = named or (found if envelope.name else None)
        if marked := marked_call(text):
            return marked
        if named and not broken:
            return named  # It is refused, but with the name that was perhaps meant.
        raise broken or Refusal("invalid_json", f"There is no action in the text. {FORM}")


def bare_name(name: str) -> str:
    """An operation's name, folded, without the namespace that some families put before it."""
    return fold(name).removeprefix("functions.").removeprefix("default_api.")


def pick(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a word stands for, ignoring letter case and outer spaces."""
    folded = fold(word)
    return next((choice for choice in choices if choice.casefold() == folded), None)


def _defaults_can_be_shared(action_type: type[Action]) -> bool:
    """Whether one action can stand for every call with no arguments."""
    fields = action_type.model_fields.values()
    return not any(field.default_factory or isinstance(field.default, list | dict) for field in fields)


def _validate(action_type: type[Action], given: dict[str, Any]) -> Action:
    if exact := action_type.exact_schema:
        return _validate_exactly(action_type, exact.without_nulls(as_json(given)))
    arguments = coerce(action_type, given)
    try:
        action = action_type.model_validate(arguments)
    except ValidationError as error:
        raise Refusal("invalid_arguments", _explain(action_type, error)) from None
    for name in arguments:
        if type(value := vars(action).get(name)) is not str:
            _check_numbers(value)
    return action


def _validate_exactly(action_type: type[Action], arguments: dict[str, Any]) -> Action:
    """Nothing is put right, since the real tool would not put it right either."""
    try:
        return action_type.model_validate(arguments)
    except ValidationError as error:
        problem = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise Refusal("invalid_arguments", f"{problem} {_usage(action_type)}") from None


def _usage(action_type: type[Action]) -> str:
    return f"Call {action_type.operation}({', '.join(arguments_of(action_type).fields)})."


def _check_numbers(value: object) -> None:
    """Pydantic reads digits in any number."""
    if type(value) is int or type(value) is float:
        check_number(value)
    elif isinstance(value, list | dict | BaseModel):
        for item in value if isinstance(value, list) else dict(value).values():
            _check_numbers(item)


def _explain(action_type: type[Action], error: ValidationError) -> str:
    declared: list[str] = []
    foreign: list[str] = []
    places = arguments_of(action_type).places
    for problem in error.errors(include_url=False, include_input=False):
        where = ".".join(map(str, problem["loc"])) or "arguments"
        what = {"missing": " is missing", "extra_forbidden": " is not an argument"}.get(problem["type"])
        sentence = f"{echo(where)}{what or ': ' + _with_characters(problem['msg'])}."
        place = ".".join(step for step in problem["loc"] if isinstance(step, str))
        (declared if place in places else foreign).append(sentence)
    # Only one name of the agent's own making is quoted, which keeps the echo within its limit.
    problems = " ".join([*foreign[:1], *declared[: len(places)]])
    return f"{problems} {_usage(action_type)}"


def _with_characters(message: str) -> str:
    """Pydantic quotes choices with `repr`, which spells out the joiners and spaces that some scripts need."""
    return re.sub(
        r"\\(?:xa0|xad|u20[01][0-9a-f]|u202f|u3000)", lambda code: chr(int(code[0][2:], 16)), message
    )
