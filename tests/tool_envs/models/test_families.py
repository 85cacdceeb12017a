"""Each family of models, from a tiny random configuration and its own chat template."""

import json
import pickle

import pytest
import torch
import transformers
from peft import LoraConfig, get_peft_model

from tests.support.families import FAMILIES, model_of, save, speak, tokenizer_of
from tests.support.lockers import LockerTools, Room
from tests.support.replay import replayed_lines
from tests.support.scripted import run_grpo
from tests.test_docs import ROOT
from tool_envs import log_episodes, make_dataset
from tool_envs.data.demos import demonstrations
from tool_envs.evaluation import HFPolicy, evaluate
from tool_envs.models import NOT_TEXT, load_model, prepare_tokenizer
from tool_envs.sampling import episode_keys

pytestmark = pytest.mark.filterwarnings(
    "ignore:You are using 'environment_factory'", "ignore:You have passed exclude"
)

EPISODE = {"tasks": ["collect"], "split": "test"}
RIGHT = Room(*episode_keys(LockerTools, 1, **EPISODE)).locker
ARGUMENTS, WRONG = json.dumps({"number": RIGHT}), json.dumps({"number": 99})
TAGGED = f'<tool_call>\n{{"name": "open_locker", "arguments": {ARGUMENTS}}}\n</tool_call>'
TAGGED_WRONG = TAGGED.replace(ARGUMENTS, WRONG)
XML = f"<tool_call>\n<function=open_locker>\n<parameter=number>\n{RIGHT}\n</parameter>\n</function>\n</tool_call>"
BARE = f'{{"name": "open_locker", "parameters": {ARGUMENTS}}}'
ANALYSIS = "<|channel|>analysis<|message|>Or to=functions.leave? No.<|end|><|start|>assistant"
HARMONY = f"<|channel|>commentary to=functions.open_locker <|constrain|>json<|message|>{ARGUMENTS}<|call|>"

# For each family: a call as its models write it, and a final reply.
REPLIES = {
    "Qwen3": (f"{TAGGED}<|im_end|>", "Done.<|im_end|>"),
    "Qwen3.5": (f"{XML}<|im_end|>", "Done.<|im_end|>"),
    "Llama 3.0": (f"{TAGGED}<|eot_id|>", "Done.<|eot_id|>"),
    "Llama 3.1": (f"{BARE}<|eot_id|>", "Done.<|eot_id|>"),
    "Llama 3.2": (f"<|python_tag|>{BARE}<|eom_id|>", "Done.<|eot_id|>"),
    "Gemma 3": (f"{TAGGED}<end_of_turn>", "Done.<end_of_turn>"),
    "Mistral 7B": (f"{TAGGED}</s>", "Done.</s>"),
    "Mistral Nemo": (
        f'[TOOL_CALLS][{{"name": "open_locker", "arguments": {ARGUMENTS}, "id": "a1B2c3D4e"}}]</s>',
        "Done.</s>",
    ),
    "Granite 4.0": (f"{TAGGED}<|end_of_text|>", "Done.<|end_of_text|>"),
    "Mistral Medium 3.5": (f"[TOOL_CALLS]open_locker[ARGS]{ARGUMENTS}</s>", "Done.</s>"),
    "Phi-4-mini": (f"{TAGGED}<|end|>", "Done.<|end|>"),
    "SmolLM3": (f"{TAGGED}<|im_end|>", "Done.<|im_end|>"),
    "gpt-oss": (ANALYSIS + HARMONY, "<|channel|>final<|message|>Done.<|return|>"),
}


def evaluated(model, tokenizer, out, protocol="tools", **options):
    policy = HFPolicy(model, tokenizer, **options)
    evaluate(policy, LockerTools, episodes=1, protocol=protocol, out=out / "eval", **EPISODE)
    (line,) = replayed_lines(out / "eval", LockerTools)
    return line


def trained(model, tokenizer, out, **config):
    dataset = make_dataset(LockerTools, 1, **EPISODE)
    return run_grpo(model, tokenizer, dataset, LockerTools, out, reward_funcs=[log_episodes], **config)


