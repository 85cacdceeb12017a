"""A result's text."""

import json

import pytest

from orgos_env.core.result import to_text


@pytest.mark.parametrize("text", ["plain", 'a "b"\n', "\x1b[2J", "Zoë", "\U0001f600", "\ud800"])
def test_a_result_is_compact_ascii_json_whatever_it_holds(text):
    result = {text: [text, (1, 0.25, 2.0), None, True]}
    assert to_text(result) == json.dumps(result, separators=(",", ":"))
