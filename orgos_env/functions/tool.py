"""A user's function as an operation."""

import inspect
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, Literal, get_type_hints

from pydantic import create_model

from orgos_env.core import Action, Finish
from orgos_env.functions.docstring import read_docstring
from orgos_env.functions.parameter import Intake, Parameter, sent_type

Mistakes = tuple[type[Exception], ...]

_STARRED = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


class Tool:
    """A function whose first parameter is the state. It is checked when the tool is made.

    Attributes:
        mistakes: The exceptions that are the agent's fault.
        signature: Without the state.
        has_written: Whether a call of it has been seen to change a state.
    """

    has_written = False

    def __init__(
        self,
        function: Callable[..., object],
        mistakes: Mistakes,
        name: str = "",
        hints: Mapping[str, Any] | None = None,
    ) -> None:
        declared = self._take(function, mistakes, _checked_name(name or name_of(function)))
        self.description, descriptions = read_docstring(_named(function).__doc__ or "")
        if not self.description:
            raise TypeError(
                f"{self.name} needs a docstring, which tells the model what the tool does. "
                "A decorator keeps it with `functools.wraps`."
            )
        self._hints = hints or {each.name: self._hint(each) for each in declared}
        self.parameters = {
            each.name: Parameter(self.name, each, self._hints[each.name], descriptions.get(each.name))
            for each in declared
        }
        self._intakes: Mapping[str, Intake] = self.parameters

    def _take(
        self, function: Callable[..., object], mistakes: Mistakes, name: str
    ) -> list[inspect.Parameter]:
        """Returns the parameters after the state."""
        self.function, self.mistakes, self.name = function, mistakes, name
        if not callable(function):
            raise TypeError(f"{function!r} cannot be a tool. Define a function with `def`.")
        if inspect.iscoroutinefunction(_named(function)) or inspect.isasyncgenfunction(_named(function)):
            raise TypeError(f"{name} is async. Make it a plain function: it works on a state in memory.")
        self._scope = getattr(inspect.unwrap(_named(function)), "__globals__", {})
        declared = list(_signature(function).parameters.values())
        if not declared or not self._takes_a_state(declared[0]):
            raise TypeError(f"{name} needs a first parameter, which takes the state.")
        self.signature = inspect.Signature(declared[1:])
        self._by_name = _takes_keywords(function, declared[1:])
        return declared[1:]

    def __reduce__(self) -> tuple[Any, ...]:
        """With its types, which a function that travels without its module cannot look up."""
        return Tool, (self.function, self.mistakes, self.name, self._hints)

    @property
    def manual(self) -> str:
        """All that a model reads of it."""
        return "\n".join([self.description, *(each.description for each in self.parameters.values())])

    @property
    def worked_out(self) -> set[str]:
        """The parameters that take a date, a time or a decimal, which an agent need not have been shown."""
        return {name for name, each in self._intakes.items() if each.form}

    def sent(self, args: tuple[object, ...], kwargs: dict[str, object]) -> dict[str, object]:
        """The arguments of a call in `solve`, by the names under which a model sends them."""
        return self.signature.bind_partial(*args, **kwargs).arguments

    def bind(self, sent: Mapping[str, object]) -> Callable[[object], object]:
        """The call as a function of the state. What is left out is the function's own to fill in."""
        values: dict[str, Any] = {}
        for name, parameter in self._intakes.items():
            if name in sent:
                values[name] = parameter.convert(sent[name])
            elif parameter.needs_default or not self._by_name:
                values[name] = parameter.default(values)
        if self._by_name:
            return partial(self.function, **values)
        bound = inspect.BoundArguments(self.signature, values)
        return lambda state: self.function(state, *bound.args, **bound.kwargs)

    def _takes_a_state(self, first: inspect.Parameter) -> bool:
        """A text or a number cannot be changed in place, so such a parameter is meant for the model."""
        with suppress(TypeError, NameError):
            if sent_type(self._hint(first)) in (str, int, float, bool):
                return False
        return first.kind <= first.POSITIONAL_OR_KEYWORD

    def _hint(self, parameter: inspect.Parameter) -> Any:
        name = parameter.name
        if parameter.kind in _STARRED or name.startswith("_"):
            raise TypeError(
                f"A model cannot send {parameter} to {self.name}. Give each parameter a plain name."
            )
        if parameter.annotation is parameter.empty:
            raise TypeError(f"The parameter {name} of {self.name} needs a type, such as `{name}: str`.")
        # One at a time, since the types of the state and of the result need not be importable.
        holder = SimpleNamespace(__annotations__={name: parameter.annotation})
        try:
            return get_type_hints(holder, self._scope, include_extras=True)[name]
        except (NameError, AttributeError) as error:
            message = (
                f"The type of {name} in {self.name} is unknown: {error}. Define it at the top of the module."
            )
            raise TypeError(message) from None

    def action_type(self, kind: Literal["read", "write"], reduce: Callable[[Action], Any]) -> type[Action]:
        """A new class of action. `reduce` says how its instances pickle."""
        parameters = self.parameters

        def references(action: Action) -> Iterator[str]:
            worked_out = {str(vars(action)[name]) for name, each in parameters.items() if each.form}
            return (value for value in Action.references(action) if value not in worked_out)

        fields: dict[str, Any] = {name: (each.kind, each.field) for name, each in parameters.items()}
        name = re.sub(r"[\W_]", "", self.name.title())
        with warnings.catch_warnings(action="ignore"):  # A parameter may be named as a member of `Action` is.
            made = create_model(name, __base__=_FunctionAction, __doc__=self.description, **fields)
        # Such a one came first.
        made.__pydantic_fields__ = {name: made.model_fields[name] for name in fields}
        members = {
            name: inspect.getattr_static(_FunctionAction, name) for name in fields if hasattr(Action, name)
        }
        members |= {"operation": self.name, "kind": kind, "references": references, "choices": made.choices}
        members["verbatim"] = tuple(name for name, each in parameters.items() if each.is_verbatim)
        members["__reduce__"] = lambda action: reduce(action)
        for name, member in members.items():
            setattr(made, name, _Member(member) if name in fields else member)
        action_type: type[Action] = made
        return action_type


