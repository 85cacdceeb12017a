import pytest

from experiments.transfer import bfcl
from experiments.transfer.own_prompt import PROMPT, OwnPromptPolicy, read_reply
from tests.support.families import save, speak
from tool_envs.evaluation import HFPolicy
from tool_envs.evaluation.replies import Reply
from tool_envs.models import load_model

pytestmark = pytest.mark.usefixtures("made_up_items")

RIGHT = '{"name": "kettle_boil", "arguments": {"litres": 2}}'


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        (f"<tool_call>[{RIGHT}]</tool_call>", [True, True, False]),
        (f"{RIGHT} There.", [True, True, False]),
        (f"[{RIGHT}, {RIGHT}]", [False, False, False]),
        (RIGHT.replace("2", '"2"'), [False, False, False]),
        (RIGHT.replace("2", "3"), [False, False, False]),
        ('{"name": "kettle_boil", "arguments": "hot"}', [False, False, False]),
        ('{"name": "rinse", "arguments": {}}', [False, False, False]),
        ("<tool_call>[]</tool_call>", [False, False, True]),
        ("I cannot.", [False, False, True]),
    ],
)
def test_a_reply_is_judged_in_each_category(text, verdicts):
    items = [next(bfcl.items(category)) for category in bfcl.CATEGORIES]
    for item in items:
        item.receive(Reply(read_reply(text)))
    assert [item.correct for item in items] == verdicts


def test_a_model_sees_json_schema_and_names_without_dots():
    _, (schema,) = next(bfcl.items("simple_python")).request()
    parameters = schema["function"]["parameters"]
    litres, cups = parameters["properties"].values()
    assert schema["function"]["name"] == "kettle_boil"
    assert [node["type"] for node in (parameters, litres, cups, cups["items"])] == [
        "object",
        "number",
        "array",
        "string",
    ]


@pytest.mark.parametrize("own", [False, True], ids=["our template", "its own prompt"])
def test_a_model_is_scored_in_either_format_and_only_on_what_is_left(tmp_path, own):
    model, tokenizer = load_model(save("SmolLM3", tmp_path / "model"))
    speak(model, tokenizer, [f"<tool_call>\n{f'[{RIGHT}]' if own else RIGHT}\n</tool_call><|im_end|>"])
    policy = OwnPromptPolicy(model, PROMPT) if own else HFPolicy(model, tokenizer)
    (out := tmp_path / "verdicts.jsonl").write_text('{"id": "multiple_0", "correct": false}\n{"id": "mu')
    verdicts = bfcl.score(policy, "multiple", 1, out, lambda done, total: None)
    assert verdicts == bfcl.verdicts(out) == {"multiple_0": False, "multiple_1": True}
    (prompt,) = model.prompts
    assert ("kettle_boil" in prompt, "leave the list empty" in prompt) == (True, own)


def test_a_share_of_the_items_is_the_same_after_all_have_been_scored(tmp_path):
    model, tokenizer = load_model(save("SmolLM3", tmp_path / "model"))
    speak(model, tokenizer, ["No.<|im_end|>"] * 2)
    policy, out = HFPolicy(model, tokenizer), tmp_path / "verdicts.jsonl"
    half, whole, again = (
        bfcl.score(policy, "multiple", share, out, lambda *_: None) for share in (0.5, 1, 0.5)
    )
    assert (len(half), len(whole), len(model.prompts)) == (1, 2, 2)
    assert again == half
