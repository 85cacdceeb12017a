from functools import cache
from itertools import compress, product

import pytest
from tokenizers import processors
from transformers import AutoTokenizer
from trl import chat_template_utils as templates

from tests.support.families import GRANITE, Family, tokenizer_of
from tests.support.lockers import LockerTools, OpenLocker
from tool_envs import tool_schemas
from tool_envs.chat import call_message
from tool_envs.errors import UsageError
from tool_envs.models import load_tokenizer, prepare_tokenizer, template_kwargs

OPENING, CALL = [{"role": "user", "content": "Open it."}], call_message(OpenLocker(number=4))
RESULT = {"role": "tool", "name": "open_locker", "content": "Opened."}


def prompt_of(tokenizer, **options):
    return tokenizer.apply_chat_template(OPENING, add_generation_prompt=True, tokenize=False, **options)


def learned_text(tokenizer, messages):
    ids = tokenizer.apply_chat_template(messages, return_assistant_tokens_mask=True, enable_thinking=False)
    return tokenizer.decode(list(compress(ids["input_ids"], ids["assistant_masks"])))


@pytest.fixture(scope="module")
def real_tokenizers():
    """A model's tokenizer from the hub, untouched and prepared."""
    return cache(lambda name: (AutoTokenizer.from_pretrained(name), load_tokenizer(name)))


def calls_in(tokenizer, prompt, reply):
    return templates.parse_response(tokenizer, tokenizer.encode(reply), tokenizer.encode(prompt)).get(
        "tool_calls"
    )


@pytest.mark.parametrize("family", ["Qwen3", "Qwen3.5", "Llama 3.2", "gpt-oss"])
def test_an_edited_template_keeps_its_familys_way_of_calling(family):
    known, edited = prepare_tokenizer(tokenizer_of(family)), tokenizer_of(family)
    edited.chat_template += "{# A mirror's fix. #}"
    prepare_tokenizer(edited)
    assert edited.response_template == known.response_template
    last_turns = [
        tokenizer.apply_chat_template([*OPENING, CALL], tokenize=False).partition("Open it.")[2]
        for tokenizer in (known, edited)
    ]
    assert last_turns[0] == last_turns[1]
    assert templates.has_generation_markers(edited.chat_template)


def test_an_edited_template_that_is_fit_for_training_is_left_as_it_is():
    tokenizer = tokenizer_of("Qwen3")
    tokenizer.chat_template = edited = "Be brief." + templates.qwen3_training_chat_template
    assert prepare_tokenizer(tokenizer).chat_template == edited


@pytest.mark.parametrize("thinking", [{}, {"enable_thinking": True}, {"enable_thinking": False}])
@pytest.mark.parametrize("name", [GRANITE, "HuggingFaceTB/SmolLM3-3B"])
def test_a_tool_caller_is_prompted_as_its_makers_prompt_it(real_tokenizers, name, thinking):
    untouched, prepared = real_tokenizers(name)
    system, answer = {"role": "system", "content": "Be brief."}, {"role": "assistant", "content": "Which?"}
    conversations = [OPENING, [system, *OPENING], [system, *OPENING, answer, *OPENING]]
    if name == GRANITE:  # SmolLM3's own template drops calls.
        conversations.append([*OPENING, CALL, RESULT, RESULT])
    for messages, tools in product(conversations, [None, tool_schemas(LockerTools)]):
        prompts = [
            tokenizer.apply_chat_template(messages, tools, add_generation_prompt=True, **thinking)[
                "input_ids"
            ]
            for tokenizer in (untouched, prepared)
        ]
        assert prompts[0] == prompts[1]


@pytest.mark.parametrize("name", [GRANITE, "HuggingFaceTB/SmolLM3-3B"])
def test_a_tool_caller_learns_only_its_own_words_and_is_prepared_once(real_tokenizers, name):
    _, tokenizer = real_tokenizers(name)
    messages = [*OPENING, CALL, RESULT, {"role": "assistant", "content": "Done."}]
    learned = learned_text(tokenizer, messages).split(tokenizer.eos_token)
    call = '<tool_call>\n{"name": "open_locker", "arguments": {"number": 4}}\n</tool_call>'
    assert [part.strip() for part in learned] == [call, "Done.", ""]
    before = tokenizer.chat_template, tokenizer.response_template
    assert (prepare_tokenizer(tokenizer).chat_template, tokenizer.response_template) == before