@pytest.fixture(scope="module")
def speaker(tmp_path_factory):
    """A family's model that gives one reply, and then ends the episode."""
    folders = {}

    def speaking(family, reply, **options):
        if family not in folders:
            folders[family] = save(family, tmp_path_factory.mktemp("model"))
        model, tokenizer = load_model(folders[family], **options)
        speak(model, tokenizer, [reply, REPLIES[family][1]])
        return model, tokenizer

    return speaking


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_loads_renders_calls_and_takes_a_step(family, tmp_path, caplog):
    model, tokenizer = load_model(save(family, tmp_path / "model"))
    assert ("Using Qwen3's" in caplog.text) == FAMILIES[family].swapped
    assert evaluated(model, tokenizer, tmp_path / "random", max_new_tokens=2)["completion_tokens"] > 0

    (demo,) = demonstrations(LockerTools, 1, **EPISODE)
    ids = tokenizer.apply_chat_template(demo["messages"], demo["tools"], return_assistant_tokens_mask=True)
    learned = [token for token, mask in zip(ids["input_ids"], ids["assistant_masks"], strict=True) if mask]
    assert "open_locker" in tokenizer.decode(learned)
    assert "opened" not in tokenizer.decode(learned)

    call, done = REPLIES[family]
    speak(model, tokenizer, [f"{call} and on", done], [done])
    assert evaluated(model, tokenizer, tmp_path)["score"] == 1
    prompts, model.prompts = model.prompts, []
    assert "Break the lock." in prompts[0]
    if bos := FAMILIES[family].bos:
        assert [prompt.rfind(bos) for prompt in prompts] == [0, 0]

    adapted = get_peft_model(model, LoraConfig(target_modules="all-linear", exclude_modules=NOT_TEXT))
    logged, _ = trained(adapted, tokenizer, tmp_path, learning_rate=0.1)
    assert (logged["reward"], logged["episodes/well_formed_rate"]) == (0.5, 1)
    assert model.prompts[1:] == prompts
    assert all(weight.any() for name, weight in adapted.named_parameters() if "lora_B" in name)


def test_the_manual_lists_every_family_that_is_tested():
    page = (ROOT / "docs" / "models.md").read_text(encoding="utf-8")
    for family, facts in FAMILIES.items():
        (row,) = [line for line in page.splitlines() if line.startswith(f"| {family} |")]
        assert ("Swapped" in row) == facts.swapped


@pytest.mark.parametrize(
    ("family", "reply"),
    [
        ("Llama 3.1", f"<|python_tag|>{BARE}<|eot_id|>"),
        ("Llama 3.1", f'{{"type": "function", {BARE[1:]}<|eom_id|>'),
        ("Llama 3.1", json.dumps(json.loads(BARE), indent=2) + "\n<|eot_id|>"),
        ("Llama 3.1", f"I will open it. {BARE.replace('parameters', 'arguments')}<|eot_id|>"),
        ("Llama 3.1", f"<function=open_locker>{ARGUMENTS}</function><|eot_id|>"),
        ("gpt-oss", f" to=functions.open_locker<|channel|>commentary json<|message|>{ARGUMENTS}<|call|>"),
        ("gpt-oss", f"<|channel|>analysis to=functions.open_locker code<|message|>{ARGUMENTS}<|call|>"),
        ("gpt-oss", f"<|channel|>commentary to=functions.open_locker<|message|>{ARGUMENTS}<|call|>"),
        ("gpt-oss", f"{ANALYSIS}<|channel|>commentary<|message|>Wait.<|end|><|start|>assistant{HARMONY}"),
        (
            "Mistral Medium 3.5",
            f"[THINK][TOOL_CALLS]open_locker[ARGS]{WRONG}[/THINK]{REPLIES['Mistral Medium 3.5'][0]}",
        ),
        ("Mistral Medium 3.5", f"[TOOL_CALLS]open_locker[ARGS]{ARGUMENTS}" * 2 + "</s>"),
        ("Qwen3", f"<think>{TAGGED_WRONG}</think>{TAGGED}<|im_end|>"),
        ("SmolLM3", f"<think>{TAGGED_WRONG}</think>{TAGGED}<|im_end|>"),
        ("Granite 4.0", f"Or {TAGGED_WRONG}? No.</think>{TAGGED}<|end_of_text|>"),
    ],
)
def test_a_call_in_a_familys_other_forms_is_made_and_one_in_thinking_is_not(family, reply, speaker, tmp_path):
    model, tokenizer = speaker(family, reply)
    assert evaluated(model, tokenizer, tmp_path)["score"] == 1


