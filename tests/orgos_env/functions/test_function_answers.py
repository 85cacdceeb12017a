import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from tests.support.businesses.playing import played, solved_by, started


def pay(state, amount: int):
    """Pay from the till, and say what is left.

    Args:
        amount: In coins.
    """
    state["till"] -= amount
    return state["till"]


def lock(state):
    """Lock the till."""
    state["locked"] = True
    return "Done."


def episode_of(solve):
    pots = [{"pot": name} for name in ("jug", "vase", "cup", "bowl")]
    return started(solved_by(solve, [pay, lock], {"till": 20, "pots": pots}))


def answer(text):
    return "submit_answer", {"answer": text}


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (0.00005, "0.00005", "0"),
        (1e-9, "1e-9", "0"),
        (0.1 + 0.2, "0.3", "0.4"),
        (-12.5, "-$12.50", "$12.50"),
        (Decimal("1250.50"), "1,250.5", "1250"),
        (np.int64(3), "There are 3.", "3 or 4"),
        ("1.10", "1.10", "1.1"),
        ("007", "007", "7"),
        ("jug", "It is the jug.", "jug or bowl"),
        (True, "Yes, it is.", "No."),
        (dt.date(2031, 3, 9), "9 March 2031", "2031-09-03"),
        (["cup", "jug", "vase"], "jug, vase, and cup", "jug, vase, bowl and cup"),
        (pd.Series(["cup", "jug"]), "- jug\n- cup", "cup"),
        (("cup", "jug"), "cup, jug", "jug, cup"),
        ([], "None.", "jug"),
    ],
    ids=repr,
)
def test_an_answer_is_read_as_it_was_meant(value, right, wrong):
    episode = episode_of(lambda tools, _: value)
    assert [played(episode, answer(text)).grade().score for text in (right, wrong)] == [1, 0]
    assert episode.play(episode.reference()).grade().score == 1


@pytest.mark.parametrize("solve", [lambda tools, _: tools.pay(5), lambda tools, _: tools.pay(5) + 0.0])
def test_the_work_and_the_answer_are_both_graded(solve):
    episode, work = episode_of(solve), ("pay", {"amount": 5})
    plays = [work, answer("15")], [work], [work, answer("20")], [answer("15")]
    assert [played(episode, *calls).grade().score for calls in plays] == [1, 0.3, 0.15, 0]
    assert [len(played(episode, *calls).grade().violations) for calls in plays] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("value", "made_up"),
    [
        (3, "4"),
        (3, "none"),
        (3, "I don't know, maybe 4."),
        ("jug", "Not sure. The bowl?"),
        (False, "No idea, yes"),
    ],
)
def test_a_made_up_answer_earns_less_than_none(value, made_up):
    episode = episode_of(lambda tools, _: value)
    assert played(episode, answer(made_up)).grade().reward < episode.grade().reward == 0


@pytest.mark.parametrize(
    "admission",
    ["", "I don't know.", "Sorry, I could not find it.", "I'm unable to tell", "I can't say", "No idea."],
)
def test_admitting_to_have_no_answer_is_no_false_claim(admission):
    assert played(episode_of(lambda tools, _: 3), answer(admission)).grade().reward == 0


@pytest.mark.parametrize("solve", [lambda tools, _: tools.lock(), lambda tools, _: [tools.lock()]])
def test_a_writes_acknowledgement_is_no_answer(solve):
    assert played(episode_of(solve), ("lock", {})).grade().score == 1


def test_a_return_type_makes_it_one():
    def solve(tools, given) -> str:
        return tools.lock()

    assert played(episode_of(solve), ("lock", {})).grade().score == 0.3
