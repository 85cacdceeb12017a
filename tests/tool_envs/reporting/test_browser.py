"""Finding out why a model failed, in headless Chromium."""

import math
import re

from playwright.sync_api import expect

from tests.support.reported import BROKEN_CALL, episodes, pick
from tests.support.stored import RUN
from tool_envs.records import Summary, layout, read_json
from tool_envs.reporting import write_report


def view(page):
    controls = page.locator("#episodes [name]").evaluate_all("all => all.map(control => control.value)")
    return controls, page.inner_text("#list"), page.inner_text("#reader"), page.inner_text("[aria-current]")


def test_the_address_holds_the_view_for_a_fresh_visit_reload_and_back(mixed_run, visit):
    page = visit(mixed_run)
    pick(page, stage="trained").nth(5).click()
    opened, title = view(page), page.inner_text("#title")
    pick(page, beside="baseline")
    page.click("nav >> text=Failures")
    compared, address = view(page), page.url
    assert compared != opened
    page.reload()
    assert view(page) == compared
    page.go_back()
    expect(page.locator("[name=beside]")).to_have_value("")
    assert view(page) == opened
    page.goto("about:blank")
    page.goto(address)
    assert view(page) == compared
    expect(page.get_by_text(title)).to_be_in_viewport()


def test_a_seed_can_be_searched_for(mixed_run, visit):
    page = visit(mixed_run)
    page.locator("[name=seed]").press_sequentially("3")
    assert pick(page).count() == 3 * sum(episode.seed == 3 for episode in episodes(mixed_run, "trained")) > 0
    page.locator("[name=seed]").press_sequentially("3")
    assert "No episode matches" in page.inner_text("#reader")
    page.go_back()
    expect(pick(page)).to_have_count(24)


def test_the_filters_and_the_list_agree_after_leaving_and_coming_back(mixed_run, visit):
    page = visit(mixed_run)
    assert pick(page, stage="trained", outcome="failure").count() == 2
    page.goto("about:blank")
    page.go_back()
    assert (page.input_value("[name=outcome]"), pick(page).count()) == ("failure", 2)


def test_what_training_fixed_and_broke_is_counted_and_listed_and_beside_stays(mixed_run, visit):
    page = visit(mixed_run)
    assert page.locator(".changes a").all_text_contents() == ["3 better", "2 worse", "2 same"]
    page.click(".changes .worse")
    assert page.locator("#list .worse").all_text_contents() == ["-1.00", "-1.00"]
    assert "3 better and 2 worse than the stage before" in page.inner_text("#count")
    assert pick(page, change="better").count() == 3
    assert pick(page, beside="baseline").count() == 5
    for row in pick(page).all():
        row.click()
        assert page.locator(".pane h3").last.text_content().startswith("baseline")


def test_errors_and_missed_goals_are_counted_by_stage_and_lead_to_their_episodes(mixed_run, visit):
    page = visit(mixed_run)
    rows = [text.split("\t") for text in page.locator("#failures tbody tr").all_inner_texts()]
    shown = {name: list(map(int, counts)) for name, *counts in rows}
    stored = [read_json(layout.stage_folder(mixed_run, s) / layout.SUMMARY, Summary) for s in layout.STAGES]
    counts = [summary.errors | summary.unmet_goals for summary in stored]
    for name in counts[-1]:
        assert shown[name] == [stage.get(name, 0) for stage in counts]
    assert (shown["unparsed_call"], shown["no score"], shown["violation"][-1]) == ([0, 0, 1], [0, 0, 1], 1)
    page.locator("#failures tr", has_text="violation").locator("a").last.click()
    assert pick(page).count() == 1
    expect(page.locator(".pane .harm").first).to_contain_text("may not use complete_task")


def test_an_unparsed_call_is_marked_with_the_reason_and_the_ending(mixed_run, visit):
    page = visit(mixed_run)
    pick(page, stage="trained", outcome="failure").filter(has_text="ticket_triage").filter(
        has_text="seed 0"
    ).click()
    assert page.text_content(".unparsed h4") == "Unparsed call: not run"
    assert page.text_content(".unparsed pre") == BROKEN_CALL
    assert re.search(r"breaks after .*Invoice.*Expecting ','", page.inner_text(".unparsed .result"))
    assert "taken as the final reply" in page.inner_text(".ending")


def test_an_unscored_episode_says_why_and_is_not_a_failure(mixed_run, visit):
    page = visit(mixed_run)
    assert re.search(r"trained: 1 left unscored.*mean score 0\.62", page.inner_text("#answer"))
    assert pick(page, outcome="no score").count() == 1
    assert "no score. · OSError: connection refused" in page.inner_text(".ending")
    assert page.locator(".pane").first.locator(".breakdown").count() == 0


def test_the_focus_follows_into_an_episode_and_back(mixed_run, visit):
    page = visit(mixed_run, width=400)
    (row := pick(page).nth(20)).focus()
    page.keyboard.press("Enter")
    expect(page.locator("#reader")).to_be_focused()
    page.keyboard.press("Home")
    expect(page.locator("h1")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(row).to_be_focused()


def test_in_a_narrow_window_the_chosen_stage_comes_first_by_name(mixed_run, visit):
    page = visit(mixed_run, width=400)
    pick(page, stage="trained").last.click()
    chosen, other = (
        page.locator(".pane", has=page.locator("h3", has_text=s)) for s in ("trained", "warm start")
    )
    assert chosen.bounding_box()["y"] < other.bounding_box()["y"]
    assert page.inner_text("#title").startswith("trained · ")


def test_the_breakdown_multiplies_out_to_the_score(tmp_path, visit, no_figures):
    write_report([RUN], tmp_path)
    page = visit(tmp_path)
    pick(page, stage="rollouts", outcome="failure").first.click()
    page.click(".breakdown summary")
    formula = page.inner_text(".formula")
    score, *factors = map(float, re.findall(r"[\d.]+", formula))
    assert re.findall(r"\((.+?)\)", formula) == ["progress", "quality", "no harm", "failure"]
    assert score == round(math.prod(factors), 2) == 0.24
    assert all(page.locator(".breakdown li small").all_text_contents())
