"""A score is never lowered by a server's fault, nor raised by leaving out the model's."""

import json

import pytest

from tests.support.fake_openai import Answer, completion, failure, serving, solve_lockers
from tests.support.lockers import LockerTools
from tests.support.replay import lines, replayed_lines
from tests.support.served import play
from tool_envs.errors import UsageError

FIND = [("find_parcel", {"name": "guest"})]

OVERFLOWS = {
    "OpenAI": (
        400,
        "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000.",
    ),
    "vLLM": (400, "The decoder prompt (length 9000) is longer than the maximum model length of 8192."),
    "vLLM, no room": (400, "max_tokens must be at least 1, got -808."),
    "vLLM, by its flag": (400, "Prompt length of 9000 is longer than max_model_len (8192)."),
    "vLLM, engine": (400, "Input prompt (9000 tokens) is too long and exceeds limit of 8192"),
    "a proxy": (400, "prompt token count of 9000 exceeds the limit of 8192"),
    "SGLang": (400, "Input length (9000 tokens) exceeds the maximum allowed length (8186 tokens)."),
    "SGLang, context": (
        400,
        "The input (9000 tokens) is longer than the model's context length (8192 tokens).",
    ),
    "TGI": (422, "Input validation error: `inputs` must have less than 8192 tokens. Given: 9000"),
    "TGI, total": (422, "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8192."),
    "llama.cpp": (400, "request (9000 tokens) exceeds the available context size (8192 tokens)"),
    "llama.cpp, 500": (
        500,
        "input (9000 tokens) is larger than the max context size (8192 tokens). skipping",
    ),
    "Ollama": (400, "prompt too long; exceeded max context length by 808 tokens"),
    "Gemini": (400, "The input token count (9000) exceeds the maximum number of tokens allowed (8192)."),
    "xAI": (400, "This model's maximum prompt length is 8192 but the request contains 9000 tokens."),
    "Bedrock": (400, "Input is too long for requested model."),
    "a gateway": (200, "Upstream error: the request exceeds the context window."),
}


@pytest.mark.parametrize("words", OVERFLOWS)
def test_a_first_request_that_does_not_fit_stops_the_evaluation_and_names_the_settings(words, tmp_path):
    with serving(then=lambda _: failure(*OVERFLOWS[words])) as server, pytest.raises(UsageError) as raised:
        play(server, tmp_path, episodes=3, max_new_tokens=8000)
    assert all(part in str(raised.value) for part in ("--max-new-tokens", "8000", "--tools", "--ctx-size"))
    assert (len(server.requests), lines(tmp_path)) == (1, [])


def test_the_mended_command_can_use_the_folder(tmp_path):
    with serving(failure(*OVERFLOWS["vLLM"])) as server:
        with pytest.raises(UsageError, match="does not fit"):
            play(server, tmp_path, max_new_tokens=8000)
        assert play(server, tmp_path, max_new_tokens=80).mean_score == 1


@pytest.mark.parametrize("words", OVERFLOWS)
def test_a_context_that_fills_up_later_is_graded_as_it_stands(words, tmp_path):
    def full_at_the_end(request):
        return failure(*OVERFLOWS[words]) if len(request["messages"]) > 4 else solve_lockers(request)

    with serving(then=full_at_the_end) as server:
        play(server, tmp_path)
    (line,) = replayed_lines(tmp_path, LockerTools)
    assert (line["stop_reason"], line["score"], line["prompt_tokens"]) == ("token_limit", 1, 200)
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("uncapped", "ending"),
    [(solve_lockers, ("finished", 1)), (lambda _: failure(400, "A cap is required."), ("token_limit", 0))],
)
def test_a_later_prompt_that_fits_but_for_the_cap_gets_the_room_that_is_left(uncapped, ending, tmp_path):
    def tight(request):
        if "max_tokens" not in request:
            return uncapped(request)
        return failure(
            400, "The maximum context length is 900 tokens: 200 in the messages, 800 in the completion."
        )

    with serving(completion(calls=FIND), then=tight) as server:
        play(server, tmp_path, max_new_tokens=800)
    assert [(line["stop_reason"], line["score"]) for line in lines(tmp_path)] == [ending]


