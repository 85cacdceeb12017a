"""A taskset for verifiers. Each rollout has a tool server of its own, which runs this module."""

import asyncio
from collections.abc import Iterator

import verifiers.v1 as vf
from mcp import types
from mcp.server.mcpserver import MCPServer
from verifiers.v1.envs.single_agent import SingleAgentEnvConfig
from verifiers.v1.harnesses.null import NullHarness

from orgos_env.core import EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.adapters.episodes import (
    Sent,
    factory_at,
    final_reward,
    in_channel,
    measures,
    replay,
    sources_of,
    verdicts,
)
from tool_envs.adapters.mcp_server import listed, result
from tool_envs.chat import open_episode
from tool_envs.evaluation.plan import make_plan
from tool_envs.tools import ToolEnv, call_tool, say, simulator_of


class EpisodeData(vf.TaskData):
    source: str
    episode: EpisodeKey
    step_limit: int


class Played(vf.State):
    """What a tool server shares with the process that plays the user and scores."""

    sent: list[Sent] = []
    done: bool = False


class EpisodeToolset(vf.Toolset[vf.ToolsetConfig, Played]):
    TOOL_PREFIX = None

    async def setup_task(self, task: EpisodeData) -> None:
        self._tools, self._seen = replay(factory_at(task.source), task.episode), 0

    def register(self, mcp: MCPServer) -> None:
        # The state is replaced whole, so calls that overlapped would lose one another.
        in_turn = asyncio.Lock()

        def play(name: str, arguments: object) -> str:
            for reply in self.state.sent[self._seen :]:
                say(self._tools, reply)
            self.state.sent.append((name, arguments))
            self._seen = len(self.state.sent)
            text = call_tool(self._tools, name, arguments)
            self.state.done = self._tools.done
            return text

        async def on_list(*_: object) -> types.ListToolsResult:
            return listed(self._tools)

        async def on_call(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
            async with in_turn:
                return result(await self._with_state(play)(call.name, call.arguments))

        # `add_tool` would derive other schemas, and answer a bad call before the simulator has counted it.
        mcp._lowlevel_server.add_request_handler("tools/list", types.PaginatedRequestParams, on_list)
        mcp._lowlevel_server.add_request_handler("tools/call", types.CallToolRequestParams, on_call)


class EpisodeTask(vf.Task[EpisodeData, Played]):
    @classmethod
    def toolsets(cls, config: vf.TaskConfig) -> list[EpisodeToolset]:
        return [EpisodeToolset(vf.ToolsetConfig())]

    @vf.stop
    async def episode_over(self, trace: vf.Trace) -> bool:
        return bool(trace.state.done or trace.num_turns >= self.data.step_limit)

    @vf.reward
    async def reward(self, trace: vf.Trace) -> float:
        return final_reward(self.replayed(trace))

    @vf.metric
    async def grade(self, trace: vf.Trace) -> dict[str, float]:
        tools = self.replayed(trace)
        if tools.env.simulator.chat:
            trace.info["verdicts"] = verdicts(tools)
        return measures(tools)

    def replayed(self, trace: vf.Trace) -> ToolEnv:
        return replay(factory_at(self.data.source), self.data.episode, trace.state.sent)


class OrgOSTasksetConfig(vf.TasksetConfig):
    simulator: str = "orgos"
    """A simulator's name, a domain file, suite, held_out or package.module:Class."""
    episodes: int = 1
    """Episodes per task."""
    tasks: list[str] | None = None
    difficulty: str | None = None
    """By default medium, or the nearest that the simulator has."""
    split: str = DEFAULT_SPLIT
    seed: int = 0
    chat: bool = False
    """Play the domains' conversations, each whole, in place of their tickets."""


class OrgOSTaskset(vf.Taskset[EpisodeTask, OrgOSTasksetConfig]):
    """The episodes that `evaluate` plays with the same arguments."""

    def load(self) -> Iterator[EpisodeTask]:
        config = self.config
        sources, mix = sources_of(config.simulator, config.chat), in_channel(config.simulator, config.chat)
        chosen = config.model_dump(include={"episodes", "tasks", "split", "seed"})
        plan = make_plan(mix, difficulty=config.difficulty or DEFAULT_DIFFICULTY, **chosen)
        for key, _ in plan:
            tools = plan.factories[key.env]()
            *system, user = open_episode(tools, key)
            episode = tools.env.episode
            turns = len(episode.chat.turns) if episode.simulator.chat else 1  # Each has a limit of its own.
            data = EpisodeData(
                id="/".join(map(str, key)),
                prompt=user["content"],
                system_prompt=system[0]["content"] if system else None,
                source=sources[key.env],
                episode=key,
                step_limit=episode.state.step_limit * turns,
            )
            yield EpisodeTask(data, config.task)


class OrgOSHarness(NullHarness):
    """The plain tool loop. Without it the default would be one that also gives the model a shell."""


class _LocalAgentConfig(vf.AgentConfig):
    runtime: vf.RuntimeConfig = vf.SubprocessConfig()


class _LocalEnvConfig(SingleAgentEnvConfig):
    agent: _LocalAgentConfig = _LocalAgentConfig()


class OrgOSEnv(vf.Env[_LocalEnvConfig]):
    """One agent, on this machine. Without it the default would be a remote sandbox."""

    async def run(self, task: EpisodeTask, agents: vf.Agents) -> None:
        if not simulator_of(factory_at(task.data.source)).chat:
            await agents.agent.run(task)
            return
        async with agents.agent.interaction(task) as chat:
            segment = await chat.turn()
            while _ends_in_reply(segment.messages):
                tools = task.replayed(chat.trace)
                chat.trace.state.sent.append(segment.last_reply)
                if (message := say(tools, segment.last_reply)) is None:
                    break
                chat.trace.state.done = tools.done
                segment = await chat.turn(message)


def _ends_in_reply(messages: vf.Messages) -> bool:
    """They do not if a limit stopped the model among its calls."""
    return bool(messages) and messages[-1].role == "assistant" and not messages[-1].tool_calls


if __name__ == "__main__":
    EpisodeToolset.run()
