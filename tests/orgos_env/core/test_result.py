"""A result's text."""

import json

import pytest

from orgos_env.core.result import to_text


@pytest.mark.parametrize("text", ["plain", "große", "全面保养", "\U0001f600", "می\u200cشود", "5\u00a0kg"])
def test_a_result_shows_its_characters(text):
    assert to_text({text: [text, (1, 0.25), None]}) == f'{{"{text}":["{text}",[1,0.25],null]}}'
    assert to_text([text, "\ud800"]) == f'["{text}","\\ud800"]'


@pytest.mark.parametrize("text", ['a "b"\n', "\x1b[2J", "\x7f", "\x9b", "\u2028", "\u202e", "\ud800"])
def test_control_characters_and_lone_surrogates_stay_escaped(text):
    result = {text: [text, (1, 0.25, 2.0), None, True]}
    assert to_text(result) == json.dumps(result, separators=(",", ":"))
