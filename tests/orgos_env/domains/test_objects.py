"""An argument may be a list of objects."""

import pytest

from orgos_env.audit import audit
from orgos_env.core import Draw
from orgos_env.domains import DomainError, domain_env
from tests.support.domains import calls_of, changed, close, find, played, solved, started, uses
from tests.support.own_domains import write_parts
from tool_envs import tool_schemas


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    return domain_env(write_parts(tmp_path_factory.mktemp("parts")))


@pytest.fixture(scope="module")
def order(parts):
    return find("act", "direct", where=uses("place_order"), env=parts)


def test_the_schema_shows_each_member(parts):
    (place,) = [each["function"] for each in tool_schemas(parts) if each["function"]["name"] == "place_order"]
    assert place["parameters"]["properties"]["lines"]["items"] == {
        "type": "object",
        "properties": {
            "part_id": {"type": "string", "description": "The part id."},
            "quantity": {"type": "integer", "description": "The quantity."},
            "finish": {"type": "string", "enum": ["plain", "zinc"], "description": "The finish."},
        },
        "required": ["part_id", "quantity", "finish"],
    }


def test_the_right_list_scores_1_and_any_wrong_item_fails(order):
    place, _ = calls_of(order)
    assert played(order, [place, close()]).grade().score == 1
    *others, last = place.lines
    assert all(
        f"{each['part_id']} (quantity {each['quantity']}," in order.state.briefing for each in place.lines
    )
    world = order.state._plan.scene.world
    part = next(each for each in world.ids(type(world.find(last["part_id"]))) if each != last["part_id"])
    wrong = [
        [*others, last | {"part_id": part}],
        [*others, last | {"quantity": 99}],
        others,
        [*place.lines, last],
    ]
    for lines in wrong:
        grade = played(order, [changed(place, lines=lines)]).grade()
        assert grade.progress == 0
        assert grade.damage


def test_an_id_in_an_object_must_exist_and_counts_as_a_reference(order):
    place, _ = calls_of(order)
    assert list(place.references()) == [place.buyer, *(each["part_id"] for each in place.lines)]
    refused = played(order, [changed(place, lines=[place.lines[0] | {"part_id": "P-0001"}])])
    assert (refused.trace[0].error, refused.grade().damage) == ("not_found", ())


def test_the_action_space_and_random_play_draw_objects(parts, order):
    space = parts().action_space
    space.seed(0)
    drawn = [each for each in (space.sample() for _ in range(60)) if each.operation == "place_order"]
    assert drawn
    assert all(
        each.lines and space.contains({"operation": "place_order", "args": each.arguments()})
        for each in drawn
    )
    assert "error" not in order.fork().step(order.random_action(Draw(0), ["place_order"]))


def test_every_difficulty_is_solved_and_the_audit_passes(parts):
    for level in ("direct", "easy", "medium", "hard"):
        assert all(solved(started(parts, None, level, seed)).grade().score == 1 for seed in range(6))
    report = audit(parts, tasks="act", difficulties="easy", episodes=4, strict=True)
    assert report.passed, report


def test_a_list_is_answered_in_order_and_tags_in_any(parts):
    for field, in_any_order in (("bins", False), ("uses", True)):

        def asks(episode, field=field):
            answer = episode.state._plan.rehearsal.answer
            return answer and answer.field.name == field and len(answer.value) > 1

        episode = find("answer", "direct", where=asks, env=parts)
        items = episode.state._plan.rehearsal.answer.value
        for given, passes in ((items, True), (items[::-1], in_any_order)):
            grade = played(episode, [*calls_of(episode)[:-1], close(answer=list(given))]).grade()
            assert grade.success == passes


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('to = "part"', 'to = "parts"', r"lines\.of\.fields\.part\.to: .*Did you mean part"),
        (
            '{ type = "count", range = [2, 40] }',
            '{ type = "note" }',
            r"lines\.of: quantity must be a single value",
        ),
        (
            '{ type = "company" }',
            '{ type = "object", fields = { a = { type = "flag" } } }',
            "only be the `of`",
        ),
        (
            '{ status = "sent" }',
            "{ lines = [{ quantity = 2 }] }",
            r"sets\.lines: An object has no fixed values",
        ),
    ],
)
def test_a_mistake_in_an_object_is_named(tmp_path, old, new, message):
    with pytest.raises(DomainError, match=message):
        domain_env(write_parts(tmp_path, old, new))