@pytest.mark.parametrize(
    ("family", "reply"),
    [
        ("Llama 3.1", f"{BARE}; {BARE}<|eot_id|>"),
        ("Llama 3.2", f"[open_locker({RIGHT})]<|eot_id|>"),
        ("Llama 3.2", f"<|python_tag|>{BARE[:-2]}<|eom_id|>"),
        ("gpt-oss", ANALYSIS + HARMONY.replace("}", "")),
        ("gpt-oss", f"<|channel|>commentary<|message|>{ARGUMENTS}<|call|>"),
        ("gpt-oss", f"<|channel|>final<|message|>{BARE}<|return|>"),
        ("Mistral Medium 3.5", f"[TOOL_CALLS]open_locker[ARGS]{ARGUMENTS[:-1]}</s>"),
        ("Gemma 3", f"```tool_code\nopen_locker(number={RIGHT})\n```<end_of_turn>"),
        ("Qwen3", TAGGED.replace(ARGUMENTS, json.dumps(ARGUMENTS[:-1])) + "<|im_end|>"),
        ("Llama 3.1", BARE.replace(ARGUMENTS, json.dumps(f"[{RIGHT}]")) + "<|eot_id|>"),
        ("Qwen3.5", XML.replace(str(RIGHT), "1e999") + "<|im_end|>"),
    ],
)
def test_a_call_that_trl_cannot_make_scores_0_in_evaluation_too_and_is_malformed(
    family, reply, speaker, tmp_path
):
    model, tokenizer = speaker(family, reply)
    assert evaluated(model, tokenizer, tmp_path)["score"] == 0
    logged, _ = trained(model, tokenizer, tmp_path)
    assert (logged["reward"], logged["episodes/well_formed_rate"]) == (0, 0)


@pytest.mark.parametrize(
    ("family", "reply"),
    [
        ("Llama 3.2", f"[open_locker(number={RIGHT})]<|eot_id|>"),
        ("Llama 3.2", f"<|python_tag|>[open_locker(number={RIGHT}), leave()]<|eot_id|>"),
        ("Qwen3", TAGGED.replace(ARGUMENTS, json.dumps(ARGUMENTS)) + "<|im_end|>"),
        ("Llama 3.1", BARE.replace(ARGUMENTS, json.dumps(ARGUMENTS)) + "<|eot_id|>"),
    ],
)
def test_a_python_list_of_calls_and_quoted_arguments_are_made_under_trl_too(family, reply, speaker, tmp_path):
    model, tokenizer = speaker(family, reply)
    assert evaluated(model, tokenizer, tmp_path)["score"] == 1
    logged, _ = trained(model, pickle.loads(pickle.dumps(tokenizer)), tmp_path)
    assert (logged["reward"], logged["episodes/well_formed_rate"]) == (1, 1)


def action(number):
    return json.dumps({"operation": "open_locker", "args": {"number": number}})


@pytest.mark.parametrize(
    ("family", "reply", "start"),
    [
        ("Gemma 3", f"{action(RIGHT)}<end_of_turn>", "<bos><start_of_turn>user"),
        ("Mistral Medium 3.5", f"[THINK]{action(99)}[/THINK]{action(RIGHT)}</s>", "<s>[SYSTEM_PROMPT]"),
        (
            "gpt-oss",
            ANALYSIS.replace("No.", action(99))
            + f"<|channel|>final <|constrain|>json<|message|>{action(RIGHT)}<|return|>",
            "<|start|>system",
        ),
    ],
)
def test_json_actions_keep_the_models_own_template(family, reply, start, speaker, tmp_path, caplog):
    model, tokenizer = speaker(family, reply, tools=False)
    assert evaluated(model, tokenizer, tmp_path, "json")["score"] == 1
    assert model.prompts[0].startswith(start)
    assert "Using Qwen3's" not in caplog.text


