"""The page, in headless Chromium, on episodes that were really played."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.support.stored import rewards, scored, write_evaluation, write_rows
from tool_envs.evaluation import evaluate
from tool_envs.records import layout, read_episodes
from tool_envs.reporting import page as page_module
from tool_envs.reporting import write_report

MARKUP = '</script><!--<script><img src=x onerror="window.ran=1"><b id="injected">$script ${data}'
ESCAPES = "\x1b[2J\u202e\ud800"
PLAYED = {"tasks": ["ticket_triage", "onboarding"], "difficulty": {"easy": 0.5, "medium": 0.5}, "episodes": 4}


def unruly(messages, schemas):
    """Calls a tool that does not exist, then one that a support agent may not use, and stops."""
    calls = [
        (MARKUP, {MARKUP: ESCAPES}),
        ("complete_task", {"employee_id": "EMP-0001", "task": "offboarding"}),
    ]
    calls = [] if messages[-1]["role"] == "tool" else calls
    tool_calls = [{"type": "function", "function": {"name": n, "arguments": a}} for n, a in calls]
    return {"role": "assistant", "content": MARKUP + ESCAPES, "tool_calls": tool_calls}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "<i>run"
    for stage, policy in zip(layout.STAGES, ["idle", unruly, "reference"], strict=True):
        evaluate(policy, "orgos", out=layout.stage_folder(folder, stage), **PLAYED)
    (folder / layout.RECIPE).write_text(f"model: {MARKUP}")
    write_rows(folder / layout.METRICS, rewards([0, 1]))
    write_report([folder], folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
        if not (path := next(filter(None, map(shutil.which, names)), None)):
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("No Chromium was found. Install it, or run: playwright install chromium")
        yield (chromium := playwright.chromium.launch(executable_path=path))
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a folder's page. Any console message, script error or request for anything else fails the test."""
    trouble = []
    page = browser.new_page(offline=True)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)

    def open_page(folder: Path, width=1280):
        address = (folder / layout.REPORT).as_uri()
        page.on("request", lambda r: r.url == address or r.url.startswith("data:") or trouble.append(r.url))
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(address)
        return page

    yield open_page
    page.close()
    assert trouble == []


def pick(page, **filters):
    for name, value in filters.items():
        page.select_option(f"select[name={name}]", value)
    return page.locator("#list button")


def episodes(run, stage):
    return list(read_episodes(layout.stage_folder(run, stage) / layout.EPISODES))


def test_the_page_opens_with_the_gain_then_the_figures_and_the_setup(run, visit):
    page = visit(run)
    assert page.locator("main > section").evaluate_all("all => all.map(s => s.id)") == [
        "answer",
        "figures",
        "setup",
        "episodes",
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
    seed = int(page.inner_text(".toolbar h3").rpartition(" ")[2])
    (played,) = (e for e in episodes(run, "trained") if (e.task, e.seed) == ("ticket_triage", seed))
    assert page.text_content(".opening > pre") == played.messages[1]["content"].strip()

    before, after = page.locator(".pane").all()
    assert page.locator(".pane h3").all_text_contents() == ["warm start✗ 0.00", "trained✓ 1.00"]
    assert before.bounding_box()["y"] == after.bounding_box()["y"]
    assert before.locator(".unmet").all_text_contents() == list(played.goals)
    assert before.locator(".turn.error").count() == 2
    assert before.locator(".turn.violation b").all_text_contents() == ["complete_task"]
    assert "may not use complete_task" in before.locator(".harm").inner_text()
    results = [message["content"] for message in played.messages if message["role"] == "tool"]
    assert after.locator(".result").all_text_contents() == results
    assert after.locator(".unmet, .violation").count() == 0

    pick(page, beside="baseline")
    assert page.locator(".pane h3").first.text_content().startswith("baseline")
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


def test_a_page_with_only_a_sample_says_so_and_lists_it_in_parts(tmp_path, visit, monkeypatch):
    monkeypatch.setattr("tool_envs.reporting.report._draw", lambda sources: {})
    monkeypatch.setattr(page_module, "_PAGE_BYTES", 1_000_000)
    write_evaluation(tmp_path, scored([1] * 400, messages=[{"role": "user", "content": "x" * 6000}]))
    assert write_report([tmp_path], tmp_path).page.stat().st_size < 1_050_000
    page = visit(tmp_path)
    assert pick(page).count() == 100
    page.click("#more")
    assert f"a sample: {pick(page).count()} of 400 episodes" in page.inner_text("#sample")
    assert page.locator("#more").is_hidden()
    assert "400" in page.inner_text(".answer table")
