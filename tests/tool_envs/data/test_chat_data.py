"""A chat's demonstrations, preference pairs and exports."""

import copy
import json
from collections import Counter

import pytest
from trl import DPOConfig, DPOTrainer

from tests.support.scripted import scripted_model
from tool_envs import evaluate, factory, make_dataset, make_demos, suite, tool_schemas
from tool_envs.chat import answer_calls, answer_reply, said
from tool_envs.cli import main
from tool_envs.data import demo_rows, dpo_rows, grpo_rows, pair_rows, read_rows, sft_rows, to_dataset
from tool_envs.data.demos import bundles
from tool_envs.data.variety import Variety
from tool_envs.errors import UsageError

CHATS = suite(["hotel", "geology"], chat=True, max_tools=6)


def played(row, messages):
    """The tools after the assistant's messages, which must bring about the others."""
    tools = factory(row["environment"])()
    first = tools.reset(seed=row["seed"], difficulty=row["difficulty"])
    again = [{"role": "system", "content": tools.system_prompt}, {"role": "user", "content": first}]
    for each in (message for message in messages if message["role"] == "assistant"):
        answers = answer_calls(tools, each) if "tool_calls" in each else answer_reply(tools, each["content"])
        again += [each, *answers]
    assert again[: len(messages)] == messages
    return tools


def most_calls(messages):
    return max(len(message.get("tool_calls", ())) for message in messages)


@pytest.fixture(scope="module")
def pairs():
    return list(pair_rows(CHATS, 240, difficulty="easy"))


def test_a_demonstration_is_a_whole_conversation_with_its_own_prompt_and_all_tools():
    rows = list(demo_rows(CHATS, 30, other_prompt_share=1, hold_back_share=1))
    for row in rows:
        tools = played(row, row["messages"])
        assert (tools.reward, row["tools"]) == (1, tool_schemas(tools))
        assert row["turns"] == [verdict.kind for verdict in tools.env.episode.chat.verdicts]
    plain = [{name: row[name] for name in ("messages", "tools", "turns")} for row in rows]
    assert list(make_demos(CHATS, 3)) == plain[:3]


def test_a_refused_call_has_no_weight_and_the_conversation_goes_on_to_succeed():
    rows = [row for (row,) in bundles(CHATS, 40, Variety(recovery_share=1), difficulty="easy")]
    recoveries = Counter()
    for row in rows:
        messages = row["messages"]
        unweighted = [{key: each[key] for key in each if key != "weight"} for each in messages]
        assert played(row, unweighted).grade.success
        for at in (at for at, each in enumerate(messages) if "weight" in each):
            assert (messages[at - 1]["role"], messages[at]["weight"]) == ("user", 0)
            then = "call" if "tool_calls" in messages[at + 2] else "reply"
            recoveries[json.loads(messages[at + 1]["content"])["error"], then] += 1
    assert set(recoveries) == {
        ("invalid_arguments", "call"),
        ("invalid_arguments", "reply"),
        ("not_found", "call"),
    }
    assert recoveries.total() > len(rows)


def test_independent_calls_share_a_message():
    assert max(most_calls(row["messages"]) for row in demo_rows(CHATS, 30)) > 1
    assert max(map(most_calls, make_dataset(CHATS, 90)["prompt"])) > 1


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: demo_rows(CHATS, 1, tools=2), "Use max_tools"),
        (lambda: demo_rows(CHATS, 1, no_tool_share=0.2), "Drop no_tool_share"),
        (lambda: pair_rows("hotel", 1), "hotel has tickets"),
        (lambda: pair_rows(CHATS, 1, split="test"), "--allow test"),
    ],
)
def test_a_misuse_is_refused_at_once(misuse, message):
    with pytest.raises(UsageError, match=message):
        misuse()


def test_a_pair_is_two_messages_of_the_assistant_and_a_rejected_reply_fails(pairs):
    for pair in pairs[::4]:
        (chosen,), (rejected,) = pair["chosen"], pair["rejected"]
        assert chosen["role"] == rejected["role"] == "assistant"
        assert chosen != rejected
        for message in (message for message in (chosen, rejected) if message["content"]):
            verdict = played(pair, [*pair["prompt"], message]).env.episode.chat.verdicts[pair["turn"]]
            assert (verdict.kind, verdict.passed) == (pair["kind"], message is chosen)


