"""A file shows its tools and its ids as a real API has them."""

import pickle
import re

import jsonschema
import pytest

from orgos_env.audit import audit
from orgos_env.domains import COMMON_TOOLS, DomainError, domain_env
from tests.support.domains import calls_of, changed, find, played, solved, started, uses
from tests.support.own_domains import write_parts
from tests.support.rental import RENTAL, told, write_rental
from tool_envs import tool_schemas

TICKETS, CHAT = domain_env(RENTAL), domain_env(RENTAL, chat=True)
SHOP = {"shopId": "leeds-01"}
CREDIT = "[verbs.credit]"
ADD_ITEMS = f"""
[verbs.add_items]
does = "Add items to a hire."
on = "hire"
adds = "items"
says = ["add {{items}} to {{it}}"]

{CREDIT}"""
both_channels = pytest.mark.parametrize("env", [TICKETS, CHAT])


def schemas(env):
    return {each["function"]["name"]: each["function"] for each in tool_schemas(env)}


@both_channels
def test_the_tools_are_the_files_and_no_others(env):
    own = {"members.search", "members.credit", "items.get"}
    own |= {"hires.list", "hires.get", "hires.create", "hires.cancel"}
    assert schemas(env).keys() - set(COMMON_TOOLS) == own


@both_channels
def test_a_typed_argument_is_shown_as_given_and_any_other_gets_what_it_lacks(env):
    assert schemas(env)["hires.create"] == {
        "name": "hires.create",
        "description": "Book equipment for a member.",
        "parameters": {
            "type": "object",
            "properties": {
                "shopId": {"type": "string"},
                "memberId": {"type": "string", "description": "The member id."},
                "itemIds": {"type": "array", "items": {"type": "integer"}, "description": "What is hired."},
                "from": {"type": "string", "format": "date", "description": "The first day."},
                "days": {"type": "integer", "minimum": 1, "maximum": 28, "description": "For how long."},
            },
            "required": ["shopId", "memberId", "itemIds", "from", "days"],
        },
    }


@both_channels
@pytest.mark.parametrize("level", ["direct", "medium", "expert"])
def test_the_reference_scores_1_with_calls_that_the_schemas_take(env, level):
    shown = schemas(env)
    for episode in (solved(started(env, None, level, seed)) for seed in range(6)):
        assert episode.grade().score == 1
        for call in (step.action for step in episode.trace if "." in step.action.operation):
            jsonschema.validate(call.arguments(), shown[call.operation]["parameters"])


@both_channels
def test_ids_have_the_files_forms(env):
    episode = started(env)
    hire = episode.call("hires.list", SHOP)["items"][0]
    hire = episode.call("hires.get", SHOP | {"id": hire["id"]})
    assert re.fullmatch(r"H\d{6}", hire["id"])
    assert re.fullmatch(r"mem_[0-9a-f]{8}", hire["member_id"])
    item = episode.call("items.get", SHOP | {"itemId": hire["items_ids"][0]})
    assert item["id"] == hire["items_ids"][0] in range(100_000, 1_000_000)
    assert episode.call("hires.get", SHOP | {"id": hire["id"].lower()})["error"] == "not_found"


@both_channels
def test_a_constant_is_told_and_what_is_not_simulated_passes_only_at_its_default(env):
    episode = started(env)
    assert 'shopId is "leeds-01"' in told(episode)
    assert "items" in episode.call("hires.list", SHOP | {"sort": "created"})
    for arguments in ({}, {"shopId": "york-02"}, SHOP | {"sort": "start"}):
        assert episode.call("hires.list", arguments)["error"] == "invalid_arguments"


def test_a_list_has_the_pages_that_its_arguments_give_and_all_fields_if_nothing_reads_one():
    episode = started(TICKETS, difficulty="hard")
    hires, members = episode.call("hires.list", SHOP), episode.call("members.search", SHOP)
    assert (len(hires["items"]) > 20, [*hires]) == (True, ["items"])
    assert [*members["items"][0]] == ["id", "name", "plan", "credit", "joined"]
    following = episode.call("members.search", SHOP | {"after": members["next_cursor"]})
    assert members["items"][-1]["id"] < following["items"][0]["id"]


def test_a_list_of_links_passes_in_any_order_and_only_whole():
    def books_several(episode):
        return uses("hires.create")(episode) and calls_of(episode)[-2].arguments()["itemIds"][1:]

    episode = find("act", "direct", where=books_several, env=TICKETS)
    *reads, book, closing = calls_of(episode)
    items = book.arguments()["itemIds"]
    assert played(episode, [*reads, changed(book, itemIds=items[::-1]), closing]).grade().score == 1
    assert played(episode, [*reads, changed(book, itemIds=items[1:])]).grade().progress == 0
    assert played(episode, [changed(book, itemIds=[*items, 7])]).trace[-1].error == "not_found"


def test_the_audit_swaps_ids_that_are_numbers(tmp_path):
    path = write_rental(tmp_path, '"mem_{hex:8}"', "[1000, 99999]")
    path.write_text(path.read_text().replace('"H{digits:6}"', "[1000, 99999]"))
    report = audit(domain_env(path), tasks="act", difficulties="easy", episodes=3, strict=True)
    assert report.passed, report


