"""Recipes with `chat: true`."""

import pytest

from tests.support.training import BRIEF, lines, recipe
from tool_envs import factory, make_dataset
from tool_envs.data import demo_rows, write_rows
from tool_envs.errors import UsageError
from tool_envs.training import Recipe, load_recipe, train
from tool_envs.training.episodes import Episodes

CHAT = BRIEF | {"env": "hotel", "chat": True, "tasks": None}


def test_a_run_learns_single_turns_and_is_evaluated_on_whole_conversations(tmp_path, small_samples):
    given = recipe(
        CHAT,
        curriculum=[{"difficulty": ["easy", "hard"]}],
        adaptive=True,
        max_turn_tokens=120,
        warm_start={"episodes": 8},
        eval={"total": 1, "difficulty": "medium"},
    )
    assert list(train(given, tmp_path).stages) == ["baseline", "warm_start", "trained"]
    evaluated = lines(tmp_path / "eval/trained/episodes.jsonl")
    assert [len(line["goals"]) == len(line["turns"]) > 1 for line in evaluated] == [True]
    steps = lines(tmp_path / "metrics.jsonl")
    for rollout in lines(tmp_path / "rollouts.jsonl"):
        (verdict,), tools = rollout["verdicts"], factory("hotel.chat")()
        message = tools.reset(seed=rollout["seed"], difficulty=rollout["difficulty"], turn=verdict["turn"])
        # The curriculum chose the difficulty, and the prompt must be of that conversation.
        shown = [rollout["messages"][at]["content"] for at in (0, verdict["start"])]
        assert (rollout["difficulty"], shown) == ("easy", [tools.system_prompt, message])
        assert f"hotel.chat/{verdict['kind']}" in steps[rollout["iteration"] - 1]["task_rewards"]
    assert (tmp_path / "report.html").exists()


def test_a_run_learns_tickets_and_chats_together(tmp_path, small_samples):
    both = BRIEF | {"env": ["hotel", "hotel.chat"], "tasks": None, "grpo": BRIEF["grpo"] | {"max_steps": 6}}
    train(recipe(both, max_tools=6, curriculum=[{"difficulty": "direct"}], eval={"total": 1}), tmp_path)
    played = {
        (line["env"].endswith(".chat"), "verdicts" in line) for line in lines(tmp_path / "rollouts.jsonl")
    }
    assert played == {(True, True), (False, False)}


def test_given_files_keep_their_turns_and_their_policy_after_the_recipes_prompt(tmp_path):
    rows, demos = list(make_dataset("hotel.chat", 5)), list(demo_rows("hotel.chat", 1))
    write_rows(rows, dataset := str(tmp_path / "rows.jsonl"))
    write_rows(demos, warm_start := str(tmp_path / "demos.jsonl"))
    episodes = Episodes(recipe(CHAT, dataset=dataset, warm_start=warm_start, system_prompt="Be kind."))
    prompts = sorted(episodes.prompts(5), key=lambda row: (row["seed"], row["turn"]))
    found = [*(row["prompt"] for row in prompts), episodes.given_demos[0]["messages"]]
    for own, (system, *rest) in zip(
        found, [*(row["prompt"] for row in rows), demos[0]["messages"]], strict=True
    ):
        assert own == [system | {"content": f"Be kind.\n\n{system['content']}"}, *rest]
    with pytest.raises(UsageError, match="row 1: a chat's row needs a prompt and a turn"):
        Episodes(recipe(CHAT, dataset=warm_start))


def test_a_warm_start_that_would_spoil_a_conversation_is_refused_before_the_run():
    with pytest.raises(UsageError, match="Drop first_reply_share"):
        Episodes(recipe(CHAT, warm_start={"requests": 4, "first_reply_share": 0.5}))


def test_chat_alone_chooses_simulators_that_have_one():
    assert list(Episodes(load_recipe(overrides={"chat": True})).factories) == ["hotel.chat"]
    assert Recipe.model_validate({"model": "tiny", "chat": True}).env == {"suite": 1}
