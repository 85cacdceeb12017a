"""verl's own dataset and worker play the rows, against a scripted server of tokens."""

import asyncio
import json
import re
from pathlib import Path

import pytest
import verl
from hydra import compose, initialize_config_dir
from transformers import AutoTokenizer, Qwen2Config
from verl import DataProto
from verl.experimental.agent_loop.agent_loop import AgentLoopWorker
from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn
from verl.workers.rollout.replica import TokenOutput

from tests.support.conversations import conversations
from tests.support.plays import SIMULATORS, plays_of
from tool_envs import make_dataset, tool_schemas
from tool_envs.adapters.verl_loop import make_rows
from tool_envs.errors import UsageError

DOCS = Path(__file__).parents[2] / "docs" / "adapters.md"
TEMPLATE = """\
{%- if tools %}{{ '<|im_start|>system\\n' + tools | tojson + '<|im_end|>\\n' }}{% endif %}
{%- for message in messages %}
{{- '<|im_start|>' + message.role + '\\n' + message.content }}
{%- for call in message.tool_calls or [] %}<tool_call>{{ call.function | tojson }}</tool_call>{% endfor %}
{{- '<|im_end|>\\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"""


class TokenServer:
    def __init__(self, tokenizer, plays):
        self.tokenizer, self.plays = tokenizer, plays

    def reply(self, play, turn):
        calls = play.turns[turn] if turn < len(play.turns) else ()
        texts = (json.dumps({"name": name, "arguments": arguments}) for name, arguments in calls)
        return ("".join(f"<tool_call>{text}</tool_call>" for text in texts) or "Done.") + "<|im_end|>"

    async def generate(self, prompt_ids, **_):
        prompt = self.tokenizer.decode(prompt_ids)
        [play] = [play for play in self.plays if play.briefing in prompt]
        text = self.reply(play, prompt.count("<|im_start|>assistant") - 1)
        return TokenOutput(token_ids=self.tokenizer.encode(text, add_special_tokens=False))


class TalkingServer(TokenServer):
    def reply(self, chat, turn):
        words, calls = chat.replies[turn]
        texts = (json.dumps({"name": name, "arguments": arguments}) for name, arguments in calls)
        return words + "".join(f"<tool_call>{text}</tool_call>" for text in texts) + "<|im_end|>"

    async def generate(self, prompt_ids, **_):
        prompt = self.tokenizer.decode(prompt_ids)
        [chat] = [chat for chat in self.plays if all(text in prompt for _, text in chat.transcript[:2])]
        text = self.reply(chat, prompt.count("<|im_start|>assistant") - 1)
        token_ids = self.tokenizer.encode(text, add_special_tokens=False)
        return TokenOutput(token_ids=token_ids, log_probs=[-1.0] * len(token_ids))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """All that a worker reads of a model: its tokenizer and its configuration."""
    folder = tmp_path_factory.mktemp("model")
    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    tokenizer.chat_template = TEMPLATE
    tokenizer.save_pretrained(folder)
    Qwen2Config(architectures=["Qwen2ForCausalLM"], vocab_size=len(tokenizer)).save_pretrained(folder)
    return folder


def roll_out(env, plays, model, folder, prompt_length=8192):
    rows = [make_rows(env, 1, tasks=[play.key.task], split=play.key.split) for play in plays]
    server = TokenServer(AutoTokenizer.from_pretrained(model), plays)
    return server, run_worker(rows, server, model, folder, f"data.max_prompt_length={prompt_length}")


def talk(chats, model, folder, *settings):
    rows = [make_rows("hotel", len(chats), difficulty="hard", split="test", chat=True)]
    server = TalkingServer(AutoTokenizer.from_pretrained(model), chats)
    return server, run_worker(rows, server, model, folder, *settings)


