"""The pipeline on tiny random models of real families. tests/tool_envs/models has the whole table."""

import pytest
import transformers
from safetensors import safe_open
from trl.generation.vllm_generation import VLLMGeneration

from tests.support import families
from tests.support.stored import write_rows
from tests.support.training import BRIEF, lines, recipe
from tool_envs.errors import UsageError
from tool_envs.models import load_tokenizer, template_kwargs
from tool_envs.training import grpo, pipeline, train, warm_start
from tool_envs.training.folder import RunFolder

pytestmark = pytest.mark.usefixtures("without_report", "small_samples")

ONE_STEP = {
    "warm_start": {"episodes": 2},
    "max_turn_tokens": 64,
    "grpo": BRIEF["grpo"] | {"max_steps": 1, "per_device_train_batch_size": 2},
    "eval": {"episodes": 1},
}


def prepare(tmp_path, family, **changes):
    model = tmp_path / family
    chosen = recipe(
        model=str(model if model.exists() else families.save(family, model)), **ONE_STEP | changes
    )
    folder = RunFolder(tmp_path / "run", None, print)
    return pipeline.prepare(chosen, folder, pipeline.check(chosen, folder))


def test_every_phase_renders_with_the_recipes_template_options_and_the_model_keeps_them(
    tmp_path, monkeypatch
):
    model, out = families.save("Qwen3", tmp_path / "model"), tmp_path / "run"
    render, seen, phases = transformers.PreTrainedTokenizerBase.apply_chat_template, set(), []

    def spy(self, conversation, *arguments, **options):
        if "parcel" in str(conversation):
            seen.add(options.get("enable_thinking"))
        return render(self, conversation, *arguments, **options)

    def end_phase(line):
        if line.startswith(("[TRAIN_CONFIG]", "[EVAL]", "[CHECKPOINT]")):
            phases.append(seen.copy())
            seen.clear()

    monkeypatch.setattr(transformers.PreTrainedTokenizerBase, "apply_chat_template", spy)
    thinking = {"enable_thinking": True}
    reasoned = [
        {"role": "user", "content": "My parcel?"},
        {"role": "assistant", "content": "Here.", "thinking": "Easy."},
    ]
    settings = ONE_STEP | {"warm_start": str(write_rows(tmp_path / "demos.jsonl", [{"messages": reasoned}]))}
    train(recipe(model=str(model), chat_template_kwargs=thinking, **settings), out, echo=end_phase)
    # The checks, the baseline, the warm start, its evaluation, GRPO and its evaluation.
    assert phases == [{True}] * 6
    assert template_kwargs(load_tokenizer(out / "model")) == thinking


def test_a_model_that_thinks_gets_room_for_it_at_each_turn(tmp_path):
    plain, thinking = (
        prepare(tmp_path, "Qwen3", max_turn_tokens=1000, warm_start=None, chat_template_kwargs=options)[
            0
        ].budget
        for options in ({}, {"enable_thinking": True})
    )
    assert plain.completion < 1000 < 3 * 1000 < thinking.completion


def test_a_warm_start_that_would_teach_a_model_not_to_think_is_refused(tmp_path):
    with pytest.raises(UsageError, match="would teach the model to skip it"):
        prepare(tmp_path, "Qwen3", chat_template_kwargs={"enable_thinking": True})


def test_a_template_that_takes_one_call_to_a_turn_learns_the_default_varied_demonstrations(tmp_path):
    settings = {"env": "orgos", "tasks": ["ticket_triage"], "max_turn_tokens": 256}
    run, source = prepare(tmp_path, "Llama 3.1", warm_start={"episodes": 8, "tools": 0}, **settings)
    messages = [message for demo in run.episodes.demos("warm_start", 8) for message in demo["messages"]]
    assert any(len(message.get("tool_calls", ())) > 1 for message in messages)
    assert len(warm_start.build_trainer(run, run.recipe.warm_start, source).train_dataset) == 8


def test_a_reply_that_never_ends_is_cut_at_the_turns_cap_and_not_the_rollouts(tmp_path):
    trainer = grpo.build_trainer(*prepare(tmp_path, "Qwen3"))
    trainer.generation_config.suppress_tokens = trainer.eos_token_ids
    trainer.model.train()
    batch = trainer._generate_and_score_completions(next(iter(trainer.get_train_dataloader())))
    assert batch["completion_mask"].sum(1).tolist() == [64, 64]
    assert trainer.args.max_completion_length > 256


@pytest.mark.parametrize(("family", "lora"), [("Qwen3.5", {"r": 2}), ("Gemma 3", None)])
def test_a_model_with_a_vision_part_goes_through_the_pipeline(tmp_path, family, lora):
    model, out = families.save(family, tmp_path / "model"), tmp_path / "run"
    summary = train(recipe(model=str(model), lora=lora, **ONE_STEP), out)
    assert list(summary.stages) == ["baseline", "warm_start", "trained"]
    assert len(lines(out / "metrics.jsonl")) == 1


@pytest.mark.parametrize("lora", [{"r": 2}, None])
def test_only_the_text_part_is_trained_and_vllm_is_sent_the_checkpoints_own_names(tmp_path, lora):
    trainer = grpo.build_trainer(*prepare(tmp_path, "Qwen3.5", lora=lora))
    trained = [name for name, weight in trainer.model.named_parameters() if weight.requires_grad]
    assert trained
    assert all(".language_model." in name or name == "lm_head.weight" for name in trained)

    # vLLM builds the architecture that the checkpoint names, and maps only that one's names to its own.
    sync = object.__new__(VLLMGeneration)
    sync.model, sync._dist = trainer.model, trainer._dist
    with safe_open(tmp_path / "Qwen3.5" / "model.safetensors", "pt") as checkpoint:
        assert {name for name, _ in sync._iter_named_params()} == set(checkpoint.keys())
