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


def shown(page):
    """The choice in Beside, and where each pane's transcript is from."""
    panes = page.locator(".pane h3").evaluate_all("all => all.map(title => title.firstChild.data)")
    return page.text_content("[name=beside] :checked"), *panes


def link_to(page, row):
    """Open a row, and give its address and its title."""
    row.click()
    return page.url, page.inner_text("#title")


def paste(page, address):
    """Follow a link from the top of the open page."""
    page.evaluate(
        """address => new Promise(done => {
            scrollTo(0, 0);
            document.querySelector("nav a").focus();
            addEventListener("popstate", () => done(), { once: true });
            location.href = address;
        })""",
        address,
    )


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
    assert "trained against warm start: 3 better, 2 worse, 2 same" in page.inner_text("#count")
    assert pick(page, change="better").count() == 3
    assert pick(page, beside="baseline").count() == 5
    for row in pick(page).all():
        row.click()
        assert page.locator(".pane h3").last.text_content().startswith("baseline")


def test_errors_and_missed_goals_are_counted_by_stage_and_lead_to_their_episodes(mixed_run, visit):
    page = visit(mixed_run)
    rows = [text.split("\t") for text in page.locator("#failures tbody tr").all_inner_texts()]
    listed = {name: list(map(int, counts)) for name, *counts in rows}
    stored = [read_json(layout.stage_folder(mixed_run, s) / layout.SUMMARY, Summary) for s in layout.STAGES]
    counts = [summary.errors | summary.unmet_goals for summary in stored]
    for name in counts[-1]:
        assert listed[name] == [stage.get(name, 0) for stage in counts]
    assert (listed["unparsed_call"], listed["no score"], listed["violation"][-1]) == ([0, 0, 1], [0, 0, 1], 1)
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


def test_a_link_that_ends_a_sentence_opens_its_episode(mixed_run, visit):
    page = visit(mixed_run)
    address, title = link_to(page, pick(page).nth(19))
    pick(page, beside="baseline")
    for link, beside in {address: "Automatic (baseline)", page.url: "baseline"}.items():
        for ending in (".", ").", ",", "?"):
            paste(page, link + ending)
            assert (page.inner_text("#title"), shown(page)[0], page.url) == (title, beside, link)


def test_a_link_to_what_is_not_there_gets_a_notice_and_no_other_episode(mixed_run, visit):
    page = visit(mixed_run)
    address, _ = link_to(page, pick(page).last)
    for link in (address.replace("&of", "99&of"), address[:-3], address.partition("&of")[0], address + "%"):
        paste(page, link)
        expect(page.locator("#notice")).to_be_in_viewport()
        assert "does not hold the transcript that the link names: orgos/" in page.inner_text("#notice")
        assert page.locator(".pane, [aria-current]").count() == 0
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    assert (page.locator(".pane").count(), page.is_hidden("#notice")) == (2, True)


def test_a_link_brings_its_episode_into_view_with_the_focus(mixed_run, visit):
    page = visit(mixed_run, width=400)
    address, title = link_to(page, pick(page).nth(10))
    pick(page).first.click()

    def afresh(page, address):
        page.goto("about:blank")
        page.goto(address)

    for follow in (paste, paste, afresh):  # The second time, it is the address that the page has.
        follow(page, address)
        expect(page.get_by_text(title)).to_be_in_viewport()
        page.keyboard.press("Tab")
        expect(page.locator("[name=beside]")).to_be_focused()
    paste(page, address.partition("#")[0] + "#episodes?outcome=failure")
    expect(page.locator("#filters")).to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(page.locator("[name=stage]")).to_be_focused()


def test_back_and_forward_retrace_each_step_and_never_drop_the_focus(mixed_run, visit):
    page = visit(mixed_run)
    seen = [view(page)]
    pick(page, outcome="failure")
    seen.append(view(page))
    pick(page).nth(3).click()
    page.keyboard.press("Escape")
    seen.append(view(page))
    for move, step in ((page.go_back, 1), (page.go_back, 0), (page.go_forward, 1), (page.go_forward, 2)):
        move()
        assert view(page) == seen[step]
        assert page.locator("#episodes :focus").count() == 1


def test_beside_names_what_is_shown_and_the_choice_outlasts_a_row_that_lacks_it(mixed_run, visit):
    page = visit(mixed_run)
    rows = pick(page, beside="warm start")
    rows.nth(1).click()
    assert shown(page) == ("baseline", "warm start", "baseline")
    rows.nth(3).click()
    assert shown(page) == ("warm start", "baseline", "warm start")
    pick(page, beside="Nothing")
    assert shown(page) == ("Nothing", "baseline")
    paste(page, page.url.replace("Nothing", "elsewhere"))
    assert shown(page) == ("warm start", "baseline", "warm start")


def test_the_open_episode_stays_while_beside_changes(mixed_run, visit):
    page = visit(mixed_run)
    page.click(".changes .worse")
    title = page.inner_text("#title")
    page.focus("[name=beside]")
    for beside in ("Nothing", "baseline", "warm start"):
        page.keyboard.press("ArrowDown")
        assert (page.inner_text("#title"), shown(page)[0]) == (title, beside)
        # It scores no worse than the baseline did.
        assert ("out of the list" in page.text_content("#notice")) == (beside == "baseline")


def test_with_several_simulators_and_trials_each_count_agrees_with_the_headline(domains_run, visit):
    page = visit(domains_run)
    headline = page.locator(".changes a").all_text_contents()
    counts = [int(text.split()[0]) for text in headline]
    assert all(counts)
    assert f"on the same {sum(counts)} test episodes" in page.inner_text(".sentence")
    assert page.inner_text("#count").splitlines() == [
        f"{sum(counts)} episodes, in {6 * sum(counts)} transcripts",
        f"trained against warm start: {', '.join(headline)}",
    ]
    assert page.locator("[name=change] option").all_text_contents() == ["All", *headline]
    assert pick(page, change="better").count() == page.locator("#list .better").count() == 2 * counts[0]
    for link, count in zip(page.locator(".changes a").all(), counts, strict=True):
        link.click()
        assert page.inner_text("#count").startswith(f"{count} episodes, in {2 * count} transcripts")
    pick(page, change="All", simulator="hotel", beside="baseline")
    assert "trained against baseline, under these filters: " in page.inner_text("#count")
    pick(page, simulator="All", stage="warm start")
    assert "warm start against baseline: " in page.inner_text("#count")


def test_tags_simulators_and_harm_lead_to_their_episodes(domains_run, visit):
    page, trained = visit(domains_run), episodes(domains_run, "trained")
    for way, names_of in {"tag": lambda each: each.tags, "simulator": lambda each: [each.env]}.items():
        (link := page.locator(".weakest", has_text=f" {way}s:").locator("a").first).click()
        name = link.inner_text()
        assert pick(page).count() == sum(name in names_of(e) and not e.success for e in trained) > 0
        assert name in page.inner_text(".tags" if way == "tag" else "#title")

    damaging = [episode for episode in trained if episode.damage]
    (
        link := page.locator("#failures tr", has=page.get_by_text("damage", exact=True)).locator("a").last
    ).click()
    assert int(link.inner_text()) == pick(page).count() == len(damaging) > 0
    assert "Counts of episodes, over all their trials." in page.inner_text("#failures")
    pick(page).first.click()
    harms = page.locator(".pane").first.locator(".harm", has_text="Damage").all_text_contents()
    assert harms in [[f"Damage: {record}" for record in episode.damage] for episode in damaging]
    assert "(harm)" in page.text_content(".formula")
