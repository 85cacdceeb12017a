"""The typed action: the one definition of an operation."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict

from orgos_env.core.result import Result
from orgos_env.core.shape import arguments_of, shape_of

if TYPE_CHECKING:
    from orgos_env.core.schemas.tool import ToolSchema

TEXT_LIMIT = 2000
_EXACT_UP_TO = 2**53


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def as_sent(data: Any) -> Any:
    """JSON data with its whole numbers written as such. A model that is shown 50.0 sends that for an integer too.

    >>> as_sent({"price": 50.0, "rates": [0.5, 2.0]})
    {'price': 50, 'rates': [0.5, 2]}
    """
    if isinstance(data, dict):
        return {key: as_sent(value) for key, value in data.items()}
    if isinstance(data, list):
        return [as_sent(item) for item in data]
    return int(data) if isinstance(data, float) and data.is_integer() and abs(data) < _EXACT_UP_TO else data


class Action(BaseModel):
    """An operation: its arguments, their descriptions, its kind and its effect.

    The tool method, its schema and the reference page are derived from a subclass. Its name is the class's in
    snake case, and its description is the docstring. Each argument has a `Field(description=...)`, and is a
    `str`, `int`, `float`, `bool` or `Literal`, or a `list`, `dict`, `TypedDict` or model of these, or else `None`.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        str_strip_whitespace=True,
        str_max_length=TEXT_LIMIT,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        cache_strings=False,  # Or pydantic keeps thousands of ids from past episodes.
        defer_build=True,
    )

    operation: ClassVar[str]
    app: ClassVar[str | None] = None
    kind: ClassVar[Literal["read", "write", "final"]] = "write"
    prose: ClassVar[tuple[str, ...]] = ()
    """The arguments that hold free text, which is never graded."""
    verbatim: ClassVar[tuple[str, ...]] = ()
    """The arguments in which nothing stands for leaving them out: no word such as "N/A", and nothing empty."""
    choices: ClassVar[Mapping[str, tuple[str, ...]]]
    """The values of each enumerated argument, or of its items."""
    exact_schema: ClassVar["ToolSchema | None"] = None
    """What takes the place of the fields in an action that `exact_action` made."""

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        cls.operation = cls.__dict__.get("operation") or snake_case(cls.__name__)
        shapes = {name: shape_of(field.annotation) for name, field in cls.model_fields.items()}
        members = cls.exact_schema.shape.members if cls.exact_schema else shapes
        listed = {name: shape.core.values for name, shape in members.items()}
        words = {
            name: tuple(each for each in values if isinstance(each, str)) for name, values in listed.items()
        }
        cls.choices = {name: values for name, values in words.items() if values}

    def apply(self, state: Any, /) -> Result:
        """Take effect on the simulator's state, or raise `Refusal` having changed nothing."""
        raise NotImplementedError

    def declines(self) -> bool:
        """Whether this call says that the request, or a part of it, will not be done."""
        return False

    def arguments(self) -> dict[str, Any]:
        """The arguments as a model would send them: JSON data, without the defaults."""
        sent: dict[str, Any] = as_sent(self.model_dump(exclude_defaults=True))
        return sent

    def references(self) -> Iterator[str]:
        """The ids, addresses and names in the arguments: what an agent must have been shown to send them."""
        sent = {name: value for name, value in self.arguments().items() if name not in self.prose}
        for shape, value in arguments_of(type(self)).leaves(sent):
            if isinstance(value, str) and not shape.values:
                yield value


class Finish(Action):
    """End the episode. It is not a tool and takes no step, so finishing scores the same as falling silent."""

    kind = "final"


class Say(Action):
    """In a chat, reply to the user, who then writes again or leaves. It is not a tool: a model just makes no call."""

    model_config = ConfigDict(str_max_length=None)
    kind = "read"
    prose = ("text",)
    text: str
