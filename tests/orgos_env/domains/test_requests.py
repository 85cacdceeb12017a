import re
from dataclasses import replace
from statistics import fmean
from types import SimpleNamespace

import pytest

from orgos_env.audit import audit
from orgos_env.domains import DIFFICULTIES, domain_env, split_domain
from orgos_env.domains.difficulty import PARTS
from orgos_env.domains.grammar.drawing.checking import _differs, reserved
from orgos_env.domains.grammar.solving.rehearsal import Upshot
from tests.support.domains import SIX, calls_of, close, find, played, solved, started


@pytest.mark.parametrize("name", SIX)
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_the_reference_scores_1_within_the_difficultys_calls(name, difficulty):
    fewest, most = DIFFICULTIES[difficulty].calls
    for seed, task in enumerate(domain_env(name).simulator.offered(difficulty)):
        episode = solved(started(name, task, difficulty, seed, ("train", "test", "transfer")[seed % 3]))
        assert episode.grade().score == 1
        assert (1 if episode.state._plan.reasons else fewest) <= len(episode.trace) <= most
        assert not re.search(r"[{}\[\]\x00-\x09]|None|  | [,.]|\.\.", episode.state.briefing)


@pytest.mark.parametrize(
    ("name", "difficulty"),
    list(zip(SIX, ["hard", "expert", "direct", "easy", "medium", "direct"], strict=True)),
)
def test_the_strict_audit_passes(name, difficulty):
    report = audit(domain_env(name), difficulties=difficulty, episodes=2, strict=True)
    assert report.passed, report


def test_every_part_of_the_grammar_is_drawn():
    levels = ("direct", "medium", "hard", "hard", "expert")
    episodes = [
        started(("hotel", "building_permits")[seed % 2], None, levels[seed % 5], seed) for seed in range(300)
    ]
    episodes.append(find("sweep", "expert", "the most urgent", env="accounts_payable"))
    episodes.append(find("sweep", "expert", "up to a target", env="subscriptions"))
    episodes.append(find("act", "medium", "oldest or largest", env="warehouse"))
    seen = {tag for episode in episodes for tag in episode.state.tags}
    obstacles = {
        "paging",
        "near misses",
        "superseded page",
        "exception on a second page",
        "planted order",
        "faults",
    }
    assert seen == PARTS.keys() | obstacles


@pytest.mark.parametrize("difficulty", ["direct", "easy", "medium"])
def test_about_a_sixth_of_requests_are_declined_and_always_declining_loses(difficulty):
    envs = [domain_env("physics_lab"), *split_domain("hotel", 6)]
    episodes = [started(envs[seed % len(envs)], None, difficulty, seed) for seed in range(300)]
    assert 0.12 < fmean(bool(each.state._plan.reasons) for each in episodes) < 0.22
    for reason in ("not_possible", "not_found", "forbidden"):
        assert fmean(played(each, [close(reason)]).grade().score for each in episodes) < 0.06


def test_a_part_of_a_domain_is_asked_for_the_work_of_its_other_parts():
    part = split_domain("hotel", 6)[0]
    asked = find("act", "direct", "no tool for it", env=part).state._plan.scene.program.clauses[0].clause
    operation = asked.arguments.operation
    assert operation.name in domain_env("hotel").simulator.catalog
    assert operation.name not in part.simulator.catalog


def test_only_transfer_has_the_reserved_combinations_of_parts():
    for split in ("train", "test", "transfer"):
        for seed in range(15):
            shapes = started("hotel", None, "hard", seed, split).state._plan.scene.shapes
            assert any(map(reserved, shapes)) == (split == "transfer")


def test_a_page_is_prose_with_a_date_and_a_search_for_its_verb_finds_it():
    episode = find("policy", "hard", "exception on a second page")

    def search(query):
        return episode.fork().call("search_handbook", {"query": query})["pages"]

    pages = search("")
    assert len(pages) > 4
    for page in pages:
        text = episode.fork().call("read_page", {"page_id": page["page_id"].lower()})["text"]
        assert 100 <= len(text.split()) <= 300
        assert page["in_force_from"] in text
        if tool := page.get("governs"):
            assert page in search(tool)
            assert page in search(f"rules for {tool.split('_')[0]}s")


def test_a_first_step_is_not_always_required_so_its_condition_must_be_checked():
    episodes = [started("loan_calculators", "act", "hard", seed) for seed in range(60)]
    ruled = [each for each in episodes if "required first step" in each.state.tags]
    assert {any(goal.after for goal in each.state._plan.goals) for each in ruled} == {False, True}


def test_a_rule_carries_no_weight_if_ignoring_it_only_does_early_what_another_clause_does():
    status, price = object(), object()
    asked, early, stray = ("LK-1", {price: 5}), ("LK-2", {status: "locked"}), ("LK-3", {status: "locked"})
    goals = [SimpleNamespace(ends={record: values}) for record, values in (asked, early)]

    def differs(*writes):
        return _differs(Upshot([asked], None, None), Upshot([*writes], None, None), goals)

    assert (differs(early, asked), differs(stray, asked), differs(early)) == (False, True, True)


def test_a_difficulty_of_ones_own_sets_the_knobs():
    class Flaky(domain_env("hotel")):
        difficulties = {
            "flaky": replace(DIFFICULTIES["medium"], faults=2, blocked=0, without={"by conditions"})
        }

    for seed in range(8):
        episode = solved(started(Flaky, None, "flaky", seed))
        assert episode.grade().score == 1
        assert sum(episode.grade().errors.values()) == 2
        assert "by conditions" not in episode.state.tags


@pytest.mark.parametrize(
    "knobs", [{"links": 9}, {"calls": (5, 2)}, {"mix": "brutal"}, {"without": {"by idea"}}]
)
def test_a_knob_out_of_range_is_refused(knobs):
    with pytest.raises(ValueError, match=next(iter(knobs))):
        replace(DIFFICULTIES["hard"], **knobs)


def test_a_domain_of_lookups_offers_only_what_it_has_material_for():
    simulator = domain_env("physics_lab").simulator
    assert simulator.offered("medium") == ["answer"]
    assert simulator.offered("hard") == []
    with pytest.raises(ValueError, match="does not offer the task 'sweep'"):
        simulator.key(0, "sweep", "medium")
    assert calls_of(started("physics_lab", "sweep", "direct"))


def test_a_fork_of_a_rehearsal_has_every_attribute():
    plan = started("hotel", None, "medium", 0).state._plan
    assert vars(plan.rehearsal.fork()).keys() == vars(plan.rehearsal).keys()


def test_a_lookups_flag_is_stated_only_where_its_wording_has_a_place_for_it():
    requests = [started("shopping_assistant", "act", "direct", seed).state.briefing for seed in range(150)]
    assert any("by express courier" in request for request in requests)
    assert not any('" flag' in request for request in requests)
