"""An agent loop for verl, and the rows that it plays."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from verl.experimental.agent_loop.tool_agent_loop import AgentState, ToolAgentLoop
from verl.tools.schemas import OpenAIFunctionToolSchema, ToolResponse

from orgos_env.core import EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from orgos_env.core.thinking import split_thinking
from tool_envs.adapters.episodes import factory_at, final_reward, in_channel, measures, sources_of, verdicts
from tool_envs.chat import answer_reply, open_episode, prompt_messages, with_system_prompt
from tool_envs.errors import UsageError, require
from tool_envs.rows import key_columns
from tool_envs.sampling import DifficultyMix, EnvMix, episode_keys, factories_of
from tool_envs.tools import call_tool, tool_schemas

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
    chat: bool = False,
) -> "Dataset":
    """The rows that `make_dataset` gives for these arguments, in verl's columns. Name the simulators in text.

    A chat's row is a whole conversation, not one turn. `chat` takes the domains' chats in place of their tickets.
    """
    sources, mix = sources_of(env, chat), in_channel(env, chat)
    keys = episode_keys(mix, size, tasks=tasks, difficulty=difficulty, split=split, seed=seed)
    tools_of = {name: factory() for name, factory in factories_of(mix).items()}

    def row(index: int, key: EpisodeKey) -> dict[str, Any]:
        tools = tools_of[key.env]
        prompt, episode = prompt_messages(tools), key_columns(key, tools.env.simulator)
        del episode["environment"]
        if tools.env.simulator.chat:
            open_episode(tools, key)
            prompt = with_system_prompt(prompt, tools.system_prompt)
        return {
            "prompt": prompt,
            "agent_name": "orgos",
            "data_source": key.env,
            "reward_model": {"style": "rule", "ground_truth": ""},
            "extra_info": {"index": index, "source": sources[key.env], "episode": episode},
        }

    return require("datasets", "data").Dataset.from_list([row(*each) for each in enumerate(keys)])


class EpisodeLoop(ToolAgentLoop):
    """verl's own tool loop, with one episode's tools. verl makes an instance for each rollout."""

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> Any:
        info = row["extra_info"]
        self._episode = tools = factory_at(info["source"])()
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
        output.reward_score = final_reward(tools)
        output.extra_fields["reward_extra_info"] = measures(tools)
        if tools.env.simulator.chat:
            # Unlike a key of our own, this one is in every batch, whatever mix of tickets and chats it holds.
            output.extra_fields["extras"] = {"verdicts": verdicts(tools)}
        return output

    async def _handle_generating_state(self, agent_data: Any, sampling_params: dict[str, Any]) -> Any:
        """In a chat, a reply without a call goes to the user."""
        count = len(agent_data.messages)
        state = await super()._handle_generating_state(agent_data, sampling_params)
        if state != AgentState.TERMINATED or not self._episode.env.simulator.chat:
            return state
        # At one of its limits, verl stops before it has looked for calls or kept the message.
        at_limit = len(agent_data.messages) == count
        schemas = [each.tool_schema for each in self.tools.values()]
        if at_limit and (await self.tool_parser.extract_tool_calls(agent_data.response_ids, schemas))[1]:
            return state
        answer = answer_reply(self._episode, self._words(agent_data.response_ids))
        return state if at_limit or self._episode.done else await self._add_unlearned(agent_data, answer)

    def _words(self, token_ids: list[int]) -> str:
        """What the user reads. The thinking goes first, since its marks may be special tokens too."""
        _, text = split_thinking(self.tokenizer.decode(token_ids))
        spoken = self.tokenizer.encode(text, add_special_tokens=False)
        return str(self.tokenizer.decode(spoken, skip_special_tokens=True))

    async def _add_unlearned(self, data: Any, messages: list[dict[str, Any]]) -> Any:
        """Append messages outside the loss, as verl does a tool's results."""
        earlier, data.messages = data.messages, [*data.messages, *messages]
        so_far = data.prompt_ids, data.response_mask, data.response_logprobs or None
        merged, mask, logprobs = await self.ct_merge_context_msg(
            earlier, data.messages, *so_far, self.tool_schemas
        )
        if len(mask) >= self.response_length:
            return AgentState.TERMINATED
        data.prompt_ids, data.response_mask, data.response_logprobs = merged.token_ids, mask, logprobs or []
        data.user_turns += 1
        return AgentState.GENERATING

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
