from collections import Counter
from itertools import chain, islice

import pytest

from tests.support.cafe import CafeEnv
from tests.support.replay import calls_in, names_shown
from tool_envs.data import wording
from tool_envs.data.bundles import in_runs
from tool_envs.data.demos import demo_bundles
from tool_envs.sampling import episode_keys


def made(env, size, **options):
    defaults = {"requests": 6, "tools": 2, "no_tool_share": 0, "first_reply_share": 0, "seed": 0}
    return list(demo_bundles(env, size, **defaults | {"always_close": False} | options))


def refused(row):
    return row["messages"][-1]["content"] == wording.PLAIN_APOLOGY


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


def test_refusals_have_their_share_and_never_stand_alone_or_beside_the_tool_that_closes(hotel):
    assert sum(map(refused, chain(*hotel))) == pytest.approx(20, abs=4)
    assert not any(all(map(refused, bundle)) for bundle in hotel)
    kinds = {("close_request" in names_shown(row), refused(row)) for row in chain(*hotel)}
    assert kinds == {(True, False), (False, False), (False, True)}


def test_no_request_is_refused_beside_a_tool_that_could_serve_it():
    assert any(map(refused, chain(*made(CafeEnv, 30, tools=0, no_tool_share=0.4))))
    assert not any(map(refused, chain(*made(CafeEnv, 30, tools=0, no_tool_share=0.4, tasks=["tips"]))))


def test_first_replies_hold_no_result_and_whole_episodes_end_in_plain_words():
    short = [*chain(*made("hotel", 20, first_reply_share=1, difficulty="direct"))]
    assert all(row["messages"][-2]["role"] == "user" and calls_in(row) for row in short)
    assert not any("close_request" in names_shown(row) for row in short)
    assert any("You work at" not in row["messages"][-2]["content"] for row in short)
    assert {row["messages"][-1]["content"] for row in chain(*made(CafeEnv, 9, tasks=["cancel"]))} == {"Done."}


def test_with_always_close_every_whole_episode_ends_with_that_call():
    for always_close in (False, True):
        rows = chain(*made("hotel", 12, tools=0, difficulty="direct", always_close=always_close))
        assert all(calls_in(row)[-1]["name"] == "close_request" for row in rows) is always_close


def test_long_episodes_are_not_bundled():
    assert len(made("orgos", 2, requests=2, tools=None, difficulty="master")) == 2


def test_runs_keep_the_shares_of_a_mix_and_repeat_no_episode():
    runs = list(islice(in_runs(episode_keys({"orgos": 3, "workload": 1}), 5), 200))
    assert len(set(chain(*runs))) == 1000
    assert Counter(len({key.env for key in run}) for run in runs) == {1: 200}
    assert sum(run[0].env == "orgos" for run in runs) == pytest.approx(150, abs=15)