def test_a_folder_named_as_a_policy_is_swapped_only_for_tools(tmp_path, caplog):
    folder = save("Phi-4-mini", tmp_path)
    transformers.GenerationConfig(max_new_tokens=1).save_pretrained(folder)
    for protocol in ("json", "tools"):
        evaluate(f"hf:{folder}", LockerTools, episodes=1, protocol=protocol)
        assert ("Using Qwen3's" in caplog.text) == (protocol == "tools")


def test_a_processor_stands_for_its_tokenizer(tmp_path):
    tokenizer = tokenizer_of("Mistral Medium 3.5")
    template, tokenizer.chat_template = tokenizer.chat_template, None
    processor = transformers.LlavaProcessor(
        transformers.CLIPImageProcessorPil(), tokenizer, chat_template=template
    )
    model = model_of("Mistral Medium 3.5", tokenizer)
    speak(model, tokenizer, REPLIES["Mistral Medium 3.5"])
    assert evaluated(model, processor, tmp_path)["score"] == 1
    assert prepare_tokenizer(processor) is tokenizer


def test_a_text_and_vision_checkpoint_keeps_the_names_of_its_weights(tmp_path):
    model, _ = load_model(save("Qwen3.5", tmp_path))
    assert [type(model).__name__] == json.loads((tmp_path / "config.json").read_text())["architectures"]
    assert "model.language_model.embed_tokens.weight" in dict(model.named_parameters())


@pytest.mark.parametrize("kind", ["AutoModelForCausalLM", "AutoModelForImageTextToText"])
def test_an_adapter_loads_over_the_part_of_the_model_that_it_was_made_for(kind, tmp_path):
    base = getattr(transformers, kind).from_pretrained(save("Qwen3.5", tmp_path / "base"))
    adapted = get_peft_model(base, LoraConfig(target_modules=["up_proj"], init_lora_weights=False))
    adapted.save_pretrained(tmp_path / "adapter")
    ids = torch.tensor([[5, 6, 7]])
    assert torch.equal(load_model(tmp_path / "adapter")[0](ids).logits, adapted(ids).logits)


@pytest.mark.parametrize(
    "lora",
    [{}, {"modules_to_save": ["embed_tokens", "lm_head"]}, {"target_modules": ["embed_tokens", "lm_head"]}],
)
def test_an_adapter_that_added_tokens_loads(lora, tmp_path):
    base, tokenizer = load_model(save("Qwen3", tmp_path / "base"))
    tokenizer.add_tokens(["<kiln>", "<yard>"])
    base.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    config = LoraConfig(**{"target_modules": ["up_proj"], "init_lora_weights": False} | lora)
    adapted = get_peft_model(base, config)
    for part in (adapted, tokenizer):
        part.save_pretrained(tmp_path / "adapter")
    ids = torch.tensor([[5, len(tokenizer) - 1]])
    assert torch.equal(load_model(tmp_path / "adapter")[0](ids).logits, adapted(ids).logits)


def test_thinking_is_off_unless_asked_for_and_stays_in_the_next_prompt_as_under_trl(speaker, tmp_path):
    model, tokenizer = speaker("Qwen3.5", REPLIES["Qwen3.5"][0])
    evaluated(model, tokenizer, tmp_path / "off")
    assert model.prompts[0].endswith("<think>\n\n</think>\n\n")

    thinking = {"enable_thinking": True}
    model, tokenizer = speaker("Qwen3.5", f"Or {XML.replace(str(RIGHT), '99')}?</think>{XML}<|im_end|>")
    line = evaluated(model, tokenizer, tmp_path, chat_template_kwargs=thinking)
    assert line["score"] == 1
    assert line["messages"][2]["reasoning_content"].startswith("Or <tool_call>")
    prompts, model.prompts = model.prompts, []
    assert prompts[0].endswith("<think>\n")
    trained(model, tokenizer, tmp_path, chat_template_kwargs=thinking)
    assert model.prompts[::2] == prompts
