"""An agent loop for verl, and the rows that it plays."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from verl.experimental.agent_loop.tool_agent_loop import AgentState, ToolAgentLoop
from verl.tools.schemas import OpenAIFunctionToolSchema, ToolResponse

from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.adapters.episodes import measures, sources_of
from tool_envs.data.prompts import make_dataset
from tool_envs.errors import UsageError
from tool_envs.sampling import DifficultyMix, EnvMix
from tool_envs.tools import call_tool, factory, tool_schemas

if TYPE_CHECKING:
    from datasets import Dataset

__all__ = ["EpisodeLoop", "make_rows"]


def make_rows(
    env: EnvMix,
    size: int,
    *,
    tasks: Iterable[str] | None = None,
    difficulty: DifficultyMix = DEFAULT_DIFFICULTY,
    split: str = DEFAULT_SPLIT,
    seed: int = 0,
) -> "Dataset":
    """The rows that `make_dataset` gives for these arguments, in verl's columns. Name the simulators in text."""
    sources = sources_of(env)
    dataset = make_dataset(env, size, tasks=tasks, difficulty=difficulty, split=split, seed=seed)

    def convert(row: dict[str, Any], index: int) -> dict[str, Any]:
        episode = {name: value for name, value in row.items() if name not in ("prompt", "environment")}
        return {
            "prompt": row["prompt"],
            "agent_name": "orgos",
            "data_source": row["environment"],
            "reward_model": {"style": "rule", "ground_truth": ""},
            "extra_info": {"index": index, "source": sources[row["environment"]], "episode": episode},
        }

    return dataset.map(convert, with_indices=True, remove_columns=dataset.column_names)


class EpisodeLoop(ToolAgentLoop):
    """verl's own tool loop, with one episode's tools. verl makes an instance for each rollout."""

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> Any:
        info = row["extra_info"]
        self._episode = tools = factory(info["source"])()
        *earlier, last = row["raw_prompt"]
        opening = [*earlier, last | {"content": last["content"] + tools.reset(**info["episode"])}]
        self.tool_schemas = tool_schemas(tools)
        # Some of verl's parsers read the types of the arguments from here.
        self.tools = {
            schema["function"]["name"]: SimpleNamespace(tool_schema=OpenAIFunctionToolSchema(**schema))
            for schema in self.tool_schemas
        }
        self.max_parallel_calls = None  # The default drops all but the first call of a reply.
        output = await super().run(sampling_params, **row | {"raw_prompt": opening})
        output.reward_score = tools.reward
        output.extra_fields["reward_extra_info"] = measures(tools)
        return output

    async def _call_tool(self, tool_call: Any, *_: object) -> tuple[Any, None, dict[str, Any]]:
        """The result is whole, where verl would cut it to `max_tool_response_length`."""
        return ToolResponse(text=call_tool(self._episode, tool_call.name, tool_call.arguments)), None, {}

    async def _handle_processing_tools_state(self, agent_data: Any) -> Any:
        state = await super()._handle_processing_tools_state(agent_data)
        return AgentState.TERMINATED if self._episode.done else state

    def _cap_text_prompt_length(self, prompt_ids: list[int]) -> list[int]:
        """verl would cut off the start of a long prompt, and with it the tools."""
        if len(prompt_ids) > self.prompt_length:
            raise UsageError(
                f"A prompt with its tools has {len(prompt_ids)} tokens. "
                f"Raise data.max_prompt_length, which is {self.prompt_length}."
            )
        return prompt_ids