def test_a_link_that_is_to_be_added_is_not_there_yet(tmp_path):
    path = write_rental(tmp_path, CREDIT, ADD_ITEMS)
    path.write_text(path.read_text().replace("rows = 20", "rows = 4"))
    episodes = [started(domain_env(path), "act", "direct", seed) for seed in range(40)]
    additions = [(each, calls_of(each)[-2]) for each in episodes if uses("add_items")(each)]
    assert additions
    for episode, call in additions:
        assert {*call.items_ids}.isdisjoint(episode.call("hires.get", SHOP | {"id": call.id})["items_ids"])


def test_an_answer_of_ids_passes_in_any_order_and_fails_with_one_too_many():
    def asks_for_members(episode):
        return (calls_of(episode)[-1].answer or "").count("mem_") > 1 and len(calls_of(episode)) <= 3

    episode = find("answer", "medium", where=asks_for_members, env=TICKETS)
    *reads, closing = calls_of(episode)
    members = episode.fork().call("members.search", SHOP)["items"]
    other = next(each["id"] for each in members if each["id"] not in closing.answer)
    backwards = ", ".join(re.findall(r"mem_\w+", closing.answer)[::-1])
    assert played(episode, [*reads, changed(closing, answer=backwards)]).grade().success
    assert (
        not played(episode, [*reads, changed(closing, answer=f"{closing.answer}, {other}")]).grade().success
    )


def test_an_answer_of_ids_that_are_numbers_may_say_how_many_there_are():
    def asks_for_items(episode):
        return re.fullmatch(r"\d{6} and \d{6}", calls_of(episode)[-1].answer or "")

    episode = find("answer", "direct", where=asks_for_items, env=TICKETS)
    *reads, closing = calls_of(episode)
    answers = f"It has 2 items: {closing.answer}.", f"{closing.answer} and 123456"
    assert [played(episode, [*reads, changed(closing, answer=each)]).grade().success for each in answers] == [
        True,
        False,
    ]


@pytest.mark.parametrize("chat", [False, True])
def test_a_list_of_objects_goes_under_its_own_name(tmp_path, chat):
    tool = 'tool = { name = "orders-create", arguments = { buyer = {}, line_items = { is = "lines" } } }'
    env = domain_env(write_parts(tmp_path, 'creates = "order"', f'creates = "order"\n{tool}'), chat=chat)
    lines = schemas(env)["orders-create"]["parameters"]["properties"]["line_items"]
    assert [*lines["items"]["properties"]] == ["part_id", "quantity", "finish"]
    episode = find(None, "direct", where=uses("orders-create"), env=env)
    assert solved(episode).grade().score == 1
    *before, create = calls_of(episode)[: [each.kind for each in calls_of(episode)].index("write") + 1]
    more = [each | {"quantity": each["quantity"] + 1} for each in create.arguments()["line_items"]]
    assert played(episode, [*before, changed(create, line_items=more)]).grade().damage


def test_another_style_derives_its_tools_and_keeps_those_left_out():
    other = schemas(domain_env(RENTAL, style=2))
    assert (other.keys() & schemas(TICKETS), len(other)) == ({*COMMON_TOOLS}, len(schemas(TICKETS)))


def test_an_episode_pickles_with_its_calls():
    episode = solved(started(TICKETS))
    assert pickle.loads(pickle.dumps(episode)).trace == episode.trace


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            'is = "member" }\nitemIds',
            'is = "membr" }\nitemIds',
            r"arguments\.memberId: .*Did you mean member",
        ),
        (', amount = { is = "credit" }', "", r"verbs\.credit\.tool\.arguments: None stands for credit"),
        ("status = {}", 'status = { is = "member" }', r"list\.arguments\.status: 'memberId' stands for the"),
        ("maximum = 28", "maximum = 7", r"verbs\.book\.tool\.arguments\.days: Its schema refuses"),
        ('type = "integer"', 'type = "whole"', r"verbs\.book\.tool: "),
        ('"hires.cancel"', '"hires.get"', r"verbs\.cancel\.tool\.name: tables\.hire\.read has the same name"),
        ('"hires.cancel"', '"close_request"', "A tool that every domain has"),
        ('is = "query"', 'is = "page"', r"member\.list\.arguments: A list turns its pages in one way"),
        ("{hex:8}", "{hexa:8}", r"tables\.member\.ids: .*Did you mean hex"),
        ("mem_{hex:8}", "member", r"tables\.member\.ids: Give a form such as"),
        ("[100000, 999999]", "[1, 50]", r"tables\.item\.ids: This allows 50 ids"),
        ('ids = "H{digits:6}"', "", r"tables\.hire: A table needs either `prefix` or `ids`"),
    ],
)
def test_a_mistake_is_named_by_its_key(tmp_path, old, new, message):
    with pytest.raises(DomainError, match=message):
        domain_env(write_rental(tmp_path, old, new))
