import inspect
import json
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import gymnasium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import Field

from orgos_env.core import Action, Catalog
from tests.support.lockers import FindParcel, LockerEnv, LockerTools, OpenLocker
from tool_envs import FACTORIES, OrgOSTools, call_tool
from tool_envs.data.solution import demonstrate
from tool_envs.sampling import episode_keys
from tool_envs.tools import ToolEnv, tool_names

EVERY_CLASS = pytest.mark.parametrize("cls", [*FACTORIES.values(), LockerTools])


@pytest.fixture
def tools():
    tools = LockerTools()
    tools.reset(seed=1)
    return tools


def steps(tools):
    return tools.env.episode.state.steps


def env_with(*action_types):
    simulator = replace(LockerEnv.simulator, name="other", catalog=Catalog(action_types))
    return type("OtherEnv", (LockerEnv,), {"simulator": simulator})


@EVERY_CLASS
def test_the_public_methods_are_the_operations_and_reset_and_get_reward(cls):
    public = {name for name, _ in inspect.getmembers(cls, inspect.isfunction) if name[0] != "_"}
    assert public == {*cls.env_class.simulator.catalog, "reset", "get_reward"}


@pytest.mark.parametrize("cls", FACTORIES.values())
def test_a_built_in_class_declares_every_tool_for_type_checkers(cls):
    source = inspect.getsource(cls)
    assert [name for name in tool_names(cls) if f" {name} = tool(" not in source] == []


@EVERY_CLASS
def test_tools_and_gymnasium_play_the_same_episode(cls):
    tools, env = cls(), cls.env_class()
    observation, _ = env.reset(seed=3)
    assert tools.reset(seed=3) == observation.briefing
    assert tools.get_reward() == 0
    demonstrate(tools, env.episode.key)
    played = [step.action for step in tools.env.episode.trace]
    tools.reset(seed=3)
    for action in played:
        assert getattr(tools, action.operation)(**action.arguments()) == env.step(action)[0].message
    assert tools.reward == tools.get_reward() == env.grade.score == 1


def test_arguments_may_be_positional(tools):
    assert tools.find_parcel("ada", "small") == tools.find_parcel(name="ada") != ""
    assert not tools.grade.errors


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda tools: tools.open_locker(), "invalid_arguments"),
        (lambda tools: tools.open_locker(number="many"), "invalid_arguments"),
        (lambda tools: tools.open_locker(number=1, self=2), "invalid_arguments"),
        (lambda tools: tools.open_locker(False, 1, 2), "invalid_arguments"),
        (lambda tools: tools.open_locker(False, 1, number=1), "invalid_arguments"),
        (lambda tools: tools.open_locker(number=0), "not_found"),
        (lambda tools: call_tool(tools, "open_locker", '{"number": '), "invalid_json"),
        (lambda tools: call_tool(tools, "open_locker", [1]), "invalid_arguments"),
        (lambda tools: call_tool(tools, "open_locker", {1: 1}), "invalid_arguments"),
        (lambda tools: call_tool(tools, "open_lockers", {}), "unknown_operation"),
        (lambda tools: call_tool(tools, "reset", {"seed": 2}), "unknown_operation"),
        (lambda tools: call_tool(tools, "get_reward", {}), "unknown_operation"),
        (lambda tools: call_tool(tools, "finish", {}), "unknown_operation"),
        (lambda tools: call_tool(tools, None, None), "unknown_operation"),
    ],
)
def test_a_mistake_costs_a_step_and_changes_nothing(tools, call, code):
    assert json.loads(call(tools))["error"] == code
    assert (steps(tools), tools.grade.errors, tools.env.episode.state.opened) == (1, {code: 1}, set())


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=4,
)


@pytest.mark.parametrize("cls", FACTORIES.values())
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.data())
def test_any_call_costs_one_step_and_returns_json_that_can_be_written(cls, data):
    tools = cls()
    tools.reset(seed=0)
    name = data.draw(st.sampled_from(tool_names(cls)))
    keys = st.sampled_from([*tools.env.simulator.catalog[name].model_fields, "self"])
    result = call_tool(tools, name, data.draw(st.dictionaries(keys, VALUES) | VALUES))
    assert isinstance(json.loads(result.encode()), dict)
    assert steps(tools) == 1


def test_call_tool_ignores_case_and_takes_json_text(tools):
    assert call_tool(tools, " Open_Locker", '{"number": "7"}') == '{"opened":7}'


def test_a_call_after_the_end_returns_an_error_and_changes_nothing(tools):
    tools.leave()
    before = tools.grade
    for result in (tools.open_locker(number=1), call_tool(tools, "nothing", {})):
        assert json.loads(result)["error"] == "episode_over"
    assert tools.done
    assert (tools.grade, steps(tools)) == (before, 1)


