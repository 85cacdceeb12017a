from typing import Literal

import pytest

from tests.support.businesses.playing import played, solved_by, started


def grade(name, right, sent, keep=str, hint=str, start=None):
    """Of an agent that sends one value for a parameter, where `solve` sends another."""

    def record(state, value):
        state["kept"] = keep(value)

    scope = {"record": record, "hint": hint}
    exec(f"def write(state, {name}: hint): record(state, {name})", scope)
    scope["write"].__doc__ = f"Write it down.\n\nArgs:\n    {name}: Anything, or else on hold."
    state = {"kept": start, "staff": ["Ada Lovelace"], "earlier": "Call them back."}
    episode = started(solved_by(lambda tools, _: tools.write(right), [scope["write"]], state))
    return played(episode, ("write", {name: sent})).grade()


@pytest.mark.parametrize(
    ("keep", "start"),
    [
        (str, ""),
        (str.upper, ""),
        (lambda text: f"Ann wrote: {text}", ""),
        (lambda text: ["Old.", text], ["Old."]),
        (lambda text: {"Door is stuck", text}, {"Door is stuck"}),
        (lambda text: [{"id": 1, "job": text}], []),
        (lambda text: {text: False}, {}),
        (lambda text: {text: False}, None),
    ],
)
def test_free_text_is_graded_by_its_words_wherever_it_is_kept(keep, start):
    texts = "check boiler", "The CHECK: boiler!", "Check the roof.", "Do not check the boiler."
    scores = [grade("job", "Check the boiler.", text, keep, start=start).score for text in texts]
    assert scores == [1, 1, 0, 0]


@pytest.mark.parametrize(("right", "sent"), [("Urgent.", "urgent"), ("Call them back.", "call them back")])
def test_a_note_is_free_text_though_it_is_one_word_or_is_there_already(right, sent):
    assert grade("note", right, sent).score == 1


def test_the_numbers_in_free_text_count():
    assert grade("note", "Take 1.5 tablets.", "Take 15 tablets.").score == 0


@pytest.mark.parametrize(
    ("name", "right", "sent"),
    [
        ("status", "refunded", "Refunded"),
        ("status", "on hold", "On-hold"),
        ("owner", "Ada Lovelace", "ada lovelace"),
        ("order_id", "big order 7", "Big Order 7"),
        ("postcode", "SW1A 1AA", "sw1a1aa"),
        ("password", "correct horse", "Correct horse!"),
        ("text", "price * count", "price / count"),
        ("note", "Call them back!", "CALL THEM BACK"),
    ],
)
def test_ids_choices_codes_and_new_spellings_are_exact(name, right, sent):
    assert [grade(name, right, text).score for text in (right, sent)] == [1, 0]


def test_two_choices_with_the_same_words_stay_apart():
    assert grade("plan", "the best one", "best one", hint=Literal["the best one", "best one"]).score == 0
