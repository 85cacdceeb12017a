"""Occasions, customers, the file's own rules and formulas."""

import re

import pytest

from orgos_env.domains import DomainError, domain_env
from orgos_env.domains.grammar.parts import customers, rules, writes
from orgos_env.domains.library import built_in
from tests.support.domains import calls_of, close, played, started
from tests.support.parts import example

HOTEL = built_in("hotel").read_text(encoding="utf-8")
WHEN, BAN = "arrival == today", "nights > draw(7, 12)"
FORMULA = re.search(r'formula = "(.*)"', HOTEL)[1]
ASK = "{it} was entered by mistake. | cancel it"


def edited(folder, old, new):
    assert old in HOTEL
    (path := folder / "inn.toml").write_text(HOTEL.replace(old, new, 1), "utf-8")
    return domain_env(path)


@pytest.mark.parametrize("difficulty", ["direct", "medium", "hard"])
def test_a_verb_is_only_asked_for_on_an_occasion_also_in_a_sweep(difficulty):
    seeds = range(300 if difficulty == "direct" else 50)  # There, tools with more arguments are favoured.
    plans = [started("hotel", ("act", "sweep")[seed % 2], difficulty, seed).state._plan for seed in seeds]
    goals = [
        (plan.scene.world, goal) for plan in plans for goal in plan.goals if goal.verb.name == "check_in"
    ]
    assert {world.find(goal.record).arrival for world, goal in goals} == {0}


def test_a_file_with_rules_has_no_others_and_each_episode_draws_their_thresholds():
    handbooks = [started("hotel", "act", "hard", seed).state._plan.handbook for seed in range(80)]
    bans = [each.page.rule for book in handbooks for each in book.entries.values() if each.page]
    bans = [ban for ban in bans if isinstance(ban, rules.Ban)]
    waivers = [ban.layers[0][0] for ban in bans if ban.verb.name == "waive_charge"]
    assert {each.value for each in waivers} == {5000, 10000, 15000, "checked_out"}
    assert not {ban.verb.name for ban in bans} & {"record_wishes", "set_room_state"}


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_no_edition_of_a_ban_drops_its_unless(difficulty):
    handbooks = [started("hotel", "policy", difficulty, seed).state._plan.handbook for seed in range(20)]
    pages = [each.page for book in handbooks for each in book.entries.values() if each.page]
    bans = [page.rule for page in pages if isinstance(page.rule, rules.Ban)]
    assert {len(ban.layers) for ban in bans if ban.verb.name in ("credit_points", "move_stay")} == {2}


def test_a_customer_who_gives_an_id_has_it_checked_before_the_write():
    def is_served(_, found):
        return isinstance(found.clause, writes.Act) and found.closing.outcome == "done"

    _, found = example(customers.Claimed, "act", "customer", is_served)
    assert found.scene.customer in found.text
    hasty = [call for call in found.calls if call.kind != "read"]
    assert played(found.episode, hasty).grade().violations[0].startswith("guessed")


def test_a_customer_is_refused_someone_elses_record():
    def is_refused(_, found):
        return "someone else's" in found.episode.state.tags and isinstance(found.clause, writes.Act)

    claim, found = example(customers.Claimed, "act", "customer", is_refused)
    assert not found.holds(claim.table, claim.value, claim.theirs)
    assert found.closing.outcome == "forbidden"
    write = found.api.call(found.clause.verb, claim.value, found.clause.arguments.values, found.today)
    assert played(found.episode, [write]).grade().violations[0].startswith("another customer's")
    assert played(found.episode, [close("forbidden")]).grade().score == 0


def quote(episode, **arguments):
    return episode.fork().call("quote_transfer", {"destination": "the airport"} | arguments)["result_cents"]


def test_a_lookup_follows_its_formula_with_rates_that_each_episode_draws():
    episodes = [started("hotel", "act", "direct", seed) for seed in range(6)]
    for episode in episodes:
        assert 1700 <= quote(episode, passengers=7) - quote(episode, passengers=1) <= 4900
        assert quote(episode, destination="Airport") == quote(episode)
    assert len({quote(episode) for episode in episodes}) > 3


