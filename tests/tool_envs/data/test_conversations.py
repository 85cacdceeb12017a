from itertools import islice, pairwise

import pytest

from tests.support.cafe import CafeEnv
from tests.support.replay import calls_in, names_shown
from tool_envs.data import demo_rows
from tool_envs.data.conversations import in_runs
from tool_envs.data.demos import demo_conversations
from tool_envs.sampling import episode_keys


def first_replies(row):
    return [reply for message, reply in pairwise(row["messages"]) if message["role"] == "user"]


@pytest.mark.parametrize("env", ["hotel", "orgos"])
def test_conversations_hold_the_requests_of_single_rows_and_show_fewer_schemas(env):
    options = {"tools": 1, "no_tool_share": 0.2, "difficulty": "easy", "seed": 3}
    single, joined = list(demo_rows(env, 30, **options)), demo_conversations(env, 30, most=4, **options)

    sizes = [len(first_replies(row)) for row in joined]
    assert sum(sizes) == 30
    assert min(sizes) == 1 < max(sizes) <= 4
    assert sum(len(row["tools"]) for row in joined) < sum(len(row["tools"]) for row in single)
    for row in joined:
        assert {call["name"] for call in calls_in(row)} <= set(names_shown(row))
        assert "system" not in [message["role"] for message in row["messages"][1:]]
    assert sum(not reply.get("tool_calls") for row in joined for reply in first_replies(row)) == sum(
        not calls_in(row) for row in single
    )


def test_runs_keep_the_shares_of_a_mix_and_repeat_no_episode():
    keys = list(islice(in_runs(episode_keys({"orgos": 3, "workload": 1}), 5), 1000))
    assert len(set(keys)) == 1000
    assert all(len({key.env for key in keys[at : at + 5]}) == 1 for at in range(0, 1000, 5))
    assert sum(key.env == "orgos" for key in keys) == pytest.approx(750, abs=75)


def test_the_last_words_follow_from_the_calls():
    rows = demo_conversations(CafeEnv, 40, most=3, tools=0, no_tool_share=0.4, seed=0, tasks=["cancel"])
    assert {row["messages"][-1]["content"] for row in rows} == {"Done.", "I don't have a tool for that."}


def test_long_episodes_are_not_joined():
    rows = demo_conversations("orgos", 6, most=6, tools=0, no_tool_share=0, difficulty="master", seed=0)
    assert len(rows) == 6


def test_a_refused_request_joins_no_conversation_that_could_serve_it():
    options = {"most": 3, "tools": 0, "no_tool_share": 0.4, "seed": 0}

    def mixed(**tasks):
        rows = demo_conversations(CafeEnv, 40, **options, **tasks)
        return [row for row in rows if len({"tool_calls" in reply for reply in first_replies(row)}) == 2]

    assert mixed()
    assert not mixed(tasks=["tips"])


def test_a_refusal_in_words_never_stands_beside_the_tool_that_closes():
    rows = demo_conversations("hotel", 60, most=6, tools=1, no_tool_share=0.3, difficulty="direct", seed=0)
    kinds = {
        ("close_request" in names_shown(row), "tool_calls" in reply)
        for row in rows
        for reply in first_replies(row)
    }
    assert kinds == {(True, True), (False, True), (False, False)}
