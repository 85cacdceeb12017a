"""The last reply of a demonstration."""

import json
import re

import pytest

from orgos_env import Problem, from_functions
from orgos_env.core.chat.outcomes import declines
from tests.support.cafe import CafeEnv
from tests.support.replay import calls_in
from tool_envs import make_demos
from tool_envs.data import demo_rows
from tool_envs.tools import simulator_of

ID = r"[A-Z]+-\d+"


def reply(row):
    return row["messages"][-1]["content"]


@pytest.mark.parametrize("env", ["orgos", "trial_audit", "hotel", "airline", CafeEnv], ids=str)
def test_it_names_a_record_of_each_write_and_no_id_that_was_never_shown(env):
    catalog = simulator_of(env).catalog
    for row in demo_rows(env, 13, difficulty=["easy", "hard"], parallel_share=0):
        *earlier, _ = row["messages"]
        said = set(re.findall(ID, reply(row)))
        assert said <= set(re.findall(ID, json.dumps(earlier)))
        if customer := re.search(rf"This request is from.*?\(\w+ ({ID})\)", json.dumps(earlier)):
            said |= {customer[1]} if re.search(r"\byour?\b", reply(row)) else set()
        results = [json.loads(each["content"]) for each in earlier if each["role"] == "tool"]
        for call, result in zip(calls_in(row), results, strict=True):
            if catalog[call["name"]].kind == "write" and "error" not in result:
                assert said & set(re.findall(ID, json.dumps([call, result])))


def test_it_gives_the_answer_with_its_unit_also_where_no_tool_takes_it():
    checked = set()
    for row in demo_rows("physics_lab", 40, difficulty="direct", tools=2, no_tool_share=0.1):
        results = [json.loads(each["content"]) for each in row["messages"] if each["role"] == "tool"]
        values = [result.get("data", result) for result in results]
        units = [each["unit"].removesuffix("s") for each in values if "unit" in each]
        if units and not declines(reply(row)):
            assert re.search(rf"\d ?{re.escape(units[-1])}", reply(row))
            checked.add(calls_in(row)[-1]["name"] == "close_request")
    assert checked == {True, False}


def test_it_says_why_a_request_was_declined():
    causes = {
        "forbidden": "handbook page HB-|belongs to someone else",
        "not_found": "there is no |n't find",
        "not_possible": "none of my tools|(no|a) tool|not allow it for| while (it|its) |no result",
    }
    seen = set()
    for row in demo_rows("hotel", 60, difficulty="medium"):
        if (outcome := calls_in(row)[-1]["arguments"]["outcome"]) != "done":
            seen.add(outcome)
            assert re.search(causes[outcome], reply(row))
            assert declines(reply(row))
    assert seen == set(causes)


def test_a_schedule_is_summed_up():
    assert re.fullmatch(
        r"I was able to get (\d+) of the \1 tasks finished by tick \d+\.", reply(make_demos("workload", 1)[0])
    )


def weigh(kiln, pot: str) -> dict:
    """Weigh a pot.

    Args:
        pot: Its name.
    """
    return kiln[pot]


@pytest.mark.parametrize(
    ("result", "said"), [({"weight": 2.5, "unit": "kg"}, "2.5 kg"), ({"weight_kg": 2.5}, "2.5 (weight kg)")]
)
def test_a_bare_number_from_a_users_function_gets_its_unit(result, said):
    def build(rng):
        return Problem({"jug": result}, "What does the jug weigh?", given={})

    def solve(tools, given):
        return next(iter(tools.weigh(pot="jug").values()))

    env = from_functions("kiln", [weigh], {"weigh": (build, solve)})
    assert reply(make_demos(env, 1)[0]) == f"The answer is {said}."