BROKEN_CALLS = {
    "llama.cpp": failure(500, 'Failed to parse input at pos 9: {"name": "leave"} my context length'),
    "llama.cpp, format": failure(
        500, "The model produced output that does not match the expected peg-native format"
    ),
    "llama.cpp, arguments": failure(
        500, "Failed to parse tool call arguments as JSON: parse error at line 1"
    ),
    "Ollama": failure(500, "error parsing tool call: raw='{\"a\"]', err=invalid character ']'"),
    "Ollama, XML": failure(500, "XML syntax error on line 8: element <function> closed by </parameter>"),
    "Ollama, element": Answer(
        b'{"error":"expected element type \\u003cfunction\\u003e but have \\u003cp\\u003e"}', 500
    ),
    "vLLM": failure(500, 'unexpected tokens remaining in message header: Some("to=functions.x")'),
    "vLLM, start": failure(400, "Unexpected token 12606 while expecting start token 200006"),
    "TGI": Answer({"error": "Tool error: Failed to parse generated text", "error_type": "tool_error"}, 422),
    "Groq": Answer({"error": {"message": "Failed to call a function.", "code": "tool_use_failed"}}, 400),
    "transformers": Answer({"detail": "json parser could not parse region as JSON."}, 400),
    "Gemini": Answer({"choices": [{"finish_reason": "function_call_filter: MALFORMED_FUNCTION_CALL"}]}),
    "a gateway": Answer(
        {"choices": [{"finish_reason": "error", "native_finish_reason": "MALFORMED_FUNCTION_CALL"}]}
    ),
    "a parser that dropped it": completion(None, finish_reason="tool_calls"),
}


@pytest.mark.parametrize("words", BROKEN_CALLS)
def test_a_call_that_the_server_cannot_parse_is_counted_and_gets_no_second_chance(words, tmp_path):
    with serving(BROKEN_CALLS[words]) as server:
        summary = play(server, tmp_path, episodes=2)
    assert (summary.mean_score, summary.policy_errors, summary.errors) == (0.5, 0, {"unparsed_call": 1})
    assert len(server.requests) == 1 + 3


def test_an_action_that_a_complaint_quotes_is_not_played(tmp_path):
    with serving(BROKEN_CALLS["llama.cpp"], completion("")) as server:
        play(server, tmp_path, protocol="json")
    (line,) = replayed_lines(tmp_path, LockerTools)
    assert (line["errors"], len(server.requests)) == ({"invalid_json": 1}, 2)


@pytest.mark.parametrize(
    "text",
    [
        '<tool_call>\n{"name": "leave", "arguments": {}}\n</tool_call>',
        "[TOOL_CALLS]leave[ARGS]{}",
        '{"name": "find_parcel", "parameters": {"name": "guest"}}',
        "<function=leave></function>",
    ],
)
def test_a_call_left_as_text_is_counted_with_one_hint(text, tmp_path):
    with (
        serving(then=lambda _: completion(text)) as server,
        pytest.warns(match="--tool-call-parser") as hints,
    ):
        assert play(server, tmp_path, episodes=3).errors == {"unparsed_call": 3}
    assert len(hints) == 1


@pytest.mark.filterwarnings("error")
def test_a_call_that_was_only_considered_is_not_counted(tmp_path):
    with serving(completion('<think><tool_call>{"name": "leave"}</tool_call>?</think>No.')) as server:
        assert play(server, tmp_path).errors == {}


@pytest.mark.parametrize(
    ("status", "words", "advice"),
    [
        (400, '"auto" tool choice requires --enable-auto-tool-choice to be set', "--protocol json"),
        (500, "tools param requires --jinja flag", "--protocol json"),
        (400, "registry/library/gemma3 does not support tools", "--protocol json"),
        (400, "Unsupported value: 'temperature' does not support 0 with this model.", "--no-temperature"),
    ],
)
def test_a_server_that_is_set_up_wrong_stops_the_evaluation_at_once(status, words, advice, tmp_path):
    with serving(failure(status, words)) as server, pytest.raises(UsageError, match=advice):
        play(server, tmp_path, episodes=2)
    assert len(server.requests) == 1


def test_a_server_that_drops_what_does_not_fit_gets_a_hint(tmp_path):
    full = completion(calls=FIND, usage={"prompt_tokens": 4096, "completion_tokens": 9})
    with serving(full, full, full) as server, pytest.warns(match="OLLAMA_CONTEXT_LENGTH") as hints:
        play(server, tmp_path)
    assert len(hints) == 1


@pytest.mark.parametrize(
    "number", ["1e999", "NaN", "-Infinity", "9" * 30, "9" * 5000], ids=lambda text: text[:9]
)
@pytest.mark.parametrize("as_text", [True, False])
def test_an_impossible_number_is_refused_and_the_episode_goes_on(number, as_text, tmp_path):
    arguments = f'{{"number": {number}}}'
    body = json.dumps(completion(calls=[("open_locker", "?")]).body)
    with serving(
        Answer(body.replace('"?"', json.dumps(arguments) if as_text else arguments).encode())
    ) as server:
        summary = play(server, tmp_path)
    assert (summary.mean_score, summary.errors) == (1, {"invalid_arguments": 1})
    json.loads((tmp_path / "episodes.jsonl").read_text(), parse_constant=pytest.fail)
