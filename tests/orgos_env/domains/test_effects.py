"""A write may change several records, and a later turn may change what an earlier one did."""

from dataclasses import replace

import pytest

from orgos_env.audit import audit
from orgos_env.core import Draw
from orgos_env.domains import DomainError, domain_env
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.checking import run
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.grammar.program import Turn
from orgos_env.domains.library import built_in
from orgos_env.domains.play.plan import Plan
from orgos_env.domains.state import DomainState
from tests.support.domains import calls_of, changed, close, find, played, solved, started, uses

HOTEL = built_in("hotel").read_text(encoding="utf-8")
CANCELS = 'sets = { status = "cancelled" }'


def hotel_with(folder, effect="room.state = 'clean'", beside=CANCELS):
    (path := folder / "inn.toml").write_text(
        HOTEL.replace(beside, f'{beside}\nalso = ["{effect}"]', 1), "utf-8"
    )
    return domain_env(path)


def world_of(episode):
    return episode.state._ledger.world


def has_two_records(episode):
    return [len(goal.ends) for goal in episode.state._plan.goals] == [2]


@pytest.fixture(scope="module")
def inn(tmp_path_factory):
    return hotel_with(tmp_path_factory.mktemp("inn"))


@pytest.fixture(scope="module")
def cancellation(inn):
    return find("act", "direct", where=has_two_records, env=inn)


def test_an_effect_on_a_linked_record_is_told_is_made_and_is_no_damage(cancellation):
    cancel, _ = calls_of(cancellation)
    assert "Also sets the room's state to clean." in cancel.__doc__
    room, done = world_of(cancellation).find(cancel.stay_id).room, solved(cancellation)
    assert world_of(cancellation).find(room).state != world_of(done).find(room).state == "clean"
    assert [(record.id, field) for record, field in world_of(done).journal] == [
        (cancel.stay_id, "status"),
        (room, "state"),
    ]
    assert done.grade().score == 1


def test_undoing_the_effect_leaves_the_goal_unmet(cancellation):
    cancel, _ = calls_of(cancellation)
    soil = {"room_id": world_of(cancellation).find(cancel.stay_id).room, "state": "dirty"}
    episode = played(cancellation, [cancel])
    assert "error" not in episode.call("set_room_state", soil)
    assert episode.grade().progress == 0


def test_the_verb_on_a_wrong_record_damages_both(cancellation):
    (cancel, _), world = calls_of(cancellation), world_of(cancellation)
    right = world.find(cancel.stay_id)
    other = next(
        stay
        for stay in world.all(type(right))
        if stay.status == "reserved" and stay.room != right.room and world.find(stay.room).state != "clean"
    )
    assert played(cancellation, [changed(cancel, stay_id=other.id)]).grade().damage == (other.id, other.room)


def test_a_verb_that_creates_may_have_an_effect_too(tmp_path):
    inn = hotel_with(tmp_path, "guest.tier = 'gold'", 'sets = { status = "reserved" }')
    episode = find("act", "direct", where=has_two_records, env=inn)
    book, _ = calls_of(episode)
    assert solved(episode).grade().score == 1
    assert world_of(solved(episode)).find(book.guest_id).tier == "gold"
    assert len(played(episode, [book, book]).grade().damage) == 1


def test_an_effect_may_be_worked_out_and_added(tmp_path):
    inn = hotel_with(tmp_path, "guest.points += nights * 50")
    episode = find("act", "direct", where=has_two_records, env=inn)
    (cancel, _), before, done = calls_of(episode), world_of(episode), solved(episode)
    stay = before.find(cancel.stay_id)
    assert "Also adds to the guest's points." in cancel.__doc__
    assert world_of(done).find(stay.guest).points == before.find(stay.guest).points + 50 * stay.nights
    assert done.grade().score == 1


def test_an_effect_that_would_go_below_zero_refuses_the_whole_call(tmp_path):
    episode = started(hotel_with(tmp_path, "guest.points -= 99999"), "answer", "direct")
    stay = episode.call("search_stays", {"status": "reserved"})["items"][0]["stay_id"]
    assert "below zero" in episode.call("cancel_stay", {"stay_id": stay})["message"]
    assert not world_of(episode).journal


def test_longer_requests_with_effects_are_solved_and_pass_the_audit(inn):
    assert all(solved(started(inn, None, "expert", seed)).grade().score == 1 for seed in range(8))
    report = audit(inn, tasks="sweep", difficulties="medium", episodes=3, strict=True)
    assert report.passed, report


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ("room.stat = 'clean'", "Did you mean state"),
        ("room.state = 'shiny'", "has no value 'shiny'"),
        ("room.state = clean", "There is no field 'clean'"),
        ("guest.tier += 5", "Only a count"),
        ("guest.points *= 2", "Give a field and its value"),
        ("guest.points += draw(1, 5)", "No draw can stand here"),
    ],
)
def test_a_mistake_in_an_effect_is_named(tmp_path, effect, message):
    with pytest.raises(DomainError, match=rf"verbs\.cancel_stay\.also\.0: .*{message}"):
        hotel_with(tmp_path, effect)


def asking(episode, *turns):
    """The episode's world, with another program."""
    plan, twin = episode.state._plan, episode.fork()
    scene = plan.scene.fork(0)
    scene.program = scene.program._replace(turns=tuple(map(Turn, turns)))
    dry_run = run(scene, plan.salt)
    request = plan.request._replace(scene=scene, dry_run=dry_run, calls=dry_run.calls)
    twin.state = DomainState(Plan(plan.api, request, Draw(0)), "act")
    return twin


@pytest.fixture(scope="module")
def second_thoughts():
    """An episode, its clause that gives a room a state, and a like one that gives it the third."""
    episode = find("act", "direct", where=uses("set_room_state"))
    (first,) = episode.state._plan.scene.program.clauses
    term, room = first.arguments.terms["state"], world_of(episode).find(first.subject.value)
    (third,) = set(term.field.pool) - {term.value, room.state}
    arguments = Arguments(first.verb, first.verb.says[0], {"state": Stated(term.field, third)})
    return episode, first, replace(first, arguments=arguments)


def test_a_later_turn_may_write_a_field_again(second_thoughts):
    episode, *clauses = second_thoughts
    episode = asking(episode, *([clause] for clause in clauses))
    first, second, _ = calls_of(episode)
    assert first.state != second.state
    assert played(episode, [first, second, close()]).grade().score == 1
    assert played(episode, [second, close()]).grade().score == 1
    for calls in ([first], [second, first]):
        grade = played(episode, calls).grade()
        assert (grade.success, grade.progress, grade.damage) == (False, 0.5, ())


def test_a_value_that_neither_turn_asks_for_is_still_a_slip(second_thoughts):
    episode, *clauses = second_thoughts
    episode = asking(episode, *([clause] for clause in clauses))
    first, second, _ = calls_of(episode)
    astray = changed(first, state=world_of(episode).find(first.room_id).state)
    assert played(episode, [first, astray, second, close()]).grade().breakdown["precision"] == 0


def test_one_turn_never_writes_a_field_twice(second_thoughts):
    episode, *clauses = second_thoughts
    with pytest.raises(Misfit):
        asking(episode, clauses)
