"""Each aim's goals are checked against the world as a reader of the request would work them out."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest

from orgos_env.domains import DIFFICULTIES, domain_env
from orgos_env.domains.grammar.aims.choosing import AIMS
from orgos_env.domains.grammar.aims.doubts import Quoted
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.parts.layers import is_caught
from orgos_env.domains.grammar.parts.rules import Ban
from tests.support.domains import calls_of, changed, played, solved, started

NAMES = {aim.name for aim in AIMS}


@cache
def only(aim, name="hotel"):
    """A domain whose requests are this aim alone."""
    knobs = {"clauses": (1, 1), "aims": 1, "calls": (3, 60), "faults": 0, "orders": 0, "superseded": False}
    level = replace(DIFFICULTIES["master"], without=NAMES - {aim}, **knobs)

    class Only(domain_env(name)):
        difficulties = {"one": level}

    for task in Only.simulator.tasks.values():
        task._offers["one"] = True  # One aim alone may have no combination of parts to keep for `transfer`.
    return Only


def cases(aim, task, name="hotel", seeds=8):
    episodes = (started(only(aim, name), task, "one", seed) for seed in range(seeds))
    found = [each for each in episodes if aim in each.state.tags and not each.state._plan.reasons]
    assert len(found) >= seeds // 3
    return [(each, each.state._plan, each.state._plan.scene.program.clauses[0]) for each in found]


def is_allowed(plan, verb, subject, **values):
    call = subject._replace(values={**subject.values, **values})
    bans = [rule for rule in plan.scene.program.rules(verb) if isinstance(rule, Ban)]
    return not any(is_caught(plan.scene, call, ban.layers) for ban in bans)


def own(plan, clause):
    return [goal for goal in plan.goals if goal.verb is clause.verb]


@pytest.mark.parametrize("level", ["expert", "master"])
def test_a_request_is_mostly_one_piece_of_work_with_an_aim(level):
    scenes = [
        started("hotel", task, level, seed).state._plan.scene
        for task in ("act", "sweep")
        for seed in range(5)
    ]
    assert sum(any(NAMES & shape for shape in each.shapes) for each in scenes) >= 9
    sizes = [len(each.program.clauses) for each in scenes]
    assert max(sizes) <= 2
    assert sizes.count(1) >= 6


def test_an_id_can_be_checked_against_a_description_that_needs_a_link():
    scene = started("ml_platform", "act", "direct").state._plan.scene
    scene = replace(scene, level=DIFFICULTIES["master"])
    drawn = 0
    for table in scene.domain.visible:
        if Quoted.fits(fork := scene.fork(0, [Quoted]), Need(table, depth=0)):
            with suppress(Misfit):
                drawn += Quoted.draw(fork, Need(table, depth=0)).table is table
    assert drawn


def test_a_chat_has_aims_and_its_reference_scores_1():
    episodes = [started(domain_env("hotel", chat=True), None, "master", seed) for seed in range(4)]
    assert any(NAMES & set(each.plan.tags) for one in episodes for each in one.state._script.exchanges)
    assert all(solved(each).grade().score == 1 for each in episodes)


def test_the_best_of_a_few_is_the_cheapest_that_the_handbook_allows():
    for episode, plan, clause in cases("best of a few", "act"):
        (goal,), rooms = own(plan, clause), clause.arguments.terms["room"].options
        rates = {room.value: plan.scene.world.find(room.value).rate for room in rooms}
        allowed = [room for room in rates if is_allowed(plan, goal.verb, goal.subject, room=room)]
        assert rates[goal.subject.values["room"]] == min(map(rates.get, allowed))
        assert [rates[room] for room in allowed].count(rates[goal.subject.values["room"]]) == 1
        *before, move, closing = calls_of(episode)
        dearest = changed(move, room_id=max(rates, key=rates.get))
        assert not played(episode, [*before, dearest, closing]).grade().success


def test_a_forbidden_record_takes_no_place_among_the_most_urgent():
    for _, plan, clause in cases("the most urgent", "sweep", "accounts_payable"):
        allowed = [each.id for each in clause.sweep.subjects if is_allowed(plan, clause.verb, each)]
        allowed.sort(key=lambda each: plan.scene.world.find(each).due)
        assert {goal.record for goal in plan.goals} == set(allowed[: clause.limit])
        dues = [plan.scene.world.find(each).due for each in allowed]
        assert dues[clause.limit - 1] not in dues[clause.limit :]
        assert " all its " not in plan.text


def test_an_amount_stops_at_the_limit_unless_an_exception_applies():
    for _, plan, clause in cases("as near as allowed", "sweep"):
        asked = clause.arguments.values["points"]
        for goal in plan.goals:
            given = goal.subject.values["points"]
            assert is_allowed(plan, goal.verb, goal.subject)
            assert given == asked or not is_allowed(plan, goal.verb, goal.subject, points=given + 1)
        assert any(goal.subject.values["points"] < asked for goal in plan.goals)


def test_each_record_comes_to_the_target():
    for _, plan, clause in cases("up to a target", "sweep", "subscriptions"):
        (term,) = clause.arguments.terms.values()
        totals = {plan.rehearsal.world.find(goal.record)[term.total.at] for goal in own(plan, clause)}
        assert totals == {term.target}


def test_an_id_that_contradicts_a_day_or_a_figure_needs_a_question_and_a_name_wins_without_one():
    seen = set()
    for episode, _, clause in cases("an id to check", "act", "accounts_payable", seeds=30):
        (pick,) = (each for each in (clause.subject, *clause.arguments.picks()) if isinstance(each, Quoted))
        calls = calls_of(episode)
        silent = [call for call in calls if call.arguments().get("field") != "which"]
        assert played(episode, silent).grade().success != (pick.mistaken and pick.open)
        seen.add((pick.open, pick.value == pick.quoted) if pick.mistaken else None)
    assert seen == {None, (False, False), (True, False), (True, True)}


def test_to_defer_a_record_holds_it_up_so_that_no_work_on_it_follows():
    verbs = started("accounts_payable", "act", "direct").state._plan.scene.domain.verbs
    assert [verb.halts for verb in verbs if verb.adds and "defer" in verb.name.lower()] == [True]
