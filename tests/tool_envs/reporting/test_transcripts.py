import json

import pytest

from orgos_env.core import Grade
from tests.support.stored import record, scored
from tool_envs.reporting.transcripts import choose, transcribe


def turns(*messages, **fields):
    return json.loads(transcribe(record(messages=messages, **fields)).json)["turns"]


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


@pytest.mark.parametrize(
    ("text", "fields", "reason"),
    [
        (
            '<tool_call>{"name": "a", "arguments": {',
            {"stop_reason": "token_limit"},
            "cut off at the token limit",
        ),
        ('<tool_call>{"name": "a", "arguments": {}}}', {}, "closes more brackets"),
        ('<tool_call>{"name": "a", "arguments": {}}</tool_call>', {}, "tool parser"),
        ("", {"errors": {"unparsed_call": 1}}, "server could not parse"),
    ],
)
def test_an_unparsed_call_gets_its_reason(text, fields, reason):
    (turn,) = turns({"role": "assistant", "content": text}, **fields)
    assert reason in turn["unparsed"]


@pytest.mark.parametrize(
    "text", ["Done.", '{"name": "finish", "arguments": {}}', "<think><tool_call></think>Done."]
)
def test_a_final_reply_is_not_an_unparsed_call(text):
    assert turns({"role": "assistant", "content": text}) == [{"role": "assistant", "text": text}]


@pytest.mark.parametrize(
    ("breakdown", "expected"),
    [
        ({"errors_caught": 0.5, "sound_approved": 0.5}, [0.25, 0.8, 0.5, 0.6]),
        ({"a user's part": 0.5}, [0.2, 0.5, 0.6]),
    ],
)
def test_the_factors_of_a_score_are_recovered_as_far_as_its_breakdown_allows(breakdown, expected):
    grade = Grade(0.25, 0.8, {"goal": False}, breakdown, damage=("a record",))
    episode = record(score=grade.score, breakdown=breakdown, damage=grade.damage)
    assert [value for _, value in json.loads(transcribe(episode).json)["factors"]] == expected


def test_a_very_long_text_is_cut_and_says_so():
    (turn,) = turns({"role": "assistant", "content": "x" * 25_000})
    assert turn["text"].endswith("x\n[5,000 more characters are in the file]")


def test_a_sample_fits_its_budget_keeps_stages_together_and_includes_the_rare_failure():
    stages = [scored([0] * 300), scored([1] * 299 + [0])]
    everything = [
        transcribe(r)._replace(place=place) for place, records in enumerate(stages) for r in records
    ]
    budget = 20 * everything[0].size
    chosen = choose(everything, budget)
    assert 0.8 * budget < sum(len(transcript.json) for transcript in chosen) <= budget
    assert [t.key for t in chosen[::2]] == [t.key for t in chosen[1::2]]
    assert everything[-1] in chosen
    assert len(choose(everything, 10**9)) == 600
