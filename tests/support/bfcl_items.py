"""Items of our own in BFCL's format, for its own checker. No test reads its real ones."""

import os

import pytest

from tests.support.stored import write_rows
from tool_envs.errors import UsageError
from tool_envs.evaluation import bfcl

_BOIL = {
    "name": "kettle.boil",
    "description": "Boil water.",
    "parameters": {
        "type": "dict",
        "properties": {
            "litres": {"type": "float", "description": "How much."},
            "cups": {"type": "tuple", "items": {"type": "any"}, "description": "Whose."},
        },
        "required": ["litres"],
    },
}
_RINSE = {
    "name": "rinse",
    "description": "Rinse.",
    "parameters": {"type": "dict", "properties": {}, "required": []},
}
_TWO, _THREE = ({"kettle.boil": {"litres": [litres], "cups": [""]}} for litres in (2.0, 3.0))
_ITEMS = {
    "simple_python": ([_BOIL], [_TWO]),
    "multiple": ([_RINSE, _BOIL], [_TWO]),
    "parallel": ([_BOIL], [_TWO, _THREE]),
    "parallel_multiple": ([_RINSE, _BOIL], [_TWO, {"rinse": {}}]),
    "irrelevance": ([_RINSE], []),
}


def make_up_items(folder, monkeypatch, count=4):
    """So many in each category. Each asks for "Boil", and its own id."""
    try:
        monkeypatch.setattr(bfcl.load_bfcl(), "data", folder)
    except UsageError:
        if os.environ.get("CI"):
            raise
        pytest.skip("make test installs BFCL")
    (folder / "possible_answer").mkdir(parents=True)
    for category, (functions, truth) in _ITEMS.items():
        ids, name = [f"{category}_{number}" for number in range(count)], f"BFCL_v4_{category}.json"
        questions = {id: [[{"role": "user", "content": f"Boil {id}"}]] for id in ids}
        write_rows(
            folder / name, [{"id": id, "question": questions[id], "function": functions} for id in ids]
        )
        write_rows(folder / "possible_answer" / name, [{"id": id, "ground_truth": truth} for id in ids])