def test_a_call_before_reset_is_the_callers_mistake():
    with pytest.raises(gymnasium.error.ResetNeeded):
        LockerTools().leave()


def test_a_simulators_bug_is_raised_from_get_reward_until_the_next_reset(tools):
    with pytest.raises(KeyError):
        tools.find_parcel(name="bug")
    with pytest.raises(RuntimeError, match=r"seed=1.*a bug in the simulator"):
        tools.get_reward()
    tools.reset(seed=1)
    assert tools.get_reward() == 0


def test_reset_ignores_other_columns_and_clears_the_last_episode(tools):
    briefing = tools.env.episode.state.briefing
    tools.open_locker(number=99)
    tools.leave()
    assert tools.reset(seed=1, prompt=[], environment="lockers", self=None) == briefing
    assert (tools.done, steps(tools), tools.grade.damage) == (False, 0, ())


def test_a_group_shares_one_build_and_nothing_else(monkeypatch):
    task, built = LockerEnv.simulator.tasks["collect"], []
    build = task.build
    monkeypatch.setattr(task, "build", lambda key: built.append(key.seed) or build(key))
    group = [LockerTools() for _ in range(3)]
    for tools in group:
        tools.reset(seed=4321, task="collect")
    group[0].env.episode.play(group[0].env.episode.reference())
    group[2].reset(seed=4321, task="collect")
    assert [tools.reward for tools in group] == [1, 0, 0]
    assert built == [4321]


def test_reset_without_a_seed_works_and_warns_once():
    tools = LockerTools()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        briefings = {tools.reset() for _ in range(5)}
    assert len(briefings) > 1
    assert ["not share a task" in str(warning.message) for warning in caught] == [True]


@pytest.mark.parametrize("name", FACTORIES)
def test_64_threads_play_the_same_episodes_as_one(name):
    def play(key):
        return demonstrate(FACTORIES[name](), key)

    keys = list(episode_keys(name, 64))
    with ThreadPoolExecutor(64) as pool:
        assert list(pool.map(play, keys)) == list(map(play, keys))


class Knock(Action):
    """Knock."""

    def apply(self, state):
        return {"answer": None}


def test_a_subclass_that_sets_env_class_gains_and_loses_tools():
    class OtherTools(LockerTools):
        env_class = env_with(FindParcel, OpenLocker, Knock)

    tools = OtherTools()
    tools.reset(seed=0)
    assert tool_names(OtherTools) == ("find_parcel", "knock", "open_locker")
    assert tools.knock() == '{"answer":null}'
    assert tool_names(LockerTools) == ("find_parcel", "leave", "open_locker")


def test_call_tool_reaches_a_method_written_by_hand():
    class Loud(LockerTools):
        def open_locker(self, number: int) -> str:
            return super().open_locker(number=number).upper()

    tools = Loud()
    tools.reset(seed=0)
    assert call_tool(tools, "open_locker", {"number": 7}) == '{"OPENED":7}'
    assert call_tool(tools, "open_locker", '{"number": 7}') == '{"OPENED":7}'
    assert json.loads(call_tool(tools, "open_locker", {"door": 7}))["error"] == "invalid_arguments"
    assert steps(tools) == 3


def test_a_method_written_by_hand_gets_only_arguments_within_the_limits():
    class Sleepy(LockerTools):
        def nap(self, minutes: int | None) -> str:
            return str(minutes and int(minutes))

    tools = Sleepy()
    tools.reset(seed=0)
    assert call_tool(tools, "functions.nap", '{"Minutes": 5}') == "5"
    assert call_tool(tools, "nap", {"minutes": None}) == "None"
    for number in ("1e999", "NaN", "[-Infinity]", "9" * 30):
        assert json.loads(call_tool(tools, "nap", f'{{"minutes": {number}}}'))["error"] == "invalid_arguments"


def test_an_operation_that_cannot_be_a_tool_is_refused_when_the_class_is_defined():
    class Reset(Action):
        """Start again."""

    class Wave(Action):
        """Wave."""

        hand: str = Field("left")

    for action_type, cause in [(Reset, "cannot be named 'reset'"), (Wave, "Wave needs .* a description")]:
        with pytest.raises(TypeError, match=cause):
            type("Tools", (ToolEnv,), {"env_class": env_with(action_type)})


def test_harm_without_progress_earns_less_than_nothing_in_both_interfaces():
    tools = OrgOSTools()
    tools.reset(seed=7, task="ticket_triage")
    issue = json.loads(call_tool(tools, "list_issues", {}))["rows"][0][0]
    call = {"operation": "add_label", "args": {"issue_id": issue, "label": "stray"}}
    _, paid, *_ = tools.env.step(call)
    assert (tools.grade.score, tools.get_reward(), paid) == (0, -0.02, -0.02)
