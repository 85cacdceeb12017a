import itertools
import json
import sys

import pytest
import torch

from tests.support.bfcl_items import make_up_items
from tests.support.families import model_of, save, speak, tokenizer_of
from tool_envs.errors import UsageError
from tool_envs.evaluation import HFPolicy, bfcl
from tool_envs.evaluation.bfcl import package
from tool_envs.evaluation.bfcl.items import items
from tool_envs.evaluation.replies import Reply, assistant_message
from tool_envs.models import load_model

TWO, THREE, NINE = ({"name": "kettle_boil", "arguments": {"litres": litres}} for litres in (2, 3, 9))
RINSE = {"name": "rinse", "arguments": {}}


@pytest.fixture(autouse=True)
def made_up_items(tmp_path, monkeypatch):
    make_up_items(tmp_path / "items", monkeypatch)


def first(category):
    return items(category, "development", 1)[0]


def message(calls):
    return assistant_message({"content": "", "tool_calls": calls})


def is_right(category, calls):
    (item := first(category)).receive(Reply(message(calls)))
    return item.verdict.correct


def written(*calls):
    return "\n".join(f"<tool_call>\n{json.dumps(call)}\n</tool_call>" for call in calls)


@pytest.mark.parametrize(
    ("calls", "right_in"),
    [
        ([TWO], ["simple_python", "multiple"]),
        ([THREE, TWO], ["parallel"]),
        ([RINSE, TWO], ["parallel_multiple"]),
        ([], ["irrelevance"]),
        ([TWO, TWO], []),
        ([NINE], []),
        ([{"name": "kettle_boil", "arguments": {"litres": 2, "lid": True}}], []),
        ([{"name": "kettle_boil", "arguments": "hot"}], ["irrelevance"]),  # To BFCL, a broken call is none.
    ],
)
def test_a_reply_is_judged_in_each_category(calls, right_in):
    assert [category for category in bfcl.CATEGORIES if is_right(category, calls)] == right_in


@pytest.mark.parametrize("category", bfcl.CATEGORIES)
def test_no_reply_is_right_once_its_start_is_lost(category):
    item, lost = first(category), 0
    for calls in (each for size in (1, 2, 3) for each in itertools.product([TWO, THREE, RINSE], repeat=size)):
        if any(item.is_lost(message(calls[:end])) for end in range(1, len(calls) + 1)):
            lost += 1
            assert not is_right(category, calls)
    assert lost > 30


def test_a_model_sees_the_schemas_as_bfcl_prepares_them():
    _, (schema,) = first("simple_python").request()
    litres, cups = schema["function"]["parameters"]["properties"].values()
    assert schema["function"]["name"] == "kettle_boil"
    assert schema["function"]["description"].endswith("Python 3 syntax.")
    assert (litres["type"], litres["format"], cups["type"]) == ("number", "float", "array")
    assert litres["description"] == "How much. This is a float type value."


def test_the_halves_are_the_even_and_the_odd_items_and_a_share_is_the_start_of_one():
    even, odd, share = (
        [item.id for item in items("multiple", *choice)]
        for choice in (("development", 1), ("test", 1), ("development", 0.5))
    )
    assert (sorted(even), sorted(odd)) == (["multiple_0", "multiple_2"], ["multiple_1", "multiple_3"])
    assert share == even[:1]


@pytest.mark.parametrize(("litres", "reason"), [(2, None), ("2", "type_error:simple")])
def test_a_local_models_json_keeps_its_types(tmp_path, litres, reason):
    model, tokenizer = load_model(save("Qwen3", tmp_path / "model"))
    speak(model, tokenizer, [written(TWO | {"arguments": {"litres": litres}}) + "<|im_end|>"])
    (item,) = HFPolicy(model, tokenizer).play(iter([first("simple_python")]), 1)
    assert item.verdict.reason == reason


@pytest.mark.parametrize(
    ("category", "calls", "kept", "reason"),
    [
        ("irrelevance", [RINSE, RINSE], 1, "needless_call"),
        ("parallel", [NINE, TWO], 1, "wrong_call"),
        ("parallel", [THREE, TWO], 2, None),
        ("simple_python", [TWO, TWO, TWO], 2, "simple_function_checker:wrong_count"),
    ],
)
def test_a_local_model_is_stopped_at_the_call_that_loses(category, calls, kept, reason):
    tokenizer = tokenizer_of("Qwen3")
    tokenizer.add_tokens(["<tool_call>", "</tool_call>"])
    model, script = model_of("Qwen3", tokenizer), tokenizer.encode(written(*calls) + "<|im_end|>")

    def dictate(module, arguments, logits):
        return torch.zeros_like(logits).index_fill(-1, torch.tensor([script.pop(0)]), 1)

    model.lm_head.register_forward_hook(dictate)
    (item,) = HFPolicy(model, tokenizer, temperature=0).play(iter([first(category)]), 1)
    assert (len(item.messages[-1]["tool_calls"]), item.verdict.reason) == (kept, reason)
    assert bool(script) == bool(reason)


def test_importing_bfcl_leaves_no_stand_in_and_makes_no_folder():
    installed = bfcl.load_bfcl.__wrapped__().data.parents[1]
    assert not [name for name in sys.modules if name.startswith("bfcl_eval")]
    assert not (installed / ".file_locks").exists()


def test_without_the_package_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(package, "VERSION", "0.1")
    with pytest.raises(UsageError, match=r"pip install --no-deps bfcl-eval==0\.1"):
        bfcl.load_bfcl.__wrapped__()
