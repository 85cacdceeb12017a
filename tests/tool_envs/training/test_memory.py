"""The estimate of memory. benchmarks/memory.py sets it against whole runs of pretrained models."""

import itertools
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Qwen3Config
from trl import GRPOConfig, SFTConfig
from trl.kernels import chunked_logprob
from trl.trainer import utils

from tests.support.training import recipe
from tests.test_docs import ROOT, blocks
from tool_envs import tool_schemas
from tool_envs.models import load_tokenizer
from tool_envs.training import train
from tool_envs.training.memory import Footprint, Lengths, on_device, peaks, shape_of

LORA = LoraConfig(r=16, target_modules="all-linear")


def qwen3(hidden, feed_forward, layers, heads, head, vocabulary):
    return Qwen3Config(
        hidden_size=hidden,
        intermediate_size=feed_forward,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        num_key_value_heads=heads // 4,
        head_dim=head,
        vocab_size=vocabulary,
        tie_word_embeddings=True,
    )


QWEN3_4B = qwen3(2560, 9728, 36, 32, 128, 151936)
SMALL = qwen3(128, 512, 3, 4, 48, 256)


@pytest.fixture(scope="module")
def large():
    shape = shape_of(QWEN3_4B, LORA)
    assert (shape.parameters, shape.adapter_parameters) == (4_022_468_096, 33_030_144)
    return shape


def test_the_readmes_block_fits_24_gb_with_rollouts_that_use_all_their_tokens(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Its vocabulary is a third of Qwen3's, so it counts more tokens.
    tokenizer = load_tokenizer("HuggingFaceTB/SmolLM2-135M-Instruct")
    load, trainer = Mock(return_value=(SimpleNamespace(device=torch.device("cpu")), tokenizer)), Mock()
    monkeypatch.setattr("tool_envs.models.load_model", load)
    monkeypatch.setattr("trl.GRPOTrainer", trainer)
    exec(next(code for _, code in blocks(ROOT / "README.md") if "GRPOTrainer(" in code), {})
    assert load.call_args.args == ("Qwen/Qwen3-4B-Instruct-2507",)

    given = trainer.call_args.kwargs
    factories, config = given["environment_factory"], given["args"]

    def length(row):
        tools = factories[row["environment"]]()
        messages = [*row["prompt"], {"role": "user", "content": tools.reset(**row)}]
        return len(tokenizer.apply_chat_template(messages, tools=tool_schemas(tools), return_dict=False))

    prompt = max(map(length, given["train_dataset"].select(range(64))))
    width, config.bf16 = torch.bfloat16.itemsize, True  # As the block has them on a GPU.
    model = Footprint(shape_of(QWEN3_4B, given["peft_config"]), width, gpu=True)
    needed = on_device(model.grpo(config, prompt + config.max_completion_length), gpu=True)
    assert 8e9 < needed <= 24e9


def test_what_saves_or_costs_memory_moves_the_estimate(large, tmp_path):
    def gb(shape=large, four_bit=False, **options):
        config = GRPOConfig(
            tmp_path,
            use_cpu=True,
            per_device_train_batch_size=1,
            num_generations=4,
            **{"steps_per_generation": 4} | options,
        )
        return Footprint(shape, 2, True, four_bit).grpo(config, 4000) / 1e9

    whole = large._replace(adapter_parameters=0)
    assert gb(whole) > 16 * 4.02
    assert gb(whole, beta=0.1) - gb(whole) == pytest.approx(4 * 4.02, abs=0.1)
    assert gb(beta=0.1) == gb()
    assert gb() - gb(four_bit=True) == pytest.approx(5.2, abs=0.1)
    assert gb(use_vllm=True, steps_per_generation=16) < gb() < gb(steps_per_generation=16)


def test_trl_computes_logits_in_tiles_of_the_size_that_is_assumed():
    tile = chunked_logprob.TOKEN_CHUNK_SIZE, utils._CHUNKED_LOGPROB_CHUNK_SIZE
    assert tile == (peaks._TILE_TOKENS, peaks._TILE_WORDS)


def peak_of(work):
    """The most bytes that the tensors made by `work` took at once."""
    with torch.profiler.profile(profile_memory=True) as profile:
        work()
    events = (event for event in profile.profiler.kineto_results.events() if event.name() == "[memory]")
    return max(
        itertools.accumulate(event.nbytes() for event in sorted(events, key=lambda each: each.start_ns()))
    )


@pytest.mark.parametrize(
    ("dtype", "lora", "recompute"),
    [(torch.float32, None, False), (torch.float32, LORA, False), (torch.bfloat16, LORA, True)],
    ids=["all weights on a CPU", "LoRA on a CPU", "LoRA as on a GPU"],
)
def test_the_formulas_are_within_a_quarter_of_what_real_tensors_take(
    tmp_path, monkeypatch, dtype, lora, recompute
):
    # Or a buffer for a real vocabulary's logits would outweigh this whole model.
    monkeypatch.setattr("trl.trainer.utils._CHUNKED_LOGPROB_CHUNK_SIZE", SMALL.vocab_size)
    model = AutoModelForCausalLM.from_config(SMALL, dtype=dtype)
    utils.add_fused_lm_head(model)
    model = get_peft_model(model, lora) if lora else model
    footprint = Footprint(shape_of(SMALL, lora), dtype.itemsize, gpu=False)
    ids = torch.randint(256, (2, 300))
    padded = {"input_ids": ids, "attention_mask": torch.ones_like(ids).triu()}
    config = SFTConfig(
        tmp_path, use_cpu=True, per_device_train_batch_size=2, activation_checkpointing=recompute
    )

    generating = peak_of(lambda: model.eval().generate(**padded, max_new_tokens=1))
    assert footprint._generating(Lengths(2, 300)) == pytest.approx(generating, rel=0.25)

    def learn():
        with torch.autocast("cpu", enabled=dtype != torch.float32):
            loss = model.train()(**padded, labels=ids, fused_lm_head=True).loss
        loss.backward()

    if recompute:
        model.activation_checkpointing_enable()
    assert footprint._learning(config, 300) == pytest.approx(peak_of(learn), rel=0.25)


def test_a_run_that_may_not_fit_is_warned_before_any_weight_is_loaded(tmp_path, monkeypatch, small_samples):
    monkeypatch.setattr("tool_envs.training.memory.check._CONTAINER_LIMIT", tmp_path / "limit")
    (tmp_path / "limit").write_text("100000000\n")
    monkeypatch.setattr("tool_envs.training.weights.load_model", Mock(side_effect=KeyboardInterrupt))
    lines = []
    with (
        pytest.warns(UserWarning, match=r"needs about [\d.]+ GB .* 0.1 GB are free. Try lora, "),
        pytest.raises(KeyboardInterrupt),
    ):
        train(recipe(), tmp_path / "run", echo=lines.append)
    assert [line.split()[0] for line in lines] == ["[TRAIN_CONFIG]", "[MEMORY]", "[WARNING]"]
