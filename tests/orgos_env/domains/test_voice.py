import ast
import re
from pathlib import Path

import pytest

from orgos_env.core import Draw
from orgos_env.domains import domain_env, grammar
from orgos_env.domains.difficulty import PARTS
from orgos_env.domains.voice.messages import message
from orgos_env.domains.voice.speech import Speech
from orgos_env.domains.voice.typos import mistyped
from tests.support.domains import find, started, uses


def is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def strings(node):
    """All but docstrings and the messages of a programmer's errors."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not isinstance(node, ast.Raise) and not is_docstring(node):
        for child in ast.iter_child_nodes(node):
            yield from strings(child)


def english(source):
    return [text for text in strings(ast.parse(source)) if re.search(r"[a-z] (?!\|)|(?<!\|) [a-z]", text)]


def test_the_grammar_has_no_english_but_the_names_of_its_parts():
    assert english('"""A docstring."""\nx = f"the {y}"\nz = "a b"\nraise TypeError("No good.")') == [
        "the ",
        "a b",
    ]
    files = Path(grammar.__file__).parent.rglob("*.py")
    assert {text for file in files for text in english(file.read_text(encoding="utf-8"))} <= PARTS.keys()


def test_each_tone_has_other_words_for_the_same_values():
    plan = find("act", "direct", where=uses("post_charge")).state._plan
    (turn,) = plan.scene.program.turns
    tones = ("plain", "terse", "chatty", "annoyed", "hasty")
    texts = {message(Speech(plan.scene, plan.today, Draw(0), tone), turn) for tone in tones}
    assert len(texts) == len(tones)
    assert all(words in text for *_, words in plan.said for text in texts)


def test_typing_mistakes_spare_values_and_quotations():
    text = 'Could you book the car to The Airport with the note "the usual, please" and tell them that. ' * 20
    typed = mistyped(text, ["the airport"], Draw(0))
    assert {"teh", "adn"} & set(typed.split())
    assert typed.count("The Airport") == typed.count('"the usual, please"') == 20


@pytest.mark.parametrize("name", ["hotel", "freight"])
def test_a_request_dictates_no_steps_and_refers_to_none(name):
    for seed in range(30):
        text = started(name, None, ("hard", "expert")[seed % 2], seed).state._plan.text
        assert not re.search(r"(?i)\blook up\b|\bthen\b|\bstep \d|that that|of the \w+ of the", text), text


def test_a_name_beside_an_id_is_the_records_own_and_does_not_tell_whether_it_exists():
    exists = set()
    for seed in range(150):
        plan = started("hotel", "act", "direct", seed).state._plan
        for name, guest_id in re.findall(r"(\w+ \w+) \((G-\d+)\)", plan.text):
            guest = plan.scene.world.find(guest_id)
            exists.add(guest is not None)
            assert guest is None or guest.name.endswith(name)
    assert exists == {True, False}


def test_a_rise_has_its_sign_and_a_level_has_none():
    plan = started("hotel", "act", "direct").state._plan
    lookups = domain_env("epidemiology")._domain.lookups
    (takes,) = (each.takes for each in lookups if "temp_anomaly" in each.takes)
    speech = Speech(plan.scene, plan.today, Draw(0))
    assert [speech.value(takes[name], 20)[0] for name in ("temp_anomaly", "lat")] == ["+", "0"]
