import json

import pytest

from tests.support.stored import record, scored
from tool_envs.reporting.transcripts import choose, transcribe


def turns(*messages):
    return json.loads(transcribe(record(messages=messages), "run", "stage").json)["turns"]


def calls(*names):
    return {
        "role": "assistant",
        "tool_calls": [{"function": {"name": name, "arguments": {}}} for name in names],
    }


def result(content):
    return {"role": "tool", "name": "t", "content": content}


def test_several_calls_in_a_turn_each_get_their_own_result_and_marks():
    shown = turns(
        calls("a", "b", "c", "d", "e"),
        result('{"note":"an error and a violation"}'),
        result('{"error":"not_found"}'),
        result('{"violations":["Over the limit."]}'),
        result("{'error': 'Tool d not found.'}"),
    )
    assert [(t["name"], t.get("error"), t.get("violation"), "result" in t) for t in shown] == [
        ("a", None, None, True),
        ("b", "not_found", None, True),
        ("c", None, True, True),
        ("d", "refused by the trainer", None, True),
        ("e", None, None, False),
    ]


@pytest.mark.parametrize(
    "message",
    [
        {"role": "assistant", "tool_calls": "kept"},
        {"role": "assistant", "tool_calls": [None, {"function": "kept"}]},
        {"role": "assistant", "content": [{"type": "text", "text": "kept"}]},
        {"role": "assistant", "content": None, "reasoning_content": "kept"},
        {"content": "kept"},
        result("kept" + "[" * 100_000),
        result("[" * 10_000 + "kept"),
    ],
    ids=range(7),
)
def test_a_message_of_any_shape_is_shown(message):
    assert "kept" in json.dumps(turns(message))


def test_a_very_long_text_is_cut_and_says_so():
    (turn,) = turns({"role": "assistant", "content": "x" * 25_000})
    assert turn["text"].endswith("x\n[5,000 more characters are in the file]")


def test_a_sample_fits_its_budget_keeps_stages_together_and_includes_the_rare_failure():
    stages = {"baseline": scored([0] * 300), "trained": scored([1] * 299 + [0])}
    everything = [transcribe(r, "run", stage) for stage, records in stages.items() for r in records]
    budget = 20 * everything[0].size
    chosen = choose(everything, budget)
    assert 0.8 * budget < sum(len(transcript.json) for transcript in chosen) <= budget
    assert [t.key for t in chosen[::2]] == [t.key for t in chosen[1::2]]
    assert everything[-1] in chosen
    assert len(choose(everything, 10**9)) == 600
