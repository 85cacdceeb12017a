"""The page, in headless Chromium, on episodes that were really played."""

import pytest

from tests.support.reported import DIFFICULTIES, MARKUP, episodes, pick, play_run, unruly, write_suite
from tests.support.stored import RUN, scored, write_evaluation, write_run
from tool_envs.records import layout
from tool_envs.reporting import page as page_module
from tool_envs.reporting import write_report


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "<i>run"
    write_report([play_run(folder, baseline="idle", warm_start=unruly, trained="reference")], folder)
    return folder


def test_the_page_opens_with_the_gain_then_the_figures_and_the_setup(run, visit):
    page = visit(run)
    assert page.locator("main > section").evaluate_all("all => all.map(s => s.id)") == [
        "answer",
        "figures",
        "failures",
        "episodes",
        "setup",
    ]
    assert page.inner_text(".answer .figure").startswith("+1.00 95% interval +0.")
    widths = page.locator("figure img").evaluate_all("all => all.map(image => image.naturalWidth)")
    assert len(widths) == len(list((run / layout.PLOTS).iterdir())) == 5
    assert all(widths)
    assert "revision" in page.inner_text("#setup")
    assert page.locator("#sample").count() == 0


def test_each_filter_narrows_the_list(run, visit):
    page = visit(run)
    easy = [e for e in episodes(run, "trained") if (e.task, e.difficulty) == ("onboarding", "easy")]
    assert 0 < len(easy) < 4
    assert pick(page).count() == 24
    assert pick(page, task="onboarding").count() == 12
    assert pick(page, difficulty="easy").count() == 3 * len(easy)
    assert pick(page, outcome="failure").count() == 2 * len(easy)
    assert pick(page, stage="baseline").count() == len(easy)
    assert pick(page, stage="trained").count() == 0
    assert "No episode matches" in page.inner_text("#reader")
    assert pick(page, outcome="All").count() == len(easy)


def test_an_episode_opens_beside_its_earlier_self_with_its_faults_marked(run, visit):
    page = visit(run)
    pick(page, task="ticket_triage", stage="trained").last.click()
    seed = int(page.inner_text("#title").rpartition(" ")[2])
    (played,) = (e for e in episodes(run, "trained") if (e.task, e.seed) == ("ticket_triage", seed))
    assert page.text_content(".opening > pre") == played.messages[1]["content"].strip()

    after, before = page.locator(".pane").all()
    assert page.locator(".pane h3").all_text_contents() == ["trained✓ 1.00", "warm start✗ 0.00"]
    assert before.bounding_box()["y"] == after.bounding_box()["y"]
    assert before.locator(".unmet").all_text_contents() == list(played.goals)
    assert before.locator(".turn.error").count() == 2
    assert before.locator(".turn.violation b").all_text_contents() == ["complete_task"]
    assert "may not use complete_task" in before.locator(".harm").inner_text()
    results = [message["content"] for message in played.messages if message["role"] == "tool"]
    assert after.locator(".result").all_text_contents() == results
    assert after.locator(".unmet, .violation").count() == 0

    pick(page, beside="baseline")
    assert page.locator(".pane h3").last.text_content().startswith("baseline")
    pick(page, beside="Nothing")
    assert page.locator(".pane").count() == 1


def test_markup_and_escapes_stay_text(run, visit):
    page = visit(run)
    pick(page, stage="warm start").first.click()
    assert MARKUP + r"\u001b[2J\u202e\ud800" in page.inner_text("#reader")
    assert MARKUP in page.inner_text("#setup")
    assert "<i>run" in page.inner_text("h1")
    assert page.locator("#injected, #reader img, i").count() == 0
    assert page.evaluate("window.ran") is None


def test_on_a_phone_nothing_overflows_and_an_opened_episode_comes_into_view(run, visit):
    page = visit(run, width=340)
    pick(page, stage="warm start").nth(2).click()
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert 0 <= page.locator("#reader").bounding_box()["y"] <= 400


def test_a_page_with_only_a_sample_says_so_and_lists_it_in_parts(tmp_path, visit, monkeypatch, no_figures):
    monkeypatch.setattr(page_module, "_PAGE_BYTES", 1_000_000)
    write_evaluation(tmp_path, scored([1] * 400, messages=[{"role": "user", "content": "x" * 6000}]))
    assert write_report([tmp_path], tmp_path).page.stat().st_size < 1_050_000
    page = visit(tmp_path)
    assert pick(page).count() == 100
    page.click("#more")
    assert f"a sample: {pick(page).count()} of 400 episodes" in page.inner_text("#sample")
    assert page.inner_text("#count").startswith(f"{pick(page).count()} episodes")
    assert page.locator("#more").is_hidden()
    assert pick(page).nth(100).evaluate("row => row === document.activeElement")
    page.keyboard.press("Enter")
    page.reload()
    assert pick(page).nth(100).get_attribute("aria-current")
    assert "400" in page.inner_text(".answer table")


def test_the_stored_sample_shows_its_training_rollouts_beside_their_group(tmp_path, visit, no_figures):
    write_report([RUN], tmp_path)
    page = visit(tmp_path)
    assert pick(page, stage="rollouts").count() == 8
    pick(page, outcome="failure").first.click()
    chosen, other = page.locator(".pane h3").all_text_contents()
    assert chosen.startswith("rollouts · step 2")
    assert (other.startswith("rollouts · step 2"), "✗" in chosen, "✓" in other) == (True, True, True)