def run_worker(rows, server, model, folder, *settings):
    files = [str(folder / f"{number}.parquet") for number in range(len(rows))]
    for part, file in zip(rows, files, strict=True):
        part.to_parquet(file)
    [loops] = re.findall(r"```yaml\n(.*?)```", DOCS.read_text(), re.DOTALL)
    (folder / "agent_loops.yaml").write_text(loops)
    overrides = [
        f"actor_rollout_ref.model.path={model}",
        "actor_rollout_ref.rollout.name=vllm",
        f"actor_rollout_ref.rollout.agent.agent_loop_config_path={folder / 'agent_loops.yaml'}",
        "data.max_prompt_length=8192",
        "data.max_response_length=8192",
        *settings,
    ]
    with initialize_config_dir(str(Path(verl.__file__).parent / "trainer" / "config"), version_base=None):
        config = compose("ppo_trainer", overrides)
    batch = DataProto.from_single_dict(collate_fn(list(RLHFDataset(files, server.tokenizer, config.data))))

    async def generate():
        return await AgentLoopWorker(config, server).generate_sequences(batch.repeat(2))

    return asyncio.run(generate())


@pytest.mark.parametrize("env", SIMULATORS)
def test_the_worker_gets_the_results_and_the_scores_of_direct_calls(env, model, tmp_path):
    plays = plays_of(env)
    assert max(len(text) for play in plays for text in play.results) > 256, "verl's own loop would cut none."
    server, output = roll_out(env, plays, model, tmp_path)
    decode = server.tokenizer.decode
    for row, play in zip(output, (play for play in plays for _ in range(2)), strict=True):
        tokens, learned = row.batch["responses"], row.batch["response_mask"].bool()
        assert row.batch["rm_scores"].sum().item() == pytest.approx(play.reward)
        assert row.non_tensor_batch["score"] == play.reward
        assert json.dumps(tool_schemas(env), ensure_ascii=False) in decode(row.batch["prompts"])
        assert re.findall(r"<\|im_start\|>tool\n(.*?)<\|im_end\|>", decode(tokens)) == play.results
        replies = "".join(server.reply(play, turn) for turn in range(len(play.turns)))
        assert decode(tokens[learned]).removesuffix("Done.<|im_end|>") == replies


def test_a_prompt_that_verl_would_cut_is_refused(model, tmp_path):
    with pytest.raises(UsageError, match=r"Raise data\.max_prompt_length, which is 512"):
        roll_out("orgos", plays_of("orgos"), model, tmp_path, prompt_length=512)


def test_the_rows_of_tickets_are_those_of_make_dataset():
    mix = {"orgos": 1, "hotel": 2}
    for row, ours in zip(make_rows(mix, 6, seed=3), make_dataset(mix, 6, seed=3), strict=True):
        assert (
            row["extra_info"]["episode"] | {"prompt": row["prompt"], "environment": row["data_source"]}
            == ours
        )


def test_the_worker_plays_whole_conversations_and_learns_only_the_models_tokens(model, tmp_path):
    chats = conversations()
    server, output = talk(chats, model, tmp_path)
    decode = server.tokenizer.decode
    for row, chat in zip(output, (chat for chat in chats for _ in range(2)), strict=True):
        tokens, learned = row.batch["responses"], row.batch["response_mask"].bool()
        assert row.batch["rm_scores"].sum().item() == pytest.approx(chat.reward)
        assert row.non_tensor_batch["extras"] == {"verdicts": chat.verdicts}
        shown = re.findall(r"<\|im_start\|>(user|tool)\n(.*?)<\|im_end\|>", decode(tokens), re.DOTALL)
        assert shown == [each for each in chat.transcript[2:] if each[0] != "assistant"]
        assert decode(tokens[learned]) == "".join(
            server.reply(chat, turn) for turn in range(len(chat.replies))
        )
        assert row.batch["rollout_log_probs"].bool().equal(learned)


def test_at_verls_limit_on_turns_the_last_reply_is_still_read(model, tmp_path):
    chat, _ = conversations()
    limit = f"actor_rollout_ref.rollout.multi_turn.max_assistant_turns={len(chat.replies)}"
    _, output = talk([chat], model, tmp_path, limit)
    assert list(output.non_tensor_batch["success"]) == [1, 1]


def test_a_chat_that_runs_out_of_tokens_is_scored_as_far_as_it_got(model, tmp_path):
    chat, _ = conversations()
    _, output = talk([chat], model, tmp_path, "data.max_response_length=8")
    assert list(output.non_tensor_batch["success"]) == [0, 0]
