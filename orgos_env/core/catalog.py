"""Whatever an agent sends becomes an `Action` or a `Refusal`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, get_args, get_origin

from pydantic import ValidationError

from orgos_env.core.action import TEXT_LIMIT, Action, Finish
from orgos_env.core.decoding import FORM, as_object, check_number, check_size, find_object
from orgos_env.core.result import Refusal, echo, suggest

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
            sent = find_object(sent, self._names_operation)
        if not isinstance(sent, Mapping):
            raise Refusal("invalid_action", f"An action cannot be of type {type(sent).__name__}. {FORM}")
        check_size(sent)
        rest = dict(self._dialect(sent))
        name = rest.pop("operation" if "operation" in rest else "name", None)
        if not isinstance(name, str):
            raise Refusal("invalid_action", f"The action names no operation. {FORM}")
        app = rest.pop("app", None)
        arguments = as_object(rest.pop("args" if "args" in rest else "arguments", None), "args") | rest
        if _fold(name) == Finish.operation:
            return Finish()
        action = self.build(name, arguments)
        if app and action.app and not (isinstance(app, str) and _fold(app) == action.app):
            raise Refusal("unknown_operation", f"{action.operation} belongs to the app {action.app}.")
        return action

    def build(self, name: str, arguments: object) -> Action:
        """Read a tool call: an operation's name, and its arguments as a dict or as JSON text."""
        action_type = self._types.get(name) or self._types.get(_fold(name))
        if action_type is None:
            raise self._unknown(name)
        given = as_object(arguments, "The arguments")
        try:
            action = action_type.model_validate(_coerced(action_type, given))
        except ValidationError as error:
            raise Refusal("invalid_arguments", _explain(action_type, error)) from None
        for argument, sent in given.items():
            value: Any = vars(action).get(argument)
            if type(value) in (int, float):  # Pydantic reads `true` as 1, and digits in any number.
                check_number(value)
                if isinstance(sent, bool):
                    raise Refusal("invalid_arguments", f"{echo(argument)} must be a number.")
        return action

    def _unknown(self, name: str) -> Refusal:
        return Refusal("unknown_operation", f"There is no operation {echo(name)}. {suggest(name, self)}")

    def _names_operation(self, found: Mapping[str, Any]) -> bool:
        return not {"operation", "name"}.isdisjoint(self._dialect(found))


def pick(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a word stands for, ignoring letter case and outer spaces."""
    folded = _fold(word)
    return next((choice for choice in choices if choice.casefold() == folded), None)


def _fold(word: str) -> str:
    return word.strip().casefold() if len(word) <= TEXT_LIMIT else ""


@cache
def _object_arguments(action_type: type[Action]) -> frozenset[str]:
    return frozenset(
        name
        for name, field in action_type.model_fields.items()
        if dict in map(get_origin, (field.annotation, *get_args(field.annotation)))
    )


def _coerced(action_type: type[Action], given: dict[str, Any]) -> dict[str, Any]:
    objects = _object_arguments(action_type)
    return {
        name: {key: _text(key, item) for key, item in as_object(value, name).items()}
        if name in objects
        else _text(name, value, action_type.choices.get(name))
        for name, value in given.items()
    }


def _text(name: str, value: object, choices: Iterable[str] | None = None) -> object:
    """A text within the limit, spelled as the choice that it stands for. Other values pass as they are."""
    if not isinstance(value, str):
        return value
    if len(value) > TEXT_LIMIT:
        raise Refusal(
            "invalid_arguments", f"{echo(name)} is longer than {TEXT_LIMIT} characters. Shorten it."
        )
    return (choices and pick(value, choices)) or value


def _explain(action_type: type[Action], error: ValidationError) -> str:
    declared: list[str] = []
    foreign: list[str] = []
    for problem in error.errors(include_url=False, include_input=False):
        where = ".".join(map(str, problem["loc"])) or "arguments"
        what = {"missing": " is missing", "extra_forbidden": " is not an argument"}.get(problem["type"])
        sentence = f"{echo(where)}{what or ': ' + problem['msg']}."
        (declared if where in action_type.model_fields else foreign).append(sentence)
    # Only one name of the agent's own making is quoted, which keeps the echo within its limit.
    problems = " ".join([*foreign[:1], *declared])
    return f"{problems} Call {action_type.operation}({', '.join(action_type.model_fields)})."
