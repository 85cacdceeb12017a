import accelerate
import pytest
import torch
from peft import LoraConfig, get_peft_model
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoTokenizer, GenerationConfig, PreTrainedTokenizerFast
from trl import chat_template_utils as templates

from tests.support.families import save
from tests.support.lockers import LockerTools, OpenLocker
from tests.support.training import recipe
from tool_envs.chat import call_message
from tool_envs.data.demos import demonstrations
from tool_envs.errors import UsageError
from tool_envs.models import load_model, load_tokenizer, prepare_tokenizer
from tool_envs.training import tiny
from tool_envs.training.configs import compute_dtype

IDS = torch.tensor([[5, 6, 7]])


@pytest.fixture
def folder(tmp_path):
    for part in tiny.build([demo["messages"] for demo in demonstrations(LockerTools, 4)]):
        part.save_pretrained(tmp_path / "model")
    return tmp_path / "model"


def byte_tokenizer(end, template):
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    bpe = Tokenizer(models.BPE({letter: number for number, letter in enumerate(alphabet)}, []))
    bpe.pre_tokenizer, bpe.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    return PreTrainedTokenizerFast(tokenizer_object=bpe, eos_token=end, chat_template=template)


def assert_calls_tools(tokenizer):
    opening, call = [{"role": "user", "content": "Open it."}], call_message(OpenLocker(number=4))
    prompt = tokenizer.apply_chat_template(opening, add_generation_prompt=True, return_dict=False)
    reply = tokenizer.apply_chat_template([*opening, call], return_dict=False)[len(prompt) :]
    reply = reply[: reply.index(tokenizer.eos_token_id) + 1]
    parsed = templates.parse_response(tokenizer, reply, prefix=prompt)
    assert (parsed["content"], parsed["tool_calls"]) == ("", call["tool_calls"])
    assert templates.is_chat_template_prefix_preserving(tokenizer)
    assert templates.has_generation_markers(tokenizer.chat_template)


def test_smollm2s_template_is_swapped_and_the_swap_survives_saving(tmp_path):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    assert not templates.supports_tool_calling(AutoTokenizer.from_pretrained(name))
    load_tokenizer(name).save_pretrained(tmp_path)
    assert_calls_tools(AutoTokenizer.from_pretrained(tmp_path))


def test_a_swap_adds_no_token_to_a_model_that_ends_its_turns_otherwise():
    tokenizer = byte_tokenizer("</s>", None)
    size = len(tokenizer)
    assert_calls_tools(prepare_tokenizer(tokenizer))
    assert (len(tokenizer), tokenizer.pad_token) == (size, "</s>")


def test_a_swap_is_announced_once_however_often_the_model_is_loaded(tmp_path, caplog):
    byte_tokenizer("</s>", None).save_pretrained(tmp_path)
    for _ in range(2):
        load_tokenizer(tmp_path)
    assert caplog.text.count(f"the template of {tmp_path}. Using Qwen3's.") == 1


def test_a_template_that_calls_tools_is_kept_in_its_form_for_training():
    tokenizer = prepare_tokenizer(byte_tokenizer("<|im_end|>", templates.qwen3_chat_template))
    assert tokenizer.chat_template == templates.qwen3_training_chat_template
    assert_calls_tools(tokenizer)


def test_a_folder_loads_with_its_own_template_and_its_cap_on_a_turn(folder):
    model, tokenizer = load_model(folder)
    assert tokenizer.chat_template == AutoTokenizer.from_pretrained(folder).chat_template
    assert (
        model.generation_config.max_new_tokens == GenerationConfig.from_pretrained(folder).max_new_tokens > 0
    )
    assert_calls_tools(tokenizer)


def test_an_adapter_folder_loads_over_its_base(folder, tmp_path):
    base, tokenizer = load_model(folder, device_map="cpu", dtype=torch.float32)
    before = base(IDS).logits
    adapted = get_peft_model(base, LoraConfig(target_modules="all-linear", init_lora_weights=False))
    adapted.save_pretrained(tmp_path / "adapter")
    GenerationConfig(max_new_tokens=11).save_pretrained(tmp_path / "adapter")
    for trainable in (False, True):
        model, _ = load_model(
            tmp_path / "adapter", trainable=trainable, device_map="cpu", dtype=torch.float32
        )
        assert torch.allclose(model(IDS).logits, adapted(IDS).logits)
        assert not torch.allclose(model(IDS).logits, before)
        assert any(weight.requires_grad for weight in model.parameters()) == trainable
    assert model.generation_config.max_new_tokens == 11
    assert model.generation_config.eos_token_id == [tokenizer.eos_token_id]


def test_what_cannot_be_loaded_gives_one_line(folder, tmp_path):
    (folder / "model.safetensors").write_bytes(b"cut short")
    (tmp_path / "empty").mkdir()
    (tmp_path / "adapter_config.json").write_text("{")
    for path in (folder, tmp_path / "empty", tmp_path / "missing", tmp_path):
        with pytest.raises(UsageError, match=r"\ACannot load the model .+: .+\Z"):
            load_model(path)


@pytest.mark.parametrize(("native_bf16", "dtype"), [(True, torch.bfloat16), (False, torch.float16)])
def test_a_gpu_gets_bf16_or_else_fp16(native_bf16, dtype, folder, monkeypatch):
    accelerate.PartialState()  # It would look for the GPU that is only claimed here.
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: native_bf16)
    assert load_model(folder, device_map=None)[0].dtype == dtype


def test_a_model_that_overflows_in_fp16_gets_fp32_on_a_gpu_without_bf16(tmp_path, monkeypatch):
    folder = save("Gemma 3", tmp_path)
    accelerate.PartialState()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: False)
    assert load_model(folder, device_map=None)[0].dtype == torch.float32
    assert compute_dtype(recipe(model=str(folder))) == torch.float32
