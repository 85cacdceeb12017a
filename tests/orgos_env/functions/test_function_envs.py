import itertools
import pickle
import random
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest
from gymnasium.utils.env_checker import check_env

import tool_envs
from examples import shop
from orgos_env import Problem, from_functions, reference_actions
from tests.support.businesses import bank, cinema, clinic, helpdesk
from tests.support.businesses.playing import offering, played, shop_with, started
from tool_envs.data.demos import demonstrations
from tool_envs.tools import tool_names

ENVS = [shop.ShopEnv, bank.BankEnv, cinema.CinemaEnv, clinic.ClinicEnv, helpdesk.HelpdeskEnv]
TASKS = [(env, task) for env in ENVS for task in env.simulator.tasks]


def half_played(env_class, task):
    env = env_class(task)
    env.reset(seed=3)
    actions = reference_actions(env)
    for action in actions[: len(actions) // 2]:
        env.step(action)
    return env, actions[len(actions) // 2 :]


@pytest.mark.filterwarnings("ignore:.*not having a spec")
def test_it_is_a_gymnasium_environment():
    check_env(shop.ShopEnv(), skip_render_check=True)


@pytest.mark.parametrize(("env_class", "task"), TASKS)
def test_an_episode_forks_and_pickles_in_mid_play(env_class, task):
    env, rest = half_played(env_class, task)
    before = env.grade
    for twin in (env.fork(), pickle.loads(pickle.dumps(env))):
        assert (type(twin), twin.grade) == (env_class, before)
        assert played(twin.episode, *rest).grade().score == 1
    assert env.grade == before


def test_episodes_and_tools_go_on_in_another_process():
    local = shop_with(goals={"refunded": lambda state: "refunded" in str(state)})
    games = [half_played(*each) for each in [*TASKS, (local, "shop")]]
    code = (
        "import pickle, sys; games, tools = pickle.load(sys.stdin.buffer);"
        "print([[env.step(action)[4]['score'] for action in rest][-1] for env, rest in games], tools().reset(seed=1))"
    )
    sent = pickle.dumps((games, shop.ShopTools))
    ran = subprocess.run(
        [sys.executable, "-c", code], input=sent, capture_output=True, cwd=Path(__file__).parents[3]
    )
    assert ran.stdout.decode().strip() == f"{[1.0] * len(games)} {shop.ShopTools().reset(seed=1)}", ran.stderr


def test_a_subclass_pickles_as_itself():
    assert pickle.loads(pickle.dumps(Mine)) is Mine


class Mine(shop.ShopEnv):
    pass


def test_a_state_of_local_classes_is_copied_too():
    class Till:
        cash = 0

    def pay(state):
        """Pay one coin."""
        state["mine"].cash += 1
        return state["mine"].cash

    episode = offering(pay, Till())
    assert [each.call("pay", {})["result"] for each in (episode.fork(), episode, episode)] == [1, 1, 2]


def test_demonstrations_and_evaluation_take_it_by_name():
    (demo,) = demonstrations("examples.shop:ShopEnv", 1)
    calls = [
        call["function"]["name"] for message in demo["messages"] for call in message.get("tool_calls", ())
    ]
    assert calls == ["find_orders", "refund"]
    assert tool_envs.evaluate("reference", bank.BankEnv, episodes=4).mean_score == 1


def test_build_gets_the_difficulty_and_each_split_has_its_own_problems():
    env = clinic.ClinicEnv("visits")
    lengths, briefings = [], set()
    for difficulty, split in [("easy", "train"), ("easy", "test"), ("hard", "train")]:
        briefings.add(env.reset(seed=0, options={"difficulty": difficulty, "split": split})[0].briefing)
        lengths.append(len(reference_actions(env)))
    assert (lengths, len(briefings)) == ([4, 4, 8], 3)


def test_a_task_alone_is_offered_the_tools_that_a_rare_seed_takes():
    def rarely(tools):
        tools.delete("T1")

    def solve(tools, given):
        return rarely(tools) if given["thing"] == "moon" else tools.update("T1", {"status": "closed"})

    env_class = from_functions("desk", helpdesk.FUNCTIONS, helpdesk.build, solve, free=["updated"])
    assert env_class.simulator.tasks["desk"].operations("easy") == ["update"]
    assert "delete" in tool_names(tool_envs.factory(env_class).configure(tasks=["desk"]))


def with_member(make):
    def build(rng):
        problem = shop.build(rng)
        return replace(problem, state=problem.state | {"extra": make()})

    return build


@pytest.mark.parametrize("make", [threading.Lock, lambda: (each for each in "ab")])
def test_a_state_that_cannot_be_copied_is_refused(make):
    with pytest.raises(TypeError, match=r"The state cannot be copied: .* Build it from dicts"):
        shop_with(build=with_member(make))


@pytest.mark.parametrize("make", [random.random, time.time_ns, itertools.count().__next__])
def test_a_build_that_is_not_deterministic_is_refused(make):
    with pytest.raises(ValueError, match=r"not deterministic.* differ in extra\. Draw only from the `rng`"):
        shop_with(build=with_member(make))


def test_a_graded_time_is_refused():
    with pytest.raises(ValueError, match=r"See appointments > 2 > made_at\..*name that field in `free`"):
        from_functions("clinic", clinic.FUNCTIONS, clinic.TASKS, free=["note"])


def yielding(tools, given):
    yield tools.find_orders("Ada")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"solve": yielding}, "no yield"),
        ({"solve": None}, "solve must be a function of `tools` and `given`"),
        ({"build": lambda: 1}, "build must be a function of a random.Random"),
        ({"build": lambda rng: {}}, r"build must return Problem\(state, request\)"),
        ({"build": lambda rng: Problem("Refund.", {})}, "the state and then the request"),
        ({"build": {"refund": shop.build}, "solve": None}, "a dict of pairs"),
        ({"free": "note"}, "free is a list"),
        ({"unordered": "stops"}, "unordered is a list"),
        ({"mistakes": ["KeyError"]}, "mistakes is a list"),
        ({"goals": [bool]}, "goals is a dict"),
        ({"goals": {"never": lambda state: False}}, "'never' does not hold after solve"),
        ({"solve": lambda tools, given: tools.refnd()}, "Did you mean refund"),
        ({"solve": lambda tools, given: tools.refund(id=1)}, "solve calls refund with arguments"),
        ({"solve": lambda tools, given: tools.refund("O-0")}, "No such order"),
        ({"solve": lambda tools, given: tools.find_orders(**given)}, "answer as one value"),
    ],
)
def test_a_slip_says_what_to_change(options, advice):
    with pytest.raises((TypeError, ValueError, AttributeError), match=advice):
        started(shop_with(**options))
