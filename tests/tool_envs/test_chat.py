import json

import pytest

from orgos_env import reference_actions
from tests.support.lockers import LockerEnv, LockerTools, OpenLocker
from tool_envs import FACTORIES, action_prompt
from tool_envs.chat import answer_calls, call_message, open_episode, operation_lines, prompt_messages

KEY = LockerEnv.simulator.key(5, "collect")


def test_the_opening_is_the_system_prompt_and_the_briefing():
    tools = LockerTools.configure(system_prompt="Be brief.")()
    assert open_episode(tools, KEY) == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": tools.env.episode.state.briefing},
    ]
    assert tools.env.episode.key == KEY


def test_an_empty_system_prompt_is_left_out():
    assert prompt_messages(LockerTools.configure(system_prompt="")) == [{"role": "user", "content": ""}]


def test_each_call_gets_one_answer_in_order_however_broken():
    tools = LockerTools()
    open_episode(tools, KEY)
    calls = [*call_message(OpenLocker(number=4))["tool_calls"], None, {"function": "x"}, {"name": "leave"}]
    answers = answer_calls(tools, {"role": "assistant", "tool_calls": calls})
    assert answers[0] == {"role": "tool", "name": "open_locker", "content": '{"opened":4}'}
    errors = [json.loads(answer["content"]).get("error") for answer in answers]
    assert errors == [None, "unknown_operation", "unknown_operation", None]
    assert answer_calls(tools, {"role": "assistant", "content": "Done.", "tool_calls": None}) == []


@pytest.mark.parametrize("cls", FACTORIES.values())
def test_the_action_prompt_stands_alone_and_its_form_solves_the_episode(cls):
    env = cls.env_class()
    observation, _ = env.reset(seed=2)
    assert all(f"\n{name}: " in action_prompt(env) for name in env.simulator.catalog)
    for action in reference_actions(env):
        prompt = action_prompt(env)
        assert observation.briefing in prompt
        assert observation.message in prompt
        observation, *_ = env.step(json.dumps({"operation": action.operation, "args": action.arguments()}))
    assert env.grade.score == 1


def test_the_action_prompt_of_tools_lists_only_what_they_offer():
    tools = LockerTools.configure(tools=["find_parcel"])()
    tools.reset(seed=0)
    prompt = action_prompt(tools)
    assert '  size? ("small"|"large"): Its size' in prompt
    assert "open_locker" not in prompt


def test_a_list_argument_is_shown_with_its_items():
    properties = {
        "tags": {"type": "array", "items": {"type": "string", "enum": ["a", "b"]}, "description": "Tags."},
        "ids": {"type": "array", "items": {"type": "integer"}, "description": "Ids."},
    }
    function = {"name": "tag", "description": "Tag.", "parameters": {"properties": properties}}
    assert list(operation_lines(function))[1:] == [
        '  tags? (list of "a"|"b"): Tags.',
        "  ids? (list of integer): Ids.",
    ]
