"""An app's definition, and the roles that it grants its operations to."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from orgos_env.core import Draw
from orgos_env.enterprise.operations import Operation
from orgos_env.enterprise.world import World


class Role(StrEnum):
    SUPPORT = "support"
    ENGINEER = "engineer"
    MANAGER = "manager"


@dataclass(frozen=True, eq=False)
class App:
    """One of the company's tools. Making it sets `app` on each of its operations.

    Attributes:
        records: Each type of record that it owns, with the prefix of its ids.
        populate: Fills its tables from its own random stream. The apps listed before it are already filled.
        renames: For each field that drifts, its later names: versions 2 and 3, then the `transfer` split's.
        grants: The operations that each role may use. A manager may use them all.
    """

    name: str
    records: Mapping[type, str]
    operations: Sequence[type[Operation]]
    populate: Callable[[World, Draw], None]
    renames: Mapping[str, tuple[str, str, str]] = field(default_factory=dict)
    grants: Mapping[Role, Collection[type[Operation]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for operation in self.operations:
            operation.app = self.name

    def forbidden(self, role: Role) -> list[type[Operation]]:
        granted = self.operations if role is Role.MANAGER else self.grants.get(role, ())
        return [operation for operation in self.operations if operation not in granted]