Tools = Mapping[str, Tool]


class _FunctionAction(Action, str_strip_whitespace=False):
    def arguments(self) -> dict[str, Any]:
        """All that was sent. Only the function knows what leaving one out means."""
        return self.model_dump(exclude_unset=True)


class _Member:
    """Keeps a member of `Action` in sight when an argument, such as `kind`, has its name."""

    def __init__(self, member: Any) -> None:
        self._member = member

    def __get__(self, action: object, owner: type) -> Any:
        return self._member.__get__(action, owner) if hasattr(self._member, "__get__") else self._member

    def __set__(self, action: object, value: object) -> None:
        raise AttributeError("An action is frozen.")


def _takes_keywords(function: Any, declared: list[inspect.Parameter]) -> bool:
    """Whether both it and its outermost wrapper take arguments by name."""
    try:
        inspect.signature(function, follow_wrapped=False).bind(None, **{each.name: None for each in declared})
    except (TypeError, ValueError):
        return False
    return all(each.kind is not each.POSITIONAL_ONLY for each in declared)


def _signature(function: Any) -> inspect.Signature:
    """That of the outermost wrapper which names its parameters. It may hide some, or have other defaults."""
    layer = function if inspect.ismethod(function) else inspect.unwrap(function, stop=_own_signature)
    return _own_signature(layer) or inspect.signature(layer)


def _own_signature(function: Any) -> inspect.Signature | None:
    with suppress(ValueError):  # A wrapper that is written in C has none.
        signature = inspect.signature(function, follow_wrapped=False)
        if not any(each.kind in _STARRED for each in signature.parameters.values()):
            return signature
    return None


def _named(function: Any) -> Any:
    """What has its name and its docstring."""
    return function.func if isinstance(function, partial) and not hasattr(function, "__name__") else function


def name_of(function: object) -> str:
    return str(getattr(_named(function), "__name__", function))


def _checked_name(name: object) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"[^\W\d_][\w.-]*", name) or name == Finish.operation:
        raise TypeError(
            f"{name!r} cannot be a tool. Define a function with `def`, "
            "under a name that is not `finish` and has no leading underscore."
        )
    return name
