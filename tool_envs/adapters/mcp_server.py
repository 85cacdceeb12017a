"""One episode, served to an MCP client over standard input and output."""

import json
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TextIO

import anyio
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from orgos_env.core import EpisodeKey
from orgos_env.core.result import echo, to_text
from tool_envs.adapters.mcp_folder import TrialStore
from tool_envs.evaluation.replies import Reply, assistant_message
from tool_envs.evaluation.rollout import Rollout
from tool_envs.tools import ToolEnv, tool_schemas

_PROMPT = types.Prompt(name="briefing", description="The task to do with this server's tools.")
_STDOUT, _STDERR = 1, 2
_FAILED = to_text({"error": "simulator_error", "message": "The simulator has failed. Call no more tools."})


@contextmanager
def protocol_output() -> Iterator[TextIO]:
    """Standard output, for the protocol alone. Whatever else is printed goes to standard error."""
    with os.fdopen(os.dup(_STDOUT), "w", encoding="utf-8", newline="\n") as output:
        os.dup2(_STDERR, _STDOUT)
        try:
            with redirect_stdout(sys.stderr):
                yield output
        finally:
            sys.stdout.flush()
            os.dup2(output.fileno(), _STDOUT)


def serve(tools: ToolEnv, key: EpisodeKey, store: TrialStore, output: TextIO) -> None:
    """Serve until the client leaves. A client may kill us, so each call is stored before it is answered."""
    rollout = Rollout(tools, tool_schemas(tools), key, 0, "tools")
    rollout.stop_reason = "finished"  # Unless a limit comes first.
    briefing = "\n\n".join(message["content"] for message in rollout.messages)
    has_failed = False

    async def list_tools(*_: object) -> types.ListToolsResult:
        return listed(tools)

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        nonlocal has_failed
        if not has_failed:
            sent = {"name": call.name, "arguments": call.arguments}
            try:
                rollout.receive(Reply(assistant_message({"tool_calls": [sent]})))
                store(rollout)
            except Exception as error:
                has_failed = True
                traceback.print_exc()
                store.fail(f"The simulator failed in {to_text(sent)}: {error!r}")
        return result(_FAILED if has_failed else rollout.messages[-1]["content"])

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_PROMPT])

    async def get_prompt(_: object, asked: types.GetPromptRequestParams) -> types.GetPromptResult:
        if asked.name != _PROMPT.name:
            raise MCPError(
                types.INVALID_PARAMS, f"There is no prompt {echo(asked.name)}. Use {_PROMPT.name}."
            )
        message = types.PromptMessage(role="user", content=types.TextContent(text=briefing))
        return types.GetPromptResult(messages=[message])

    server = Server(
        key.env,
        instructions=briefing,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )

    async def run() -> None:
        async with stdio_server(stdout=anyio.wrap_file(output)) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    store(rollout)
    try:
        anyio.run(run)
    finally:
        store.close()


def listed(tools: ToolEnv) -> types.ListToolsResult:
    functions = (schema["function"] for schema in tool_schemas(tools))
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=each["name"],
                description=each.get("description"),
                input_schema=each.get("parameters") or {"type": "object"},
            )
            for each in functions
        ]
    )


def result(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=_is_error(text))


def _is_error(text: str) -> bool:
    try:
        data = json.loads(text)
    except ValueError:  # A tool that a user wrote by hand may return any text.
        return False
    return isinstance(data, dict) and "error" in data
