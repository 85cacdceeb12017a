import json

import pytest

from tests.support.fake_openai import completion, serving
from tests.support.lockers import LockerTools
from tests.support.replay import replayed_lines
from tests.support.served import play

FIND = [("find_parcel", {"name": "guest"})]
SIGNATURE = {"google": {"thought_signature": "c2ln"}}


@pytest.mark.parametrize(
    ("thought", "stored"),
    [
        ({"reasoning": "Hm."}, {"reasoning_content": "Hm."}),
        ({"reasoning_content": "Hm."}, {"reasoning_content": "Hm."}),
        ({"reasoning_content": "Hm.", "reasoning": "Hm."}, {"reasoning_content": "Hm."}),
        ({"reasoning_content": ""}, {}),
        ({"extra_content": SIGNATURE}, {"extra_content": SIGNATURE}),
        (
            {"reasoning_details": [{"data": "x", "index": 0}]},
            {"reasoning_details": [{"data": "x", "index": 0}]},
        ),
    ],
)
def test_reasoning_goes_back_as_it_came_in_every_later_turn_and_is_stored(thought, stored, tmp_path):
    first = completion("", FIND, **thought)
    with serving(first) as server:
        play(server, tmp_path)
    came = first.body["choices"][0]["message"]
    assert [request["messages"][2] for request in server.requests[1:]] == [came, came]
    assert set(server.requests[2]["messages"][4]) == {"role", "content", "tool_calls"}
    (line,) = replayed_lines(tmp_path, LockerTools)
    assert line["messages"][2] | {"tool_calls": []} == {
        "role": "assistant",
        "content": "",
        "tool_calls": [],
        **stored,
    }


def test_a_signature_on_a_call_stays_with_that_call(tmp_path):
    first = completion("", FIND * 2)
    calls = first.body["choices"][0]["message"]["tool_calls"]
    calls[0]["extra_content"] = SIGNATURE
    with serving(first) as server:
        play(server, tmp_path)
    assert server.requests[1]["messages"][2]["tool_calls"] == calls
    stored = replayed_lines(tmp_path, LockerTools)[0]["messages"][2]["tool_calls"]
    assert [call.get("extra_content") for call in stored] == [SIGNATURE, None]


def test_reasoning_that_json_cannot_hold_stops_nothing(tmp_path):
    with serving(
        completion("", FIND, reasoning="\ud800", extra_content={"\ud800": [float("nan")]})
    ) as server:
        assert play(server, tmp_path).mean_score == 1
    json.loads((tmp_path / "episodes.jsonl").read_text(), parse_constant=pytest.fail)
