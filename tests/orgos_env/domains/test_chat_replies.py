"""The replies that a domain's conversations demonstrate."""

import re
from functools import cache

import pytest

from orgos_env import Say
from orgos_env.core import Episode
from orgos_env.domains import domain_env


@cache
def exchanges(name):
    """Each turn of some conversations, with its system prompt and the reference's reply."""
    simulator, found = domain_env(name, chat=True).simulator, []
    for seed in range(80):
        played = Episode(simulator, simulator.key(seed, None, "easy"))
        played.play(played.reference())
        replies = [step.action.text for step in played.trace if isinstance(step.action, Say)]
        found += [
            (turn, played.chat.system_prompt, text)
            for turn, text in zip(played.chat.turns, replies, strict=True)
        ]
    return found


def replies(name, kind):
    return [text for turn, _, text in exchanges(name) if turn.kind == kind]


def test_a_refusal_gives_the_value_that_breaks_the_rule_and_the_policys_own_reason():
    pattern = r"is \$([\d.]+), and our policy doesn't allow it when that is more than \$(\d+)\. (.+)"
    found = [(match, prompt) for _, prompt, text in exchanges("hotel") if (match := re.search(pattern, text))]
    assert found
    assert all(float(match[1]) > int(match[2]) and match[3] in prompt for match, prompt in found)


@pytest.mark.parametrize("name", ["hotel", "customs_trade"])
def test_a_refusal_for_want_of_a_tool_is_short_and_a_question_asks_once(name):
    assert max(len(text.split()) for text in replies(name, "no_tool")) <= 36
    assert {text.count("?") for text in replies(name, "ask")} == {1}


def test_no_answer_is_a_bare_value_after_a_colon_or_a_flags_yes():
    answers = [*replies("hotel", "answer"), *replies("customs_trade", "answer")]
    assert not [text for text in answers if re.search(r"\bis (yes|no)\b|^I checked", text)]
