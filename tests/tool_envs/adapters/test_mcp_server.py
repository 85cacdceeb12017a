"""MCP's own client plays against `orgos mcp`."""

import json
import subprocess
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.support.plays import SIMULATORS, plays_of
from tests.support.replay import lines, replayed_lines
from tool_envs import factory, tool_schemas

MAIN = "import sys, tool_envs.cli; sys.exit(tool_envs.cli.main())"

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}
NOISY = '''
import os
from orgos_env import Problem, from_functions

print("Imported.")

def share(state, among: int | None = 2):
    """Share out the cake.

    Args:
        among: How many there are.
    """
    print("Sharing.", end="")
    os.write(1, b"Cutting.")
    state["shares"] = among and 12 // (among - 1)
    return {"among": among}

NoisyEnv = from_functions("noisy", [share], lambda rng: Problem({}, "Share."), lambda tools, _: tools.share() and None)
'''


def send(server, method, **rest):
    print(json.dumps({"jsonrpc": "2.0", "method": method, **rest}), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())["result"] if "id" in rest else None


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
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *command(play.key, tmp_path)], **pipes) as server:
        assert send(server, "initialize", id="hello", params=HELLO)["instructions"].endswith(play.briefing)
        send(server, "notifications/initialized")
        for number, (name, arguments) in enumerate(play.calls):
            send(server, "tools/call", id=number, params={"name": name, "arguments": arguments})
        server.kill()
    [record] = replayed_lines(tmp_path, factory("orgos"))
    assert (record["score"], record["calls"]) == (1, len(play.calls))


def test_prints_miss_the_protocol_null_arrives_and_a_crash_is_stored_as_an_error(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    main = f"import sys; sys.path.append({str(tmp_path)!r}); {MAIN}"
    arguments = [sys.executable, "-c", main, "mcp", "--env=noisy:NoisyEnv", f"--out={tmp_path / 'out'}"]
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(
            arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
        ) as server,
    ):
        send(server, "initialize", id="hello", params=HELLO)
        send(server, "notifications/initialized")
        results = [
            send(server, "tools/call", id=number, params={"name": "share", "arguments": {"among": among}})
            for number, among in enumerate([None, 1, 2])
        ]
        assert server.communicate()[0] == ""
    assert results[0]["content"][0]["text"] == '{"among":null}'
    assert [result["isError"] for result in results] == [False, True, True]
    assert all(word in (tmp_path / "log").read_text() for word in ("Imported.", "Sharing.", "Cutting."))
    [record] = lines(tmp_path / "out")
    assert (record["stop_reason"], record["score"]) == ("policy_error", None)
    assert "ZeroDivisionError" in record["error"]
    assert json.loads((tmp_path / "out" / "summary.json").read_text())["stop_reasons"] == {"policy_error": 1}