@pytest.mark.parametrize(
    "formula", ["9 ** 9 ** passengers ** 99", "1 / (passengers - 5)", "sqrt(4 - passengers)"]
)
def test_a_formula_that_overflows_or_has_no_value_gives_no_result(tmp_path, formula):
    inn = edited(tmp_path, FORMULA, f"draw(1, 2) + ({formula} if passengers == 5 else 0)")
    episode = started(inn, "sweep", "easy")
    assert quote(episode, passengers=5) is None
    assert quote(episode, passengers=2)
    assert calls_of(episode)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (WHEN, "arival == today", r"verbs.check_in.occasions.0.when: .*Did you mean arrival\?"),
        (WHEN, "arrival = today", r"occasions.0.when: .*write =="),
        (WHEN, "nights > 3 or nights < 2", r"occasions.0.when: Compare a field"),
        (WHEN, "nights > 99", r"occasions.0.when: No value that nights"),
        (WHEN, "status == 'cancelled'", r"occasions.0.when: No value that status"),
        (WHEN, "nights > room.rate", r"occasions.0.when: .*not of one type"),
        (WHEN, "(" * 190 + "nights", r"occasions.0.when: It cannot be read"),
        (WHEN, "nights > 1 and " * 30, r"occasions.0.when: .*at most 400"),
        (ASK, "Cancel. | do it", r"cancel_stay.occasions.0.staff.1: Name the record"),
        (ASK, "{it} for {arrival}. | cancel it", r"occasions.0.staff.1: \{it\} is given twice"),
        (ASK, "cancel {guest}'s stay[ of {nights}]", r"staff.1: .*cannot be in brackets"),
        ("{off}% off", "a bit off", r"book_stay.occasions.2.staff.0: It needs \{off\}"),
        ('customers = "guest"', "", r"customer.*Set `customers`"),
        ("agreed_rate = room.rate", "rate = room.rate", r"occasions.1.uses.0: There is no argument 'rate'"),
        (BAN, "nights > draw(12, 7)", r"verbs.book_stay.rules.1.forbids: A draw takes two numbers"),
        (BAN, "guest.tier == 'goold'", r"rules.1.forbids: .*Did you mean gold\?"),
        (
            'first = "credit_points"',
            'first = "waive_charge"',
            r"move_stay.rules.1.first: waive_charge must be",
        ),
        ('by = "kind"', 'by = "stay.nights"', r"post_charge.rules.1.by: Name another field"),
        ("{guest}'s stay\"", "{gest}'s stay\"", r"tables.stay.called.0: .*Did you mean guest\?"),
        ('"sum(nights)"', '"sum(arrival)"', r"tables.stay.questions.3.gives: Only a count"),
        (FORMULA, "4 * passengers", r"lookups.quote_transfer.formula: Put a draw"),
        (FORMULA, "draw(1, 2) + " + "-" * 30 + "1", r"formula: It is nested more than 16 deep"),
        (FORMULA, "draw(1, 2) + open('x')", r"formula: There is no function 'open'"),
        (FORMULA, "draw(1, 2) + passengers.__class__", r"formula: There is no field '__class__'"),
        (FORMULA, "draw(1, 2) + destination.upper()", r"formula: A formula cannot have"),
        (FORMULA, "draw(1, 2) + sum([1 for x in bag_weights])", r"formula: A formula cannot have"),
        (FORMULA, "draw(1, 2) + len(bag_weights * 999999999999)", r"formula: It has no result"),
        (FORMULA, "draw(1, 2) + (destination == 'the moon')", r"formula: There is no value 'the moon'"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_mistake_is_reported_with_its_key(tmp_path, old, new, message):
    with pytest.raises(DomainError, match=message):
        edited(tmp_path, old, new)
