"""Evaluating on chats: every kind of policy plays whole conversations, and each turn's verdict is stored."""

import json

import jinja2
import pytest

from tests.support.fake_openai import completion, failure, serving
from tests.support.scripted import scripted_model
from tool_envs import evaluate, factory, make_dataset, suite, tool_schemas
from tool_envs.data.solution import demonstrate
from tool_envs.errors import UsageError
from tool_envs.evaluation import HFPolicy, OpenAIPolicy
from tool_envs.models.rendering import render, tokens_of
from tool_envs.records import read_episodes
from tool_envs.rows import key_columns

HOTEL = factory("hotel.chat")
SIMULATOR = HOTEL.env_class.simulator


def first_conversation(*opening):
    """The first whose turns start with these kinds, and go on after them, with one call at a time."""
    tools = HOTEL()
    for seed in range(200):
        tools.reset(seed=seed, difficulty="medium")
        episode = tools.env.episode
        kinds = tuple(turn.kind for turn in episode.chat.turns)
        if kinds[:-1] == opening and all(
            len(message.get("tool_calls", ())) <= 1 for message in demonstrate(HOTEL(), episode.key)
        ):
            return episode.key, kinds
    raise AssertionError(opening)


KEY, KINDS = first_conversation("act")
DEMO = demonstrate(HOTEL(), KEY)
REPLIES = [message for message in DEMO if message["role"] == "assistant"]
SECOND_TURN = [at for at, message in enumerate(DEMO) if message["role"] == "user"][1]


@pytest.fixture
def play(tmp_path):
    def play(policy, env=HOTEL, **options):
        evaluate(policy, env, episodes=[key_columns(KEY, SIMULATOR)], out=tmp_path, **options)
        (record,) = read_episodes(tmp_path / "episodes.jsonl")
        return record

    return play


def replying(*replies):
    left = iter(replies)
    return lambda messages, tools: next(left)


@pytest.mark.parametrize("policy", ["reference", replying(*REPLIES)])
def test_a_policy_plays_every_turn(play, policy):
    record = play(policy)
    assert (record.messages, record.score, record.stop_reason, record.turns) == (DEMO, 1, "finished", KINDS)
    stored = [(each.turn, each.kind, each.passed, each.calls_right, each.start) for each in record.verdicts]
    assert stored == [(0, "act", True, True, 1), (1, KINDS[1], True, True, SECOND_TURN)]


@pytest.mark.parametrize(("policy", "replies"), [("idle", {""}), ("random", {"I cannot do that."})])
def test_the_baselines_reply_too(tmp_path, policy, replies):
    summary = evaluate(policy, HOTEL, episodes=12, out=tmp_path)
    messages = [
        message for record in read_episodes(tmp_path / "episodes.jsonl") for message in record.messages
    ]
    assert replies <= {message["content"] for message in messages if "tool_calls" not in message}
    assert summary.success_rate <= 0.25
    assert sum(scores.count for scores in summary.by_kind.values()) > 12


def test_an_answer_to_a_needless_question_stays_in_its_turn(play):
    record = play(replying("Shall I go ahead?", *REPLIES))
    assert record.messages[3]["role"] == "user"
    assert ([each.start for each in record.verdicts], record.success) == ([1, SECOND_TURN + 2], True)


def test_a_turn_that_was_not_reached_has_no_verdict_and_is_no_unmet_goal(play):
    record = play(replying("I have done it."))
    (verdict,) = record.verdicts
    assert (record.turns, verdict.passed, verdict.calls_right) == (KINDS, False, False)
    assert "untrue" in verdict.reason
    assert record.unmet_goals == ["act: turn 1"]


@pytest.mark.parametrize(("given", "before"), [("Be kind.", "Be kind.\n\n"), ("", "")])
def test_a_system_prompt_never_replaces_the_policy(play, given, before):
    record = play("reference", HOTEL.configure(system_prompt="Be brief."), system_prompt=given)
    assert record.messages[0]["content"] == before + DEMO[0]["content"]


def test_each_conversation_of_a_dataset_is_played_once():
    rows = make_dataset(HOTEL, 9, difficulty="hard")
    assert evaluate("reference", episodes=rows).episodes == len(set(rows["seed"])) < 9


def as_answer(message):
    calls = [tuple(call["function"].values()) for call in message.get("tool_calls", ())]
    return completion(message["content"], calls)


