"""MCP's own client plays against `orgos mcp`."""

import json
import subprocess
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.support.plays import SIMULATORS, plays_of
from tests.support.replay import replayed_lines
from tool_envs import factory, tool_schemas

MAIN = "import sys, tool_envs.cli; sys.exit(tool_envs.cli.main())"


def command(key, out):
    options = (f"--{name}={value}" for name, value in key._asdict().items())
    return ["-c", MAIN, "mcp", *options, f"--out={out}"]


@pytest.mark.parametrize("env", SIMULATORS)
def test_a_client_gets_the_results_and_the_score_of_direct_calls(env, tmp_path):
    _, play = plays_of(env)

    async def session():
        server = StdioServerParameters(command=sys.executable, args=command(play.key, tmp_path))
        async with Client(stdio_client(server)) as client:
            assert client.instructions.endswith(play.briefing)
            [prompt] = (await client.list_prompts()).prompts
            [message] = (await client.get_prompt(prompt.name)).messages
            assert message.content.text == client.instructions
            with pytest.raises(MCPError, match="no prompt 'score'"):
                await client.get_prompt("score")
            offered = [
                (tool.name, tool.description, tool.input_schema) for tool in (await client.list_tools()).tools
            ]
            assert offered == [tuple(schema["function"].values()) for schema in tool_schemas(env)]
            return [await client.call_tool(*call) for call in play.calls]

    results = anyio.run(session)
    assert [result.content[0].text for result in results] == play.results
    assert [result.is_error for result in results] == ["error" in json.loads(text) for text in play.results]
    [record] = replayed_lines(tmp_path, factory(env))
    assert record["score"] == json.loads((tmp_path / "summary.json").read_text())["mean_score"] == play.reward


def test_the_episode_is_stored_when_a_client_kills_the_server(tmp_path):
    play, _ = plays_of("orgos")
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "0"},
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *command(play.key, tmp_path)], **pipes) as server:

        def send(method, **rest):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **rest}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in rest else None

        assert send("initialize", id="hello", params=hello)["instructions"].endswith(play.briefing)
        send("notifications/initialized")
        for number, (name, arguments) in enumerate(play.calls):
            send("tools/call", id=number, params={"name": name, "arguments": arguments})
        server.kill()
    [record] = replayed_lines(tmp_path, factory("orgos"))
    assert (record["score"], record["calls"]) == (1, len(play.calls))
