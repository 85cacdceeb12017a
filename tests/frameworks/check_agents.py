"""OpenAI's Agents SDK plays with strict schemas, against a stand-in for a model's server."""

import copy

import pytest
from agents import Agent, FunctionTool, OpenAIChatCompletionsModel, Runner, set_tracing_disabled
from agents.exceptions import UserError
from agents.strict_schema import ensure_strict_json_schema
from openai import AsyncOpenAI

from tests.support.fake_openai import serving
from tests.support.plays import SIMULATORS, chat_model, in_strict_form, plays_of
from tool_envs import FACTORIES, call_tool, factory, tool_schemas
from tool_envs.chat import open_episode

set_tracing_disabled(True)  # Or it uploads each run.


def function_tool(tools, function):
    async def invoke(context, arguments):
        return call_tool(tools, function["name"], arguments)

    return FunctionTool(function["name"], function["description"], function["parameters"], invoke)


@pytest.mark.parametrize("env", dict.fromkeys([*FACTORIES, *SIMULATORS]))
def test_the_sdk_finds_nothing_to_change_in_a_strict_schema(env):
    for schema in tool_schemas(env, strict=True):
        parameters = schema["function"]["parameters"]
        assert ensure_strict_json_schema(copy.deepcopy(parameters)) == parameters


def test_the_sdk_refuses_an_ordinary_schema():
    with pytest.raises(UserError, match="additionalProperties"):
        [function_tool(None, schema["function"]) for schema in tool_schemas("orgos")]


@pytest.mark.parametrize("env", SIMULATORS)
def test_the_runner_gets_the_results_and_the_scores_of_direct_calls(env):
    schemas = tool_schemas(env, strict=True)
    plays = plays_of(env, form=in_strict_form(schemas))
    with serving(then=chat_model(plays)) as server:
        model = OpenAIChatCompletionsModel("scripted", AsyncOpenAI(base_url=server.url, api_key="none"))
        for play in plays:
            tools = factory(env)()
            open_episode(tools, play.key)
            agent = Agent(
                "agent", model=model, tools=[function_tool(tools, each["function"]) for each in schemas]
            )
            Runner.run_sync(agent, play.briefing, max_turns=100)
            request = server.requests[-1]
            assert request["tools"] == schemas
            assert [each["content"] for each in request["messages"] if each["role"] == "tool"] == play.results
            assert tools.reward == play.reward
