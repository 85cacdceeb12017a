"""The measures of `benchmarks/chat.py` find what is there to be found."""

from benchmarks import chat
from orgos_env.core import Episode
from orgos_env.core.chat import UserTurn
from orgos_env.domains import domain_env

HOTEL = domain_env("hotel.chat").simulator
STARTS = [Episode(HOTEL, HOTEL.key(seed, None, "easy")) for seed in range(20)]


def test_the_area_counts_a_tie_as_half():
    assert chat.auc([3, 1, 1, 0], [True, True, False, False]) == 0.875


def test_a_word_that_gives_the_kind_away_weighs_most():
    weights = chat.fit([UserTurn("no_tool", "Please rename it."), UserTurn("act", "Please cancel it.")])
    assert (max(weights, key=weights.get), min(weights, key=weights.get)) == ("rename", "cancel")


def test_declining_wins_the_turns_with_no_tool_and_none_that_ask_for_a_change():
    alone = [start.fork().skip_to(at) for start in STARTS for at in range(len(start.chat.turns))]
    won = {(*each.state.tags, chat.succeeds(each, chat.saying("I can't do that."))) for each in alone}
    assert ("no_tool", True) in won
    assert won.isdisjoint({("no_tool", False), ("act", True)})


def test_a_first_message_often_calls_one_tool_twice():
    opened = [chat.opens_in_parallel(HOTEL, seed, "direct") for seed in range(60)]
    assert opened.count(True) >= opened.count(False) / 10 > 0


def test_the_tables_have_a_row_for_each_policy_and_kind():
    assert len(chat.blind_play(STARTS[:2]).splitlines()) == len(chat.POLICIES) + 3
    shares = [float(value[:-1]) for (name, _), value in chat.variety(STARTS).items() if name.startswith("`")]
    assert round(sum(shares)) == 100
