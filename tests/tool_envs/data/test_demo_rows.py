from collections import Counter
from dataclasses import replace

import pytest

from orgos_env.domains import domain_env
from tests.support.cafe import CafeEnv
from tests.support.lockers import Collect, LockerEnv, LockerTools
from tests.support.replay import calls_in, names_shown, replayed
from tool_envs import FACTORIES, OrgOSTools, make_demos, tool_schemas
from tool_envs.data import demo_rows
from tool_envs.errors import UsageError

HotelEnv = domain_env("hotel")


def turns(row):
    return [len(message["tool_calls"]) for message in row["messages"] if "tool_calls" in message]


@pytest.mark.parametrize("env", [*FACTORIES, HotelEnv, CafeEnv, LockerTools], ids=str)
def test_every_row_with_a_call_replays_to_1_with_the_tools_that_it_shows(env):
    for row in demo_rows(env, 26 if env == "orgos" else 8, difficulty=["easy", "expert"], tools=2):
        assert replayed(row, env).grade.score == 1
        called = {call["name"] for call in calls_in(row)}
        assert called <= set(names_shown(row))
        assert len(row["tools"]) <= len(called) + 2
        assert row["split"] == "train"
        assert "tool_calls" not in row["messages"][-1]


def test_without_a_limit_a_row_shows_the_tools_as_trl_does():
    (row,) = demo_rows("orgos", 1)
    assert row["tools"] == tool_schemas("orgos")


def test_the_number_and_the_order_of_the_other_tools_vary():
    rows = list(demo_rows(CafeEnv, 60, tasks=["tips"], tools=2))
    assert {len(row["tools"]) for row in rows} == {1, 2, 3}
    assert {names_shown(row).index("tip") for row in rows} == {0, 1, 2}


def test_the_first_rows_do_not_depend_on_the_size_and_another_seed_gives_others():
    options = {"tools": 1, "no_tool_share": 0.3}
    rows = list(demo_rows(CafeEnv, 12, **options))
    assert list(demo_rows(CafeEnv, 5, **options)) == rows[:5]
    assert {row["seed"] for row in demo_rows(CafeEnv, 12, seed=1)}.isdisjoint(row["seed"] for row in rows)


def test_a_last_call_that_the_score_does_not_need_is_made_only_if_its_tool_is_shown():
    rows = list(demo_rows(LockerTools, 20, tasks=["collect_and_leave"], tools=1))
    assert {("leave" in names_shown(row), calls_in(row)[-1]["name"]) for row in rows} == {
        (True, "leave"),
        (False, "open_locker"),
    }


def test_the_share_of_rows_without_a_call_is_as_asked_and_they_say_what_is_missing():
    rows = [row for row in demo_rows(CafeEnv, 100, tools=2, no_tool_share=0.25) if not calls_in(row)]
    assert len(rows) == pytest.approx(25, abs=1)
    missing = {"tips": "put a tip on an order", "cancel": "cancel an order"}
    assert all(row["tools"] and missing[row["task"]] in row["messages"][-1]["content"] for row in rows)
    assert len({row["messages"][-1]["content"] for row in rows}) > 6


def test_a_tool_that_could_stand_in_for_the_withheld_one_is_withheld_too():
    shown = {row["task"]: set(names_shown(row)) for row in demo_rows(CafeEnv, 2, no_tool_share=1)}
    assert shown == {"cancel": {"get_order", "tip"}, "tips": {"get_order", "cancel", "set_status"}}


def test_a_row_without_a_call_shows_no_write_of_its_task_and_is_never_one_to_decline():
    simulator = OrgOSTools.env_class.simulator
    tasks = ["ticket_triage", "deal_approval"]
    rows = list(demo_rows("orgos", 30, tasks=tasks, difficulty="hard", tools=3, no_tool_share=1))
    for row in rows:
        own = simulator.tasks[row["task"]].operations("hard")
        assert all(simulator.catalog[name].kind == "read" for name in set(names_shown(row)) & set(own))
    solved = demo_rows("orgos", 30, tasks=tasks, difficulty="hard")
    declined = {row["seed"] for row in solved if "decline_request" in str(calls_in(row))}
    assert declined
    assert declined.isdisjoint(row["seed"] for row in rows)


def system_prompts(rows):
    return [row["messages"][0]["content"] * (row["messages"][0]["role"] == "system") for row in rows]


