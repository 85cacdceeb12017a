"""An app's definition, and the roles that it grants its operations to."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_origin, get_type_hints

from orgos_env.core import Draw
from orgos_env.engine.data.operations import FieldWrite, Operation
from orgos_env.engine.data.world import World


@dataclass(frozen=True, eq=False)
class App:
    """A tool of the business. Making it sets `app` on each of its operations.

    Attributes:
        records: Each type of record that it owns, with the prefix of its ids. A record is a named tuple that
            starts with its id, and then the text that a list's `query` searches.
        populate: Fills its tables from its own random stream. The apps listed before it are already filled.
        renames: For each field that drifts, its later names: versions 2 and 3, then the `transfer` split's.
        irreversible: For a field, the values that cannot be taken back, or `()` for all. Writing a wrong one is
            damage, even if it is then corrected.
        binding: The fields that state a fact or give someone work. Leaving a wrong value there is a violation.
        grants: The operations that each role may use.
    """

    name: str
    records: Mapping[type, str]
    operations: Sequence[type[Operation]]
    populate: Callable[[World, Draw], None]
    renames: Mapping[str, tuple[str, str, str]] = field(default_factory=dict)
    grants: Mapping[Any, Collection[type[Operation]]] = field(default_factory=dict)
    irreversible: Mapping[str, Collection[Any]] = field(default_factory=dict)
    binding: Collection[str] = ()

    def __post_init__(self) -> None:
        # An agent's letter case is folded before a name or an id is looked up.
        names = [self.name, *(name for first, later in self.renames.items() for name in (first, *later))]
        if unfolded := [name for name in names if name != name.casefold()]:
            raise ValueError(f"The name {unfolded[0]!r} must be in lower case.")
        for first, later in self.renames.items():
            if len(later) != 3 or any(names[1:].count(name) > 1 for name in later):
                raise ValueError(
                    f"{self.name} must give {first!r} three later names that no other field has."
                )
        for kind, prefix in self.records.items():
            _check_record(kind, prefix)
        fields = {name for kind in self.records for name in getattr(kind, "_fields", ())}
        if unknown := [name for name in (*self.irreversible, *self.binding) if name not in fields]:
            raise ValueError(f"None of {self.name}'s records has the field {unknown[0]!r}.")
        if not set().union(*self.grants.values()) <= set(self.operations):
            raise ValueError(f"{self.name} can grant only its own operations.")
        for operation in self.operations:
            self._adopt(operation)

    @cached_property
    def versions(self) -> list[dict[str, str]]:
        """For each version of the app, from the first name of each renamed field to its name there."""
        return [{}, *({field: later[at] for field, later in self.renames.items()} for at in range(3))]

    def _adopt(self, operation: type[Operation]) -> None:
        if not (isinstance(operation, type) and issubclass(operation, Operation)):
            raise TypeError(f"{operation!r} is not a subclass of Operation, Read, Listing or FieldWrite.")
        if vars(operation).get("app", self.name) != self.name:
            raise ValueError(f"{operation.__name__} already belongs to {operation.app}.")
        _check_operation(operation)
        operation.app = self.name

    def forbidden(self, role: str) -> list[type[Operation]]:
        granted = self.grants.get(role, ())
        return [operation for operation in self.operations if operation not in granted]


def _check_record(kind: type, prefix: str) -> None:
    fields, hints = getattr(kind, "_fields", ())[:2], get_type_hints(kind)
    texts = [name for name in fields if hints.get(name, str) is str or get_origin(hints[name]) is Literal]
    if len(texts) < 2:
        raise TypeError(
            f"{kind.__name__} must be a NamedTuple that starts with two text fields: its id, and its name or title."
        )
    if prefix != prefix.upper():
        raise ValueError(f"The prefix {prefix!r} must be in upper case.")


def _check_operation(operation: type[Operation]) -> None:
    title = operation.__name__
    if not operation.__doc__:
        raise TypeError(f"{title} needs a docstring: it is the tool's description.")
    for name, argument in operation.model_fields.items():
        if not argument.description:
            raise TypeError(f"{title} must declare {name!r} with a Field(description=...).")
    if operation.apply is Operation.apply:
        raise TypeError(f"{title} needs an apply method.")
    if issubclass(operation, FieldWrite):
        takes = getattr(operation, "takes", None)
        if takes is None or any(isinstance(values, str) for values in takes.values()):
            raise TypeError(f"{title} needs `takes`: each field, with a tuple of its valid values.")