def test_several_runs_each_get_an_answer_and_can_stand_beside_each_other(tmp_path, visit, no_figures):
    a = write_run(tmp_path / "a", baseline=scored([0, 0, 0]), trained=scored([1, 1, 0]))
    b = write_run(tmp_path / "b", baseline=scored([0, 0, 1]), trained=scored([0, 1, 0]))
    write_report([a, b], tmp_path)
    page = visit(tmp_path)
    assert page.locator(".changes .worse").all_text_contents() == ["0 worse", "1 worse"]
    page.locator(".changes .worse").last.click()
    assert page.inner_text("#title") == "b · trained · bug_fix · easy · test · seed 2"
    assert pick(page, beside="a · trained").count() == 1
    assert pick(page).inner_text().count("seed 0") == 1
    assert "b · trained against a · trained: 0 better, 1 worse, 2 same" in page.inner_text("#count")


def test_two_policies_in_one_file_are_shown_apart_and_compared(tmp_path, visit, no_figures):
    write_evaluation(tmp_path / "both", scored([0, 0], policy="old") + scored([1, 0], policy="new"))
    write_report([tmp_path / "both"], tmp_path)
    page = visit(tmp_path)
    assert page.locator(".answer h3").all_text_contents() == ["both: old", "both: new"]
    page.click(".changes .better")
    assert pick(page).count() == 1
    assert page.locator(".pane h3").all_text_contents() == ["both: new✓ 1.00", "both: old✗ 0.00"]


def test_evaluations_are_compared_with_the_first_unless_their_simulators_differ(tmp_path, visit, no_figures):
    played = {"a": scored([0, 0]), "b": scored([1, 1]), "c": scored([1, 0]), "d": scored([1, 1], revision=2)}
    write_report([write_evaluation(tmp_path / name, records) for name, records in played.items()], tmp_path)
    page = visit(tmp_path)
    assert page.locator(".changes a").all_text_contents()[3:] == ["1 better", "0 worse", "1 same"]
    assert "c against a: 1 better, 0 worse, 1 same" in page.inner_text("#count")
    pick(page, stage="d")
    assert "better" not in page.inner_text("#count")
    assert "Revisions 1 and 2 of orgos cannot be compared" in page.inner_text("#notice")


def test_an_edited_simulator_is_not_compared_and_a_missing_digest_is_noted_once(tmp_path, visit, no_figures):
    stages = {"baseline": scored([0], digest="a"), "trained": scored([1], digest="b")}
    runs = [
        write_run(tmp_path / "edited", **stages),
        write_run(tmp_path / "old", **stages | {"baseline": scored([0])}),
    ]
    with pytest.warns(UserWarning, match="no digest") as caught:
        write_report(runs, tmp_path)
    page = visit(tmp_path)
    assert len(caught) == page.inner_text("#answer").count("no digest") == 1
    pick(page, run="edited")
    assert "better" not in page.inner_text("#count")
    assert "orgos was edited" in page.inner_text("#notice")


def test_counts_in_a_sample_say_that_they_are_the_samples(tmp_path, visit, monkeypatch, no_figures):
    monkeypatch.setattr(page_module, "_PAGE_BYTES", 1_000_000)
    long = {"messages": [{"role": "user", "content": "x" * 15_000}]}
    write_run(tmp_path, baseline=scored([0] * 40, **long), trained=scored([1] * 40, **long))
    write_report([tmp_path], tmp_path)
    page = visit(tmp_path)
    page.click(".changes :text('40 better')")
    assert f"against baseline, in this sample: {pick(page).count()} better" in page.inner_text("#count")
    assert f"{pick(page).count()} of 40 episodes" in page.inner_text("#sample")


def test_a_run_that_has_only_just_started_has_a_page_without_episodes(tmp_path, visit, no_figures):
    (tmp_path / layout.RECIPE).write_text("seed: 0")
    write_report([tmp_path], tmp_path)
    page = visit(tmp_path)
    assert "This run has not finished" in page.inner_text("#answer")
    assert page.locator("nav a").all_text_contents() == ["Setup"]


def test_an_unfinished_run_of_a_hundred_simulators_stays_short(tmp_path, visit, no_figures):
    write_report([write_suite(tmp_path)], tmp_path)
    page = visit(tmp_path)
    assert "so far" in page.inner_text(".answer table")
    assert "tags: paging 0.00, " in page.inner_text("#answer")
    assert "Weakest of 100 simulators: domain_07 0.00, " in page.inner_text("#answer")
    assert "violation: false closing\t6\t6" in page.inner_text("#failures")
    assert page.locator("main tbody tr, #setup dt").count() == 2 + 10 + 1 + 1
    assert page.locator("[name=task] option").count() == 1 + 6
    assert page.locator("[name=difficulty] option").all_text_contents() == ["All", *DIFFICULTIES]
    assert pick(page, stage="trained", tag="paging", outcome="failure").count() == 86
    assert pick(page, simulator="domain_07").count() == 1
    assert "domain_07" in page.inner_text("#title")
    page.click("#answer a:text-is('domain_07')")
    page.locator("#count", has_text="6 episodes").wait_for()
    assert page.locator("#list button", has_text="domain_07").count() == 6
