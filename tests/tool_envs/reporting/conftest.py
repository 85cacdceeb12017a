import os
import shutil
import warnings

import pytest
from playwright.sync_api import sync_playwright

from tests.support.reported import BROKEN_CALL, episodes, play_domains, play_run, solving, unruly
from tool_envs.records import layout
from tool_envs.reporting import write_report


def down(messages, schemas):
    raise OSError("connection refused")


@pytest.fixture(scope="session")
def mixed_run(tmp_path_factory):
    """Of its 8 episodes, training breaks two, loses the score of one, fixes three and leaves two solved."""
    folder = play_run(tmp_path_factory.mktemp("runs") / "mixed", baseline="idle")
    played = episodes(folder, "baseline")
    with warnings.catch_warnings(action="ignore"), pytest.MonkeyPatch.context() as patch:
        play_run(
            folder,
            warm_start=solving(played, None, None, None, None, unruly, ["Done."], ["Done."]),
            trained=solving(played, [BROKEN_CALL], down, unruly),
        )
        patch.setattr("tool_envs.reporting.report._draw", lambda sources: {})
        write_report([folder], folder)
    return folder


@pytest.fixture(scope="session")
def domains_run(tmp_path_factory):
    folder = play_domains(tmp_path_factory.mktemp("runs"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tool_envs.reporting.report._draw", lambda sources: {})
        write_report([folder], folder)
    return folder


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr("tool_envs.reporting.report._draw", lambda sources: {})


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
    page.set_default_timeout(10_000)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)

    def open_page(folder, width=1280):
        address = (folder / layout.REPORT).as_uri()
        page.on(
            "request",
            lambda r: r.url.startswith(address) or r.url.startswith("data:") or trouble.append(r.url),
        )
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(address)
        return page

    yield open_page
    page.close()
    assert trouble == []
