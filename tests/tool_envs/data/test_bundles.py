from collections import Counter
from itertools import chain, islice

import pytest

from tests.support.cafe import CafeEnv
from tests.support.replay import calls_in, names_shown
from tests.support.tool_lists import write_tracker
from tool_envs import factory, suite
from tool_envs.data.bundles import in_runs
from tool_envs.data.demos import bundles
from tool_envs.data.variety import Variety
from tool_envs.sampling import episode_keys


def made(env, size, tasks=None, difficulty="medium", **options):
    variety = Variety(**{"requests": 6, "tools": 2, "parallel_share": 1, "flawless": True} | options)
    return list(bundles(env, size, variety, tasks=tasks, difficulty=difficulty))


def refused(row):
    return not calls_in(row)


@pytest.fixture(scope="module")
def hotel():
    return made("hotel", 80, no_tool_share=0.25, first_reply_share=0.5, difficulty="direct")


def test_the_rows_of_a_bundle_share_their_tools_and_their_system_prompt(hotel):
    assert sum(map(len, hotel)) == 80
    assert 3 < max(map(len, hotel)) <= 6
    for first, *rest in hotel:
        for row in rest:
            assert row["tools"] == first["tools"]
            systems = [[one for one in each["messages"] if one["role"] == "system"] for each in (row, first)]
            assert systems[0] == systems[1]


def test_a_row_calls_only_tools_that_are_shown_and_few_rows_call_the_same(hotel):
    for bundle in hotel:
        called = [frozenset(call["name"] for call in calls_in(row)) for row in bundle if not refused(row)]
        assert all(names and names <= set(names_shown(bundle[0])) for names in called)
    alone = made(CafeEnv, 12, tools=0, tasks=["cancel"])
    assert {len(bundle) for bundle in alone} == {3}


@pytest.mark.parametrize(("share", "tools"), [(0.2, None), (0.2, 3), (0.7, 3), (1, 3)])
def test_refusals_have_their_share_among_whole_episodes_alone(share, tools):
    rows = [*chain(*made("hotel", 40, difficulty="direct", requests=4, tools=tools, no_tool_share=share))]
    assert sum(map(refused, rows)) == pytest.approx(40 * share, abs=2)


def test_a_missing_tool_to_close_with_is_no_cue_to_refuse(hotel):
    kinds = {("close_request" in names_shown(row), refused(row)) for row in chain(*hotel)}
    assert kinds == {(True, False), (False, False), (False, True)}


def test_no_request_is_refused_beside_a_tool_that_could_serve_it():
    rows = [*filter(refused, chain(*made(CafeEnv, 40, no_tool_share=0.4)))]
    serving = {"tips": {"tip"}, "cancel": {"cancel", "set_status"}}
    assert {row["task"] for row in rows} == set(serving)
    assert all(serving[row["task"]].isdisjoint(names_shown(row)) for row in rows)


def test_first_replies_hold_no_result():
    short = [*chain(*made("hotel", 20, first_reply_share=1, difficulty="direct"))]
    assert all(row["messages"][-2]["role"] == "user" and calls_in(row) for row in short)


def test_every_whole_episode_closes_its_request():
    rows = chain(*made("hotel", 12, tools=0, difficulty="direct"))
    assert all(calls_in(row)[-1]["name"] == "close_request" for row in rows)


def test_every_row_of_a_bundle_keeps_a_users_own_system_prompt():
    own = factory("hotel").configure(system_prompt="Sei knapp.")
    rows = chain(*made(own, 24, difficulty="direct", no_tool_share=0.3, first_reply_share=0.5))
    assert {row["messages"][0]["content"] for row in rows} == {"Sei knapp."}


def test_conversations_are_bundled_only_under_one_system_prompt(tmp_path):
    listed = made(suite(write_tracker(tmp_path)), 40, difficulty="easy", tools=None)
    assert sum(map(len, listed)) == 40
    assert 3 < max(map(len, listed)) <= 6
    for bundle in listed:
        assert len({row["seed"] for row in bundle}) == len(bundle)
        assert len({str((row["messages"][0], row["tools"])) for row in bundle}) == 1


def test_a_tool_lists_conversations_recover_too(tmp_path):
    listed = made(suite(write_tracker(tmp_path)), 12, difficulty="easy", tools=None, recovery_share=1)
    assert sum("weight" in message for row in chain(*listed) for message in row["messages"]) > 6


@pytest.mark.parametrize("difficulty", ["direct", "easy"])
def test_a_domain_draws_different_conversations_under_one_policy(difficulty):
    drawn = made(suite("hotel", chat=True, max_tools=6), 40, difficulty=difficulty, tools=None)
    assert len(drawn) < 15
    assert len({bundle[0]["messages"][0]["content"] for bundle in drawn}) == len(drawn)
    for bundle in drawn:
        assert len({str((row["messages"][0], row["tools"])) for row in bundle}) == 1
    rows = [*chain(*drawn)]
    assert len({row["messages"][1]["content"] for row in rows}) > 36
    assert {len(row["turns"]) for row in rows} == ({1} if difficulty == "direct" else {1, 2, 3})


def test_long_episodes_are_not_bundled():
    assert len(made("orgos", 2, requests=2, tools=None, difficulty="master")) == 2


def test_runs_keep_the_shares_of_a_mix_and_repeat_no_episode():
    runs = list(islice(in_runs(episode_keys({"orgos": 3, "workload": 1}), 5), 200))
    assert len(set(chain(*runs))) == 1000
    assert Counter(len({key.env for key in run}) for run in runs) == {1: 200}
    assert sum(run[0].env == "orgos" for run in runs) == pytest.approx(150, abs=15)
