"""Thinking is told from the reply, however a model's family marks it."""

import pytest

from orgos_env.core.thinking import split_thinking

THOUGHT = 'Maybe {"operation":"list_issues"}? No.'
REPLY = '{"operation":"list_accounts"}'
MARKS = [
    ("<think>", "</think>"),
    ("<think>\n", "\n</think>\n\n"),
    ("<Thinking>", "</Thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("Here is my thought process:", "Here is my response:"),
    ("analysis", "assistantfinal"),
]
HARMONY = ("<|channel|>analysis<|message|>", "<|end|>")


@pytest.mark.parametrize(("opening", "end"), [*MARKS, HARMONY])
def test_a_block_is_thinking_whether_or_not_it_is_closed(opening, end):
    assert split_thinking(opening + THOUGHT + end + REPLY) == (THOUGHT, REPLY)
    assert split_thinking(opening + THOUGHT) == (THOUGHT, "")


@pytest.mark.parametrize("end", [end for _, end in MARKS])
def test_a_block_that_the_template_opened_ends_at_its_closing_mark(end):
    assert split_thinking(THOUGHT + end + REPLY) == (THOUGHT, REPLY)


def test_the_prompt_shows_a_block_that_was_cut_off():
    assert split_thinking(THOUGHT, prompt="assistant\n<think>\n") == (THOUGHT, "")
    assert split_thinking(REPLY, prompt="assistant\n<think>\n\n</think>\n\n") == ("", REPLY)


def test_every_block_is_taken_out():
    assert split_thinking(f"<think>a</think>{REPLY}<think>b</think><think>c") == ("a\nb\nc", REPLY)


def test_a_quote_left_open_in_the_thinking_hides_no_mark():
    assert split_thinking('Try {"operation": "list_iss</think>' + REPLY)[1] == REPLY


@pytest.mark.parametrize(
    "text",
    [
        '{"text": "a <think> tag"}',
        '{"text": "a \\" and </think>", "tags": ["[THINK]", "</think>"]}',
        f"{REPLY}<|end|>",
        f"analysis shows that I need {REPLY}",
    ],
)
def test_what_only_looks_like_a_mark_is_text(text):
    assert split_thinking(text) == ("", text)
