import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from tests.support.lockers import LockerEnv, LockerTools
from tool_envs import FACTORIES, call_tool, factory, harm_averse_reward, success_reward
from tool_envs.errors import UsageError
from tool_envs.tools import check_tools, resolve, simulator_of, task_names, tool_class, tool_names


def test_a_hidden_tool_is_not_offered_and_calling_it_costs_a_step():
    tools = LockerTools.configure(tools=["find_parcel"])()
    tools.reset(seed=0)
    result = json.loads(call_tool(tools, "open_locker", {"number": 1}))
    assert tool_names(tools) == ("find_parcel",)
    assert result["message"] == "There is no tool 'open_locker'. Use one of: find_parcel."
    assert tools.grade.errors == {"unknown_operation": 1}


def test_tasks_choose_the_tools_and_the_episodes():
    tools = LockerTools.configure(tasks=["fetch"])()
    assert (tool_names(tools), task_names(tools)) == (("find_parcel", "open_locker"), ("collect",))
    for seed in range(10):
        tools.reset(seed=seed)
        assert tools.env.episode.key.task == "collect"
    assert tool_names(LockerTools.configure(tasks="collect", tools="leave")) == tool_names(LockerTools)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tools": ["open_lock"]}, "Did you mean open_locker"),
        ({"tools": []}, "tools is empty"),
        ({"tasks": ["steal"]}, "Choose from: collect, collect_and_leave"),
        ({"reward": "success"}, "must be a function"),
    ],
)
def test_a_bad_configuration_names_its_cause(options, cause):
    with pytest.raises(UsageError, match=cause):
        LockerTools.configure(**options)


def test_equal_configurations_share_one_class_across_threads():
    def configured(number):
        tools = ["leave", "find_parcel"][:: 1 if number % 2 else -1]
        return type(LockerTools.configure(tools=tools, system_prompt="threads")())

    with ThreadPoolExecutor(16) as pool:
        assert len(set(pool.map(configured, range(64)))) == 1


def test_different_configurations_have_different_names():
    @dataclass
    class Unhashable:
        def __call__(self, grade):
            return 3

    rewards = [None, success_reward, lambda grade: 1, lambda grade: 2, Unhashable()]
    classes = [LockerTools, *(tool_class(LockerTools.configure(reward=reward)) for reward in rewards)]
    assert len({cls.__name__ for cls in classes}) == len(classes)


def test_factories_pickle_into_another_process(pytestconfig):
    factories = [
        *FACTORIES.values(),
        LockerTools.configure(tasks=["collect"], reward=success_reward),
        resolve(LockerEnv),
        factory(LockerEnv),
        factory(LockerTools.configure(tools=["leave"])),
        tool_class(LockerEnv).configure(tools=["leave"]),
    ]
    code = (
        "import pickle, sys; from tool_envs.tools import tool_names\n"
        "print([(type(f()).__name__, tool_names(f)) for f in pickle.load(sys.stdin.buffer)])"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", code], input=pickle.dumps(factories), cwd=pytestconfig.rootpath
    )
    assert printed.decode().strip() == str([(type(f()).__name__, tool_names(f)) for f in factories])
    assert [type(f()) for f in pickle.loads(pickle.dumps(factories))] == [type(f()) for f in factories]


@pytest.mark.parametrize(
    ("right", "wrong", "rewards"),
    [
        (0, 0, [0, 0, 0]),
        (1, 0, [1, 1, 1]),
        (1, 1, [0.28, 0, -0.5]),
        (0, 1, [-0.02, 0, -0.5]),
        (0, 2, [-0.026666667, 0, -0.75]),
    ],
)
def test_the_three_rewards(right, wrong, rewards):
    def play(reward):
        tools = LockerTools.configure(reward=reward)()
        tools.reset(seed=0)
        locker = tools.env.episode.state.locker
        for number in [locker] * right + [n for n in (1, 2, 3) if n != locker][:wrong]:
            tools.open_locker(number=number)
        return tools.get_reward()

    assert [play(reward) for reward in (None, success_reward, harm_averse_reward)] == rewards


@pytest.mark.parametrize(
    "env", ["tests.support.lockers:LockerTools", "tests.support.lockers:LockerEnv", LockerEnv, LockerTools]
)
def test_a_simulator_can_be_named_in_any_way(env):
    assert simulator_of(env) is LockerEnv.simulator
    assert tool_names(env) == ("find_parcel", "leave", "open_locker")


def test_a_factory_is_a_class_that_is_made_once_and_can_be_configured_and_subclassed():
    cls = factory(LockerEnv)
    assert cls is factory("tests.support.lockers:LockerEnv") is type(cls())
    assert tool_names(cls.configure(tools=["leave"])) == ("leave",)
    assert pickle.loads(pickle.dumps(OwnLockerTools)) is OwnLockerTools


class OwnLockerTools(factory(LockerEnv)):
    pass


@pytest.mark.parametrize(("name", "cls"), FACTORIES.items())
def test_a_built_in_name_and_environment_class_give_the_built_in_tools(name, cls):
    assert resolve(name) is resolve(cls.env_class) is cls
    assert simulator_of(cls).name == name


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ("office", "Unknown simulator 'office'. Did you mean tax_office\\? Choose from: "),
        ("no_such_package:Tools", "No module named 'no_such_package'"),
        ("tests.support.lockers:Missing", "no attribute 'Missing'"),
        ("tests.support.lockers:Room", "Room is neither"),
        ("a b:c", "Cannot load"),
        (lambda: 3, "returned int"),
        (7, "not a simulator's name"),
    ],
)
def test_a_bad_simulator_names_its_cause(env, cause):
    with pytest.raises(UsageError, match=cause):
        simulator_of(env)


def test_check_tools_names_what_is_missing():
    narrow = LockerTools.configure(tasks=["collect"])
    check_tools(narrow, "collect", "hard")
    with pytest.raises(UsageError, match=r"cannot solve collect_and_leave at hard\. Add: leave"):
        check_tools(narrow, "collect_and_leave", "hard")