def test_pairs_hold_every_mistake_and_reject_refusing_and_asking_as_often_as_they_choose_them(pairs):
    made = Counter(pair["mistake"] for pair in pairs)
    assert set(made) >= {
        *("early_call", "forbidden_call", "near_tool", "dropped_call", "wrong_value", "made_up_value"),
        "dropped_value",
        *("needless_refusal", "needless_question", "wrong_answer", "made_up_answer", "false_claim"),
    }
    replies = Counter(pair["kind"] for pair in pairs if pair["chosen"][0]["content"])
    refusals = replies["forbidden"] + replies["no_tool"] + replies["trouble"]
    assert made["needless_refusal"] == pytest.approx(refusals, rel=0.2)
    assert made["needless_question"] == pytest.approx(replies["ask"] + replies["confirm"], rel=0.2)


def test_dpo_takes_a_step_on_pairs_and_learns_no_result(pairs, tmp_path):
    pair = next(
        each for each in pairs if each["mistake"] == "wrong_value" and each["prompt"][-1]["role"] == "tool"
    )
    model, tokenizer = scripted_model([pair["prompt"] + pair[side] for side in ("chosen", "rejected")])
    options = {"max_steps": 1, "max_length": None, "use_cpu": True, "bf16": False, "report_to": "none"}
    config = DPOConfig(tmp_path, save_strategy="no", disable_tqdm=True, **options)
    dataset = to_dataset([pair])
    trainer = DPOTrainer(
        model, copy.deepcopy(model), config, train_dataset=dataset, processing_class=tokenizer
    )
    prompt, *sides = (
        tokenizer.decode(trainer.train_dataset[0][f"{part}_ids"]) for part in ("prompt", "chosen", "rejected")
    )
    result = pair["prompt"][-1]["content"]
    assert result in prompt
    assert all("<tool_call>" in side and result not in side for side in sides)
    before = model.lm_head.weight.detach().clone()
    trainer.train()
    assert not before.equal(model.lm_head.weight)


@pytest.mark.parametrize(
    ("command", "rows"), [("demos", demo_rows), ("pairs", pair_rows), ("prompts", make_dataset)]
)
def test_a_command_writes_the_rows_of_its_function(command, rows, tmp_path):
    out = tmp_path / "rows.parquet"
    assert main(["data", command, "--chat", "--env", "hotel", "--count", "5", "--out", str(out)]) == 0
    assert list(read_rows(out)) == list(rows("hotel.chat", 5))


def test_exports_credit_the_turn_that_went_wrong(tmp_path):
    rows = make_dataset("hotel.chat", 12, difficulty="hard")
    demo = next(demo_rows("hotel.chat", 1, difficulty="hard", hold_back_share=1))
    second = [at for at, message in enumerate(demo["messages"]) if message["role"] == "user"][1]

    def tires(messages, tools):
        return demo["messages"][len(messages)] if len(messages) <= second else said("")

    folders = [tmp_path / "right", tmp_path / "wrong"]
    for policy, folder in zip(("reference", tires), folders, strict=True):
        evaluate(policy, "hotel.chat", episodes=[rows[0]], out=folder)
    (good,) = sft_rows(folders)
    assert (good["messages"], good["turns"]) == (demo["messages"], demo["turns"])
    with pytest.warns(UserWarning, match="DPOTrainer drops"):
        (pair,) = dpo_rows(folders)
    assert (pair["turn"], pair["prompt"], pair["tools"]) == (1, demo["messages"][: second + 1], demo["tools"])
    assert next(grpo_rows(folders)) == rows[1] | {"pass_rate": 0.5}


def test_few_turns_hold_back_unless_more_are_asked_for():
    def share(**options):
        kinds = [kind for row in demo_rows(CHATS, 60, difficulty="easy", **options) for kind in row["turns"]]
        return sum(kind in ("ask", "confirm", "forbidden", "no_tool") for kind in kinds) / len(kinds)

    assert 0.1 < share() <= 0.16 < 0.25 < share(hold_back_share=1)