@pytest.mark.parametrize("template", ["deepseekv4_1_flash", "glm4_7", "inkling", "lfm2", "muse_spark"])
def test_a_template_that_trl_has_never_seen_is_kept_and_its_calls_are_read(template):
    tokenizer = tokenizer_of(Family("", template, "</s>"))
    tokenizer.chat_template = tokenizer.chat_template.removesuffix("\n") + "{# A fine-tune's note. #}"
    schemas = tool_schemas(LockerTools)
    options = {"tools": schemas, "enable_thinking": False}
    prompt = prompt_of(tokenizer, **options)
    assert prompt_of(prepare_tokenizer(tokenizer), **options) == prompt
    calls = CALL["tool_calls"] + call_message(OpenLocker(number=5))["tool_calls"]
    turn = tokenizer.apply_chat_template([*OPENING, CALL | {"tool_calls": calls}], tokenize=False, **options)
    assert turn.startswith(prompt)
    parsed = tokenizer.parse_response(turn.removeprefix(prompt), prefix=prompt, tools=schemas)
    assert parsed["tool_calls"] == calls


def test_a_template_that_rewrites_earlier_turns_is_not_marked_since_replies_would_drop_out_of_the_loss():
    tokenizer = tokenizer_of(Family("", "mistral_nemo", "</s>", "<s>"))
    tokenizer.chat_template += "{# A mirror's fix. #}"
    assert not templates.has_generation_markers(prepare_tokenizer(tokenizer).chat_template)


@pytest.mark.parametrize("adds_bos", [True, False])
def test_a_model_without_a_template_starts_with_bos_if_its_tokenizer_does(adds_bos):
    tokenizer = tokenizer_of("Mistral 7B")
    tokenizer.chat_template = None
    if adds_bos:
        tokenizer.backend_tokenizer.post_processor = processors.TemplateProcessing(
            single="<s> $A", special_tokens=[("<s>", tokenizer.bos_token_id)]
        )
    assert prompt_of(prepare_tokenizer(tokenizer, tools=False)).startswith("<s>") == adds_bos


def test_a_bos_that_opens_every_turn_is_not_doubled():
    tokenizer = tokenizer_of(Family("", "smollm2", "<|im_end|>", "<|im_start|>"))
    assert prompt_of(prepare_tokenizer(tokenizer)).startswith("<|im_start|>user")


@pytest.mark.parametrize("template", ["qwen3_thinking_2507", "glm4_7", "nemotron_3_nano", "deepseekv3"])
def test_a_call_in_thinking_that_the_prompt_opened_is_not_made_even_if_the_reply_is_cut(template):
    tokenizer = prepare_tokenizer(tokenizer_of(Family("", template, "</s>")))
    prompt = prompt_of(tokenizer, enable_thinking=True)
    assert prompt.rstrip().endswith("<think>")
    turn = tokenizer.apply_chat_template([*OPENING, CALL], tokenize=False).partition("Open it.")[2]
    call = turn.rpartition("</think>")[2]
    assert calls_in(tokenizer, prompt, f"Perhaps {call}") is None
    assert len(calls_in(tokenizer, prompt, f"Perhaps {call}</think>{call}")) == 1


def test_the_templates_arguments_are_saved_with_the_tokenizer(tmp_path):
    tokenizer = tokenizer_of("gpt-oss")
    assert template_kwargs(tokenizer) == {"enable_thinking": False}
    prepare_tokenizer(tokenizer, chat_template_kwargs={"reasoning_effort": "low"}).save_pretrained(tmp_path)
    loaded = prepare_tokenizer(AutoTokenizer.from_pretrained(tmp_path))
    assert template_kwargs(loaded) == {"enable_thinking": False, "reasoning_effort": "low"}
    assert loaded.response_template == tokenizer.response_template


@pytest.mark.parametrize("given", [{"reasoning_effort": "some"}, {"tools": []}, {"tokenize": True}])
def test_arguments_that_the_template_refuses_give_one_line(given):
    with pytest.raises(UsageError, match=r"\AThe chat template refuses the chat_template_kwargs .+\Z"):
        prepare_tokenizer(tokenizer_of("Mistral Medium 3.5"), chat_template_kwargs=given)


def test_an_argument_that_the_template_never_reads_is_named(caplog):
    prepare_tokenizer(
        tokenizer_of("Qwen3"), chat_template_kwargs={"enable_thinking": True, "thinking_budget": 9}
    )
    assert [record.message.split()[-1] for record in caplog.records] == ["'thinking_budget'."]


@pytest.mark.parametrize("family", ["Llama 3.1", "Llama 3.2", "gpt-oss"])
def test_a_template_that_takes_one_call_to_a_turn_learns_parallel_calls_one_by_one(family):
    tokenizer, other = prepare_tokenizer(tokenizer_of(family)), call_message(OpenLocker(number=5))
    both, rest = CALL | {"tool_calls": CALL["tool_calls"] + other["tool_calls"]}, [RESULT, *OPENING, CALL]
    together, in_turn = [*OPENING, both, RESULT, *rest], [*OPENING, CALL, RESULT, other, *rest]
    assert tokenizer.apply_chat_template(together) == tokenizer.apply_chat_template(in_turn)
    assert learned_text(tokenizer, together).count('"number"') == 3
    template = tokenizer.chat_template
    assert prepare_tokenizer(tokenizer).chat_template == template
