import gc
import json
import logging
import socket
import threading
import traceback

import pytest

from tests.support.fake_openai import (
    DROP,
    HANG,
    TRICKLE_BODY,
    TRICKLE_HEAD,
    Answer,
    completion,
    failure,
    serving,
)
from tests.support.lockers import LockerTools
from tests.support.replay import lines, replayed_lines
from tests.support.served import KEY, play
from tool_envs import tool_schemas
from tool_envs.errors import UsageError
from tool_envs.evaluation import OpenAIPolicy, evaluate
from tool_envs.evaluation.openai.credentials import Credentials

pytestmark = pytest.mark.filterwarnings("ignore:The policy failed")


def test_the_wire_has_ids_and_text_and_the_file_has_neither(tmp_path):
    with serving() as server:
        summary = play(server, tmp_path, temperature=0.5, max_new_tokens=64)
    (line,) = replayed_lines(tmp_path, LockerTools)
    assert (summary.mean_score, summary.tokens_per_episode, line["policy"]) == (1, 330, "openai:model")
    call = {"type": "function", "function": {"name": "find_parcel", "arguments": {"name": "guest"}}}
    assert line["messages"][2] == {"role": "assistant", "content": "", "tool_calls": [call]}
    request = server.requests[1]
    *_, asked, answered = request.pop("messages")
    assert request == {
        "model": "model",
        "temperature": 0.5,
        "max_tokens": 64,
        "tools": tool_schemas(LockerTools),
    }
    assert asked["tool_calls"][0]["function"]["arguments"] == '{"name": "guest"}'
    assert asked["tool_calls"][0]["id"] == answered["tool_call_id"] == "id-find_parcel-0"
    assert server.keys == {f"Bearer {KEY}"}


