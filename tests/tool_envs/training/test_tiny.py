import pytest
import torch
from trl.chat_template_utils import is_chat_template_prefix_preserving, parse_response

from tool_envs import FACTORIES
from tool_envs.data.demos import demonstrations
from tool_envs.models import load_model
from tool_envs.training import tiny


def conversations(env, size, **options):
    return [demo["messages"] for demo in demonstrations(env, size, difficulty="easy", **options)]


@pytest.mark.parametrize("env", FACTORIES)
def test_every_call_of_every_simulator_survives_the_saved_tokenizer(env, tmp_path):
    for part in tiny.build(conversations(env, 16)):
        part.save_pretrained(tmp_path)
    _, tokenizer = load_model(tmp_path)
    assert is_chat_template_prefix_preserving(tokenizer)
    (messages,) = conversations(env, 1, seed=1)
    turns = [at for at, message in enumerate(messages) if message.get("tool_calls")]
    assert turns
    for at in turns:
        prompt = tokenizer.apply_chat_template(messages[:at], add_generation_prompt=True, return_dict=False)
        whole = tokenizer.apply_chat_template(messages[: at + 1], return_dict=False)
        assert whole[: len(prompt)] == prompt
        assert parse_response(tokenizer, whole[len(prompt) :], prefix=prompt) == messages[at]


def test_a_value_to_copy_is_the_same_tokens_in_the_briefing_and_in_the_call():
    demos = conversations("orgos", 200, tasks=["ticket_triage"])
    _, tokenizer = tiny.build(demos)
    for messages in demos[:20]:
        briefing, call = messages[1], messages[2]
        value = tokenizer.encode(call["tool_calls"][0]["function"]["arguments"]["query"])
        for message in (briefing, call):
            ids = tokenizer.apply_chat_template([message], return_dict=False)
            assert any(ids[at : at + len(value)] == value for at in range(len(ids)))
    assert tokenizer.decode(tokenizer.encode("Zoë 東京\t٣\n")) == "Zoë 東京\t٣\n"


def test_the_seed_decides_the_weights():
    demos = conversations("orgos", 4)
    first, again, other = (tiny.build(demos, seed)[0].lm_head.weight for seed in (1, 1, 2))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
