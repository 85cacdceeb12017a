import os

import pytest

from experiments.transfer import bfcl
from tests.support.stored import write_rows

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


@pytest.fixture
def made_up_items(tmp_path, monkeypatch):
    """BFCL's own checker, with items of ours in its format. No test reads its real ones."""
    if not (bfcl.PACKAGE.is_dir() or os.environ.get("CI")):
        pytest.skip("make test installs BFCL")
    monkeypatch.setattr(bfcl, "DATA", data := tmp_path / "items")
    (data / "possible_answer").mkdir(parents=True)
    question, truth = (
        [[{"role": "user", "content": "Boil two litres."}]],
        [{"kettle.boil": {"litres": [2.0], "cups": [""]}}],
    )
    for category, functions in zip(bfcl.CATEGORIES, ([_BOIL], [_RINSE, _BOIL], [_RINSE]), strict=True):
        ids, name = [f"{category}_{number}" for number in range(2)], f"BFCL_v4_{category}.json"
        write_rows(data / name, [{"id": id, "question": question, "function": functions} for id in ids])
        write_rows(data / "possible_answer" / name, [{"id": id, "ground_truth": truth} for id in ids])
