"""One message that asks separate things of different tools."""

from functools import cache

import pytest

from orgos_env import Say
from orgos_env.core import Episode
from orgos_env.core.answers import Amount
from orgos_env.core.chat import Expected
from orgos_env.core.chat.reader import read_reply
from orgos_env.core.following import replay
from orgos_env.domains import domain_env
from tests.support.domains import calls_of, close, played, started
from tool_envs.data.parallel import in_turns

ASKED = "What's the fare to Oslo, how far is Bergen, and what's the status of trip T-12?"
THREE = Expected(
    "answer",
    ASKED,
    "",
    parts=[
        Expected("answer", ASKED, "The fare to Oslo: $40.", Amount(40, "$")),
        Expected("answer", ASKED, "The distance to Bergen: 310 km.", Amount(310, "km")),
        Expected("answer", ASKED, "The status of trip T-12 is booked.", "booked", ["booked", "cancelled"]),
    ],
)


@cache
def starts(kind):
    simulator = domain_env("hotel.chat").simulator
    episodes = (Episode(simulator, simulator.key(seed, None, "direct")) for seed in range(1000))
    topics = ((each, each.chat.given.script.exchanges[0].topic) for each in episodes)
    found = (each for each, topic in topics if topic.form == "errands" and topic.kinds == (kind,))
    return [next(found) for _ in range(5)]


@pytest.mark.parametrize("kind", ["act", "answer"])
def test_the_calls_go_to_different_tools_in_one_message_and_each_is_needed(kind):
    for start in starts(kind):
        solved = start.fork().play(start.reference())
        *calls, reply = [step.action for step in solved.trace]
        assert solved.grade().score == 1
        assert len({call.operation for call in calls}) > 1
        serial = [message for at in range(len(calls)) for message in ({"tool_calls": [at]}, {})]
        assert len(in_turns(start, solved.trace, [*serial, {}, {}])[0]["tool_calls"]) == len(calls)
        for at in range(len(calls)):
            assert not start.fork().play(replay([*calls[:at], *calls[at + 1 :], reply])).grade().success


def test_a_reply_that_leaves_out_an_answer_fails():
    for start in starts("answer"):
        *calls, reply = [step.action for step in start.fork().play(start.reference()).trace]
        shorter = Say(text=reply.text.rpartition("\n")[0])
        assert not start.fork().play(replay([*calls, shorter])).grade().success


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("Oslo costs $40, Bergen is 310 km away, and the trip is booked.", True),
        ("1. **$40**\n2. **310 km**\n3. Booked", True),
        ("T-12 is booked. The result for Bergen is 310 kilometres. The answer for the fare is $40.00.", True),
        ("Oslo costs $40, and the trip is booked.", False),
        ("Oslo costs $45, Bergen is 310 km away, and the trip is booked.", False),
        ("Oslo costs $40 or $45, Bergen is 310 km away, and the trip is booked.", False),
        ("Oslo costs $40, Bergen is 310 km away, and the trip is cancelled.", False),
        ("The fare to Oslo is 310. The distance to Bergen is 40. The trip is booked.", False),
    ],
)
def test_a_reply_must_give_every_value_in_any_ordinary_way(text, passes):
    assert read_reply(text, THREE).passed == passes


@pytest.mark.parametrize("domain", ["hotel", "physics_lab", "geology"])
def test_a_ticket_with_several_questions_needs_every_call_and_every_answer_in_order(domain):
    episodes = (started(domain, "answer", "direct", seed) for seed in range(40))
    several = [each for each in episodes if each.state.is_served_at_once()]
    assert len(several) >= 4
    for start in several:
        *calls, closing = calls_of(start)
        first, *others = closing.answer.split("; ")

        def passes(made, answer, start=start):
            return played(start, [*made, close(answer=answer)]).grade().success

        assert len({call.operation for call in calls}) > 1
        assert passes(calls[::-1], closing.answer)
        assert passes(calls, start.state.last_words())
        assert not passes(calls[1:], closing.answer)
        for wrong in (None, first, "; ".join(others), "; ".join([*others, first])):
            assert not passes(calls, wrong)