def test_a_server_gets_its_own_replies_back(play):
    with serving(*map(as_answer, REPLIES)) as server:
        assert play(OpenAIPolicy("m", base_url=server.url)).score == 1
    sent = server.requests[-1]["messages"]
    assert sent[SECOND_TURN - 1 : SECOND_TURN + 1] == DEMO[SECOND_TURN - 1 : SECOND_TURN + 1]


def test_a_servers_complaint_is_not_read_as_a_reply(play):
    with serving(failure(400, "Failed to parse tool call")) as server:
        record = play(OpenAIPolicy("m", base_url=server.url))
    assert record.verdicts[0].reason.endswith("There is no reply.")
    assert (record.reward, record.errors) == (0, {"unparsed_call": 1})


def test_a_policy_that_fails_leaves_no_verdicts(play):
    with pytest.warns(UserWarning, match="The policy failed"):
        record = play(replying())
    assert (record.stop_reason, record.verdicts) == ("policy_error", None)


def test_a_local_model_gets_the_templates_prompt_and_a_new_budget_at_each_turn(play):
    schemas = tool_schemas(HOTEL)
    model, tokenizer = scripted_model([DEMO], schemas)
    model.config.max_position_embeddings = 10**6

    def ids(end, **options):
        return tokens_of(tokenizer, DEMO[:end], tools=schemas, **options)

    lengths = len(ids(SECOND_TURN)) - len(ids(2)), len(ids(None)) - len(ids(SECOND_TURN + 1))
    prompts, generate = [], model.generate

    def reply(input_ids, attention_mask, **options):
        prompts.append(input_ids[0].tolist())
        return generate(input_ids, attention_mask, **options)

    model.generate = reply
    record = play(HFPolicy(model, tokenizer, max_completion_length=max(lengths) + 10))
    assert (record.score, record.stop_reason) == (1, "finished")
    assert ids(SECOND_TURN + 1, add_generation_prompt=True) in prompts


def test_a_history_that_the_template_refuses_costs_only_its_own_episode(play, monkeypatch):
    def refusing(tokenizer, messages, **options):
        if len(messages) > SECOND_TURN:
            raise jinja2.TemplateError("One call at a time.")
        return render(tokenizer, messages, **options)

    model, tokenizer = scripted_model([DEMO], tool_schemas(HOTEL))
    model.config.max_position_embeddings = 10**6
    monkeypatch.setattr("tool_envs.evaluation.tokens.render", refusing)
    with pytest.warns(UserWarning, match="One call at a time"):
        assert play(HFPolicy(model, tokenizer)).stop_reason == "policy_error"


def test_a_reply_that_was_cut_off_is_sent_as_it_is(play):
    *calls, _ = (each for each in DEMO[:SECOND_TURN] if each["role"] == "assistant")
    cut = completion("I have done", finish_reason="length")
    with serving(*map(as_answer, calls), cut, failure(400, "maximum context length")) as server:
        record = play(OpenAIPolicy("m", base_url=server.url))
    assert ([each.passed for each in record.verdicts], record.stop_reason) == ([True, False], "token_limit")


def test_the_json_protocol_replies_with_say(play):
    def action(message):
        (call,) = message.get("tool_calls") or [
            {"function": {"name": "say", "arguments": {"text": message["content"]}}}
        ]
        return json.dumps({"operation": call["function"]["name"], "args": call["function"]["arguments"]})

    prompts, agent = [], replying(*map(action, REPLIES))
    record = play(
        lambda messages, tools: prompts.append(messages[-1]["content"]) or agent(messages, tools),
        protocol="json",
    )
    assert (record.score, record.messages[-1]) == (1, DEMO[-1])
    assert "\nsay: " in prompts[0]
    assert DEMO[0]["content"] in prompts[0]
    assert json.dumps(DEMO[SECOND_TURN]["content"], ensure_ascii=False) in prompts[-1]


def test_the_json_protocol_refuses_a_user_that_it_would_ignore(play):
    with pytest.raises(UsageError, match="cannot go with user="):
        play(replying(), HOTEL.configure(user=lambda message, history: message), protocol="json")


def test_another_judge_cannot_resume(play):
    play("reference")
    with pytest.raises(UsageError, match=r"judge of hotel\.chat"):
        play("reference", suite("hotel", chat=True, judge=lambda text, expected: True), resume=True)


def test_a_ticket_stores_nothing_about_turns(tmp_path):
    evaluate("idle", "hotel", episodes=1, out=tmp_path)
    line = (tmp_path / "episodes.jsonl").read_text().splitlines()[0]
    keys = json.loads(line).keys() | json.loads((tmp_path / "summary.json").read_text()).keys()
    assert keys.isdisjoint({"turns", "verdicts", "by_kind", "conversations"})