FAULTS = {
    "429": failure(429),
    "500": failure(500),
    "time-out": HANG,
    "lost connection": DROP,
    "empty body": Answer(b""),
    "no choices": Answer({"choices": []}),
    "null message": Answer({"choices": [{"message": None}]}),
    "a web page": Answer(b"<html>Bad gateway</html>"),
    "an error under status 200": Answer({"error": {"message": "Provider returned error", "code": 502}}),
    "an error in the choice": Answer({"choices": [{"message": {"content": "I"}, "error": {"code": 502}}]}),
    "no ending and no reply": completion("", finish_reason=None),
    "a cache that others filled": failure(500, "Context size has been exceeded."),
    "no memory": failure(500, "CUDA out of memory at a context size of 8192"),
    "a page from upstream": failure(500, "invalid character '<' looking for beginning of value"),
    "a quota of tokens": failure(
        413, "Rate limit: 6000 tokens per minute. Please reduce the length of the messages"
    ),
    "busy, in the words of an overflow": failure(429, "Too many requests at this context length"),
    **{
        ending: completion("I will", [("leave", {})], finish_reason=ending)
        for ending in ("error", "abort", "content_filter", "insufficient_system_resource", "never seen")
    },
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_of_the_server_is_retried(fault, tmp_path):
    with serving(FAULTS[fault]) as server:
        summary = play(server, tmp_path, timeout=1 if fault == "time-out" else 60)
    assert (summary.mean_score, summary.policy_errors) == (1, 0)
    assert server.requests[0] == server.requests[1]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_lasts_is_counted_apart_and_never_scored(fault, tmp_path):
    with serving(FAULTS[fault], FAULTS[fault]) as server:
        summary = play(server, tmp_path, episodes=2, retries=1, timeout=1 if fault == "time-out" else 60)
    assert (summary.episodes, summary.mean_score, summary.policy_errors) == (1, 1, 1)
    assert [(line["stop_reason"], line["score"]) for line in lines(tmp_path)] == [
        ("policy_error", None),
        ("finished", 1),
    ]


@pytest.mark.parametrize("start", [TRICKLE_HEAD, TRICKLE_BODY])
def test_the_time_out_bounds_an_answer_that_trickles_and_hangs_up_on_it(start, tmp_path):
    with serving(start) as server:
        assert play(server, tmp_path, timeout=1, retries=0).policy_errors == 1
        assert server.hung_up.wait(60)
    assert "--timeout" in lines(tmp_path)[0]["error"]


def test_every_kind_of_fault_draws_on_the_same_retries_and_the_pauses_grow(tmp_path, pauses):
    with serving(Answer(b""), Answer(b"", 503), completion(finish_reason="error"), DROP) as server:
        assert play(server, tmp_path, retries=3).policy_errors == 1
    assert (len(server.requests), len(pauses)) == (4, 3)
    assert pauses == sorted(pauses)


@pytest.mark.parametrize("asked", ["nan", "inf", "-3", "soon", "Wed, 21 Oct 2999 07:28:00 GMT"])
def test_no_retry_after_stalls_the_evaluation(asked, tmp_path, pauses):
    with serving(failure(503, retry_after=asked)) as server:
        assert play(server, tmp_path).mean_score == 1
    assert 0 < sum(pauses) <= 120


def test_a_policy_that_is_dropped_leaves_no_thread():
    with serving() as server:
        before = set(threading.enumerate())
        policy = OpenAIPolicy("model", base_url=server.url)
        started = set(threading.enumerate()) - before
        del policy
        gc.collect()
        assert started
        for thread in started:
            thread.join(60)
            assert not thread.is_alive()


def test_retry_after_is_honoured(tmp_path, pauses):
    with serving(failure(429, retry_after="7")) as server:
        play(server, tmp_path)
    assert sum(pauses) == pytest.approx(7, abs=0.5)


@pytest.mark.parametrize(
    ("answer", "stop_reason"),
    [
        (completion(""), "finished"),
        (completion(None), "finished"),
        (Answer({"detail": "json parser could not parse region as JSON."}, 400), "finished"),
        (completion("Let me", finish_reason="length"), "token_limit"),
        (completion("Let me", finish_reason="model_length"), "token_limit"),
        (completion("Let me let me", finish_reason="repetition"), "token_limit"),
        (completion("No.", finish_reason="eos_token"), "finished"),
        (completion("No.", finish_reason="STOP"), "finished"),
        (completion("No.", finish_reason=None), "finished"),
        (completion(None, refusal="No."), "finished"),
    ],
)
def test_a_model_that_stops_is_graded_as_it_stands(answer, stop_reason, tmp_path):
    with serving(answer) as server:
        play(server, tmp_path)
    (line,) = replayed_lines(tmp_path, LockerTools)
    assert (line["stop_reason"], line["score"], len(server.requests)) == (stop_reason, 0, 1)


def test_broken_calls_are_the_models_mistake_and_never_go_back_to_the_server(tmp_path):
    calls = [("open_locker", '{"number": '), ("open locker!", "{}"), ("find_parcel", {"name": "\ud800"})]
    with serving(completion("\ud800", calls)) as server:
        play(server, tmp_path)
    (line,) = replayed_lines(tmp_path, LockerTools)
    assert (line["score"], line["errors"]["invalid_json"], line["errors"]["unknown_operation"]) == (1, 1, 1)
    assert line["messages"][2]["tool_calls"][0]["function"]["arguments"] == '{"number": '
    sent = [call["function"] for call in server.requests[1]["messages"][2]["tool_calls"]]
    assert json.loads(sent[2]["arguments"]) == {"name": "\\ud800"}
    assert sent[:2] == [
        {"name": "open_locker", "arguments": "{}"},
        {"name": "open_locker_", "arguments": "{}"},
    ]


def test_several_calls_in_a_turn_are_answered_in_order_each_under_its_own_id(tmp_path):
    twice = completion(calls=[("find_parcel", {"name": "a"}), ("open_locker", {"number": 0})])
    with serving(twice, twice) as server:
        play(server, tmp_path)
    (line,) = replayed_lines(tmp_path, LockerTools)
    assert [message.get("name") for message in line["messages"][3:5]] == ["find_parcel", "open_locker"]
    history = server.requests[-1]["messages"]
    ids = [call["id"] for message in history for call in message.get("tool_calls", ())]
    assert ids == [message["tool_call_id"] for message in history if message["role"] == "tool"]
    assert len(set(ids)) == line["calls"] == 5


def test_the_json_protocol_sends_no_tools(tmp_path):
    with serving(completion('{"operation": "leave"}')) as server:
        play(server, tmp_path, protocol="json")
    (request,) = server.requests
    assert "tools" not in request
    assert [message["role"] for message in request["messages"]] == ["user"]


ECHOES = {
    "400": failure(400, f"Bad header: Bearer {KEY}"),
    "401": failure(401, f"Incorrect key: {KEY[:10]}***"),
    "404": failure(404, f"No model for {KEY}"),
    "500 cut at the key": failure(500, "x" * 265 + KEY),
    "500 as text": Answer(KEY.encode(), 500),
    "reply": completion(KEY, [("find_parcel", {"name": KEY})]),
    "escaped reply": Answer(json.dumps(completion(KEY).body).replace("/", "\\/").encode()),
}


@pytest.mark.parametrize("echo", ECHOES)
def test_a_key_that_the_server_echoes_reaches_no_file_log_or_error(echo, tmp_path, caplog, recwarn):
    caplog.set_level(logging.DEBUG)
    raised = ""
    with serving(ECHOES[echo]) as server:
        try:
            play(server, tmp_path, retries=0)
        except UsageError:
            raised = traceback.format_exc()
    assert server.keys == {f"Bearer {KEY}"}
    written = [path.read_text() for path in tmp_path.iterdir()]
    assert KEY[:7] not in "".join([raised, caplog.text, *written, *(str(each.message) for each in recwarn)])


def test_a_short_key_is_hidden_in_errors_and_spoils_no_reply(tmp_path):
    with serving(failure(400, "Bad key locker")) as server:
        assert play(server, tmp_path, episodes=2, api_key="locker").mean_score == 1
    assert "Bad key [key]" in lines(tmp_path)[0]["error"]


def test_a_server_that_is_down_is_reported_without_retries(pauses):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{reserved.getsockname()[1]}/v1"
        with pytest.raises(UsageError, match=f"Cannot reach http://{place}"):
            OpenAIPolicy("model", base_url=f"http://user:password@{place}")
    assert not pauses


@pytest.mark.parametrize(
    ("status", "requests", "message"),
    [(401, 1, "refused the key"), (404, 1, "model's name"), (422, 10, "in a row")],
)
def test_an_error_that_cannot_pass_ends_the_evaluation(status, requests, message, tmp_path):
    with serving(then=lambda _: failure(status)) as server, pytest.raises(UsageError, match=message):
        play(server, tmp_path, episodes=50)
    assert len(server.requests) == requests


def test_only_a_server_of_ones_own_goes_without_a_key(monkeypatch, tmp_path):
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(UsageError, match="Set OPENAI_API_KEY"):
        Credentials(None, None, {})
    with serving() as server:
        assert play(server, tmp_path, api_key=None).mean_score == 1


def test_a_key_that_no_header_can_hold_is_not_quoted():
    with serving() as server, pytest.raises(UsageError, match=r"^The API key holds a character"):
        OpenAIPolicy("model", base_url=server.url, api_key=f"{KEY}\n{KEY}")


def test_the_default_options_are_those_that_released_evaluations_hold():
    with serving() as server:
        assert OpenAIPolicy("model", base_url=server.url).options() == {
            "temperature": 1,
            "max_new_tokens": None,
        }


def test_resuming_at_another_temperature_is_refused(tmp_path):
    with serving() as server:
        play(server, tmp_path)
        policy = OpenAIPolicy("model", base_url=server.url, temperature=0)
        with pytest.raises(UsageError, match=r"option temperature is 1\.0, not 0"):
            evaluate(policy, LockerTools, episodes=1, tasks=["collect"], out=tmp_path, resume=True)
