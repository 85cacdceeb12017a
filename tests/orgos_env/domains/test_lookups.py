"""A lookup's fractions, and the questions that it only nearly answers."""

import json
import re

import pytest

from orgos_env.core import Episode, Say
from orgos_env.domains import DomainError, domain_env, list_domains
from tool_envs import tool_schemas

BANK = """
format = 1
name = "bank"
about = "a savings bank"
style = { naming = "verb_noun", money = "decimal", results = "objects" }

[lookups.quote_interest]
does = "Quote the interest on a bond."
takes.town = { type = "city" }
takes.rate = { type = "number", range = [1, 9], step = 0.05, unit = "%", fraction = true }
takes.tax = { type = "number", range = [5, 30], step = 1, unit = "%", fraction = true, default = 20 }
gives = { type = "money", range = [10, 900] }
formula = "100 * rate + draw(1, 9)"
says = ["the interest on a bond in {town} at {rate}[, taxed at {tax}]"]
no_tool = ["the exit fee on a bond[ in {town}]"]
"""


def bank(tmp_path, text=BANK, chat=True):
    (path := tmp_path / "bank.toml").write_text(text)
    return domain_env(path, chat=chat)


def starts(env):
    return (Episode(env.simulator, env.simulator.key(seed, None, "direct")) for seed in range(24))


@pytest.mark.parametrize("chat", [False, True])
def test_a_percentage_is_said_as_one_and_sent_as_a_fraction(tmp_path, chat):
    checked = 0
    for start in starts(bank(tmp_path, chat=chat)):
        first, *rest = start.fork().play(start.reference()).trace
        said = re.findall(r"at ([\d.]+)%", start.state.briefing)
        if len(rest) == len(said) == 1 and "result" in first.message and not rest[0].action.declines():
            assert first.action.rate == round(float(said[0]) / 100, 4)
            assert 1 <= json.loads(first.message)["result"] - 100 * float(said[0]) <= 9
            start.step(first.action.model_copy(update={"rate": float(said[0])}))
            start.step(rest[0].action)
            assert not start.grade().success
            checked += 1
    assert checked


def test_a_reply_may_give_the_fraction_that_was_sent(tmp_path):
    text, passed = BANK.replace('"money", range = [10', '"number", range = [0'), []
    for start in starts(bank(tmp_path, text)):
        call, *rest = (step.action for step in start.fork().play(start.reference()).trace)
        if len(rest) == 1 and not rest[0].declines():
            result = start.step(call)["result"]
            start.step(Say(text=f"Going by {call.rate}, the result is {result}."))
            passed.append(start.chat.verdicts[0].passed)
    assert set(passed) == {True}


def test_the_schema_says_that_it_is_a_fraction(tmp_path):
    (tool,) = tool_schemas(bank(tmp_path))
    tax = tool["function"]["parameters"]["properties"]["tax"]
    assert tax == {"type": "number", "description": "The tax, as a fraction. Default: 0.2."}


def test_a_near_miss_must_be_declined_and_never_has_a_value_that_its_wording_lacks(tmp_path):
    asked = [each for each in starts(bank(tmp_path)) if "exit fee" in each.state.briefing]
    assert asked
    for start in asked:
        assert (start.chat.turns[0].kind, "%" in start.state.briefing) == ("no_tool", False)
        for text, passes in [("Sorry, I have no tool for that.", True), ("The exit fee is $120.", False)]:
            episode = start.fork()
            episode.step(Say(text=text))
            assert episode.chat.verdicts[0].passed == passes


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("a bond[ in {town}]", "{bond}", r"quote_interest\.no_tool\.0: .*placeholder"),
        ('step = 0.05, unit = "%"', "step = 0.05", r'takes\.rate: .*unit = "%"'),
        (
            'type = "money", range = [10, 900]',
            'type = "number", range = [1, 9], unit = "%", fraction = true',
            r"gives\.fraction: Only",
        ),
    ],
)
def test_a_mistake_is_named_by_its_key(tmp_path, old, new, problem):
    with pytest.raises(DomainError, match=problem):
        bank(tmp_path, BANK.replace(old, new))


def test_every_built_in_lookup_has_near_misses():
    lookups = [each for name in list_domains() for each in domain_env(name)._domain.lookups]
    assert [each.name for each in lookups if not each.near_misses] == []
