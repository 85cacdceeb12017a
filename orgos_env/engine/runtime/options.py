"""The arguments that random play chooses from."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from orgos_env.core import Action
from orgos_env.engine.data.operations import FieldWrite
from orgos_env.engine.runtime.ledger import Ledger


def options(
    ledger: Ledger, action_type: type[Action], id_columns: Mapping[str, str]
) -> Mapping[str, Sequence[Any]]:
    """The ids and addresses seen so far, for each required argument that takes one."""
    seen: dict[str, list[Any]] = {"record_id": [], "email": []}
    for _, columns, rows in ledger.sightings:
        for row in rows:
            seen.setdefault(columns[0], []).append(row[0])
            seen["record_id"].append(row[0])
            seen["email"] += [value for value in row if isinstance(value, str) and "@" in value]
    if issubclass(action_type, FieldWrite):
        names = ledger.names[str(action_type.app)]
        pools = [
            values
            or seen.get(id_columns.get(field, field) if field.endswith("_id") else "email", [])[-8:]
            or ["unknown"]
            for field, values in action_type.takes.items()
        ]
        keys = [names.get(field, field) for field in action_type.takes]
        seen["fields"] = [dict(zip(keys, values, strict=True)) for values in product(*pools)]
    required = [name for name, field in action_type.model_fields.items() if field.is_required()]
    return {name: seen.get(id_columns.get(name, name), ()) for name in required}
