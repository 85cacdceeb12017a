"""What a user's `build` returns."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

Goals = Mapping[str, Callable[..., object]]


@dataclass(frozen=True)
class Problem:
    """One episode, before the agent starts.

    Attributes:
        state: What the functions get as their first argument.
        request: What the user says first.
        given: The facts that the request states, as data. It is all that `solve` gets besides results.
        knows: What the user says only when `solve` asks for it, by name.
        agrees: Whether the user says yes when `solve` asks for a go-ahead.
        goals, free, unordered: As for `from_functions`, and in addition to those, but for this episode alone.
    """

    state: Any
    request: str
    given: Any = field(default_factory=dict)
    _: KW_ONLY
    knows: Mapping[str, Any] = field(default_factory=dict)
    agrees: bool = True
    goals: Goals = field(default_factory=dict)
    free: Collection[str] = ()
    unordered: Collection[str] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.request, str) or not self.request.strip():
            raise TypeError(
                "A Problem takes the state and then the request, which is the text for the agent."
            )
        if not isinstance(self.knows, Mapping):
            raise TypeError('knows is a dict, such as {"email": "ada@example.com"}.')
        check_grading(self.goals, free=self.free, unordered=self.unordered)


def check_grading(goals: Goals, **fields: Collection[str]) -> None:
    if not isinstance(goals, Mapping) or not all(map(callable, goals.values())):
        raise TypeError('goals is a dict of names and tests, such as {"paid": lambda state: state["paid"]}.')
    for option, names in fields.items():
        if isinstance(names, str) or not all(isinstance(name, str) for name in names):
            raise TypeError(f'{option} is a list of the names of fields, such as ["note"].')