def test_our_system_prompts_vary_and_none_names_a_hidden_tool():
    rows = list(demo_rows(HotelEnv, 120, difficulty="direct", tools=1, no_tool_share=0.2))
    prompts = system_prompts(rows)
    assert Counter(prompts)[""] / 120 == pytest.approx(0.25, abs=0.1)
    assert len(set(prompts)) > 15
    naming = [row for row, text in zip(rows, prompts, strict=True) if "close_request" in text]
    assert {"close_request" in names_shown(row) for row in naming} == {True}


OWN = "When you are done, call leave."


class _PromptedEnv(LockerEnv):
    simulator = replace(LockerEnv.simulator, name="prompted", system_prompt=OWN)


@pytest.mark.parametrize("env", [_PromptedEnv, LockerTools.configure(system_prompt=OWN)])
def test_a_users_own_system_prompt_is_always_kept_and_the_tools_that_it_names_are_shown(env):
    rows = list(demo_rows(env, 40, tools=1, no_tool_share=0.2, other_prompt_share=1))
    assert set(system_prompts(rows)) == {OWN}
    assert all("leave" in names_shown(row) for row in rows if calls_in(row))


def test_a_system_prompt_that_was_left_out_stays_out():
    assert set(system_prompts(demo_rows(LockerTools.configure(system_prompt=""), 20))) == {""}


@pytest.mark.parametrize("make", [demo_rows, make_demos])
@pytest.mark.parametrize(
    ("env", "split", "name"),
    [("gardening", "train", "held_out"), (CafeEnv, "test", "test"), (CafeEnv, "transfer", "transfer")],
)
def test_episodes_that_are_kept_for_testing_are_refused_unless_allowed(make, env, split, name):
    with pytest.raises(UsageError, match=f"--allow {name}"):
        make(env, 1, split=split)
    assert len(list(make(env, 1, split=split, allow=[name]))) == 1


def test_calls_share_a_turn_only_if_none_needs_the_result_of_another():
    def shapes(env, task, share):
        return {tuple(turns(row)) for row in demo_rows(env, 12, tasks=[task], parallel_share=share)}

    assert shapes(CafeEnv, "tips", 1) == {(2,)}
    assert shapes(CafeEnv, "tips", 0.5) == {(2,), (1, 1)}
    assert shapes(CafeEnv, "tips", 0) == shapes(CafeEnv, "cancel", 1) == {(1, 1)}


def test_a_second_page_or_the_id_of_a_new_record_is_never_used_in_the_turn_that_fetches_it():
    rows = list(demo_rows("orgos", 12, tasks=["sla_sweep", "bug_fix"], parallel_share=1))
    assert max(max(turns(row)) for row in rows) > 1
    assert any("offset" in call["arguments"] for row in rows for call in calls_in(row))
    for row in rows:
        seen = ""
        for message in row["messages"]:
            for at, call in enumerate(message.get("tool_calls", ())):
                arguments = call["function"]["arguments"]
                assert not (at and "offset" in arguments)
                assert arguments.get("issue_id", "") in seen
            seen += message["content"]


def test_a_domains_rows_give_no_cue_to_refuse_but_the_tools():
    rows = list(demo_rows(HotelEnv, 120, difficulty=["direct", "easy"], tools=3, no_tool_share=0.3))
    refusals, solved = [row for row in rows if not calls_in(row)], list(filter(calls_in, rows))
    closed = [row for row in solved if "close_request" in names_shown(row)]
    assert {replayed(row, HotelEnv).grade.score for row in closed} == {1}
    assert not any("close_request" in names_shown(row) for row in refusals)
    alike = [row for row in solved if row not in closed]
    assert len(alike) > 0.8 * len(refusals)
    assert (
        {row["difficulty"] for row in alike} == {row["difficulty"] for row in refusals} == {"direct", "easy"}
    )


class _Idle(Collect):
    def solve(self, given):
        yield next(super().solve(given))


class _FailingEnv(LockerEnv):
    simulator = replace(LockerEnv.simulator, name="failing", tasks={"collect": _Idle()})


def test_a_reference_that_fails_is_never_shown():
    with pytest.raises(UsageError, match="scored below 1"):
        next(demo_rows(_FailingEnv))
    assert {row["environment"] for row in demo_rows([_FailingEnv, LockerEnv], 9)} == {"lockers"}


@pytest.mark.parametrize(
    "options", [{"no_tool_share": 20}, {"parallel_share": float("nan")}, {"tools": -1}, {"size": 1.5}]
)
def test_a_bad_option_is_named_at_once(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        demo_rows(CafeEnv, **options)
