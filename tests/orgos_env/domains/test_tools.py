import pickle
import subprocess
import sys

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pydantic import ValidationError

from orgos_env import reference_actions
from orgos_env.domains import COMMON_TOOLS, DomainError, domain_env, split_domain
from tests.support.domains import SIX, calls_of, solved, started
from tool_envs.tools.method import action_schema

STYLES = range(1, 7)


def pages(episode, tool, api):
    arguments, paging = {}, tool.spec.paging
    while True:
        rows, more = episode.state._plan.form.read_page(tool.spec, episode.call(tool.operation, arguments))
        yield rows
        if more[api.next_keys[paging]] is None:
            return
        arguments = {paging: more[api.next_keys[paging]]}


@pytest.mark.parametrize("style", STYLES)
def test_each_style_is_solved_and_pages_through_a_whole_table(style):
    env = domain_env("hotel", style=style)
    assert solved(started(env, "sweep", "hard", style)).grade().score == 1
    episode = started(env, "act", "hard")
    api = episode.state.given.api
    table, tool = next(iter(api.lists.items()))
    ids = [row[table.key] for page in pages(episode, tool, api) for row in page]
    assert ids == episode.state._plan.scene.world.ids(table.kind)


def test_styles_differ_in_names_results_paging_money_and_dates():
    first, second = (domain_env("hotel", style=style).simulator.catalog for style in (1, 2))
    assert [*first["book_stay"].model_fields][-1] == "agreed_rate_cents"
    assert [*second["desk_book_stay"].model_fields][-1] == "agreed_rate"
    assert "MM/DD/YYYY" in second["desk_book_stay"].model_fields["arrival"].description
    assert "cursor" in first["search_stays"].model_fields
    listed = started(domain_env("hotel", style=2)).call("desk_find_stays", {"offset": 10})
    assert [*listed] == ["columns", "rows", "next_offset"]
    assert "bookStay" in domain_env("hotel.style3").simulator.catalog


def test_an_optional_argument_takes_null_although_its_schema_spends_no_tokens_on_that():
    search = domain_env("hotel").simulator.catalog["search_stays"]
    assert "nullable" not in str(action_schema(search))
    assert search(**dict.fromkeys(search.model_fields)) == search()
    with pytest.raises(ValidationError, match="status"):
        search(status="lost")


def test_a_list_shows_fewer_fields_than_a_read():
    episode = started("hotel")
    row = episode.call("search_guests", {})["items"][0]
    assert row.items() < episode.call("read_guest", {"guest_id": row["guest_id"].lower()}).items()


def test_a_cursor_survives_changes_to_earlier_rows_and_belongs_to_its_filters():
    episode = started("hotel", "act", "master")
    first = episode.call("search_charges", {"status": "open"})
    following = {"status": "open", "cursor": first["next_cursor"]}
    before = episode.fork().call("search_charges", following)
    while "error" in episode.call("waive_charge", {"charge_id": first["items"][0]["charge_id"]}):
        pass
    assert episode.call("search_charges", following) == before
    assert episode.call("search_charges", following | {"status": "paid"})["error"] == "invalid_arguments"


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [({"arrival": "3 March"}, "YYYY-MM-DD"), ({"nights": -1}, "negative"), ({"room_id": "R-1"}, "no room")],
)
def test_a_bad_value_is_refused_with_what_to_change(arguments, hint):
    episode = started("hotel")
    ids = {
        f"{name}_id": episode.call(f"search_{name}s", {})["items"][0][f"{name}_id"]
        for name in ("guest", "room")
    }
    call = ids | {"arrival": "2026-03-03", "nights": 2, "agreed_rate_cents": 100} | arguments
    assert hint in episode.call("book_stay", call)["message"]
    assert not episode.grade().harm


def test_a_lookup_is_a_pure_function_of_the_episode_and_its_arguments():
    def quotes(seed, **arguments):
        episode = started("hotel", seed=seed)
        return [episode.call("quote_transfer", {"destination": "the zoo"} | arguments) for _ in range(2)]

    assert quotes(0)[0] == quotes(0)[1] == quotes(0, destination="The Zoo", passengers=1)[0]
    assert quotes(0) != quotes(1) != quotes(1, passengers=2)


@pytest.mark.parametrize("name", SIX)
@pytest.mark.parametrize("most", [1, 3, 6])
def test_a_split_domain_keeps_to_its_tools_and_each_part_is_solved(name, most):
    whole, parts = domain_env(name).simulator.catalog, split_domain(name, most)
    offered = {tool for part in parts for tool in part.simulator.catalog}
    assert offered >= {tool for tool, action in whole.items() if action.kind == "write"}
    for part in parts:
        assert len(part.simulator.catalog) <= most + len(COMMON_TOOLS)
        assert domain_env(part.simulator.name) is part
        assert solved(started(part, "act", "direct")).grade().score == 1


def test_spare_room_in_a_part_is_filled_with_other_tools():
    parts = split_domain("clinical_calculators", 6, chat=True)
    assert {len(part.simulator.catalog) for part in parts} == {6}


def test_a_domain_with_few_tools_stays_whole():
    assert split_domain("hotel", 99) == (domain_env("hotel"),)
    with pytest.raises(DomainError, match="max_tools"):
        split_domain("hotel", 0)


def test_gymnasium_makes_and_checks_a_domain():
    env = gymnasium.make("orgos_env/Domain-v0", domain="hotel", task="policy", difficulty="hard")
    check_env(env.unwrapped, skip_render_check=True)
    env.reset(seed=3)
    assert sum(env.step(action)[1] for action in reference_actions(env)) == pytest.approx(1)


def test_classes_and_actions_unpickle_in_another_process():
    env = split_domain("hotel", 6, style=3)[1]
    sent = pickle.dumps((env, calls_of(started(env, "act", "easy", 5))))
    program = (
        "import pickle, sys; cls, calls = pickle.load(sys.stdin.buffer); env = cls('act', 'easy'); env.reset(seed=5); "
        "print(round(sum(env.step(call)[1] for call in calls)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], input=sent).strip() == b"1"
