import shutil
import sys

import pytest

from tests.support.stored import LOGS, rewards, scored, write_evaluation, write_rows
from tool_envs.cli import main


@pytest.fixture
def report(capsys):
    def run(*arguments):
        status = main(["report", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def no_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)


def test_it_writes_the_page_and_the_figures_beside_the_users_own_and_says_where(report, tmp_path):
    (plots := tmp_path / "plots").mkdir()
    own = [plots / "checkpoints.png", plots / "reward.png", tmp_path / "report.html"]
    for path in own:
        path.write_text("mine")
    status, out, err = report(LOGS / "reward_curve.json", "--out", tmp_path)
    assert (status, err.count("was left alone")) == (0, 2)
    assert f"Page: {tmp_path / 'report-2.html'}" in out
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert (plots / "reward-2.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.usefixtures("no_matplotlib")
def test_without_matplotlib_it_prints_a_summary_a_curve_and_the_install_command(report, tmp_path):
    status, out, err = report(LOGS / "metrics.jsonl", LOGS / "artifacts", "--out", tmp_path)
    assert status == 0
    assert "Change in training reward: +0.19" in out
    assert "0.64 ┤" in out
    assert "baseline  6" in out
    assert 'pip install ".[report]"' in err
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


@pytest.mark.usefixtures("no_matplotlib")
def test_a_cut_last_line_is_mentioned_once_in_the_terminal_and_on_the_page(report, tmp_path):
    with write_rows(tmp_path / "metrics.jsonl", rewards([0, 1])).open("a") as file:
        file.write('{"iteration": 3, "mean_re')
    status, _, err = report(tmp_path)
    assert (status, err.count("line 3: the last line is cut")) == (0, 1)
    assert "line 3: the last line is cut" in (tmp_path / "report.html").read_text()


@pytest.mark.usefixtures("no_matplotlib")
def test_escapes_and_markup_stay_text_in_the_terminal(report, tmp_path):
    name = "\x1b[2J[bold]\ud800"
    write_evaluation(tmp_path, scored([0], policy=name, goals={name: False}))
    status, out, _ = report(tmp_path)
    assert (status, out.count(r"\x1b[2J[bold]\ud800"), "\x1b" in out) == (0, 2, False)


@pytest.mark.usefixtures("no_matplotlib")
@pytest.mark.parametrize(
    "sample", ["metrics.jsonl", "reward_curve.json", "trainer_state.json", "artifacts/baseline_easy.json"]
)
def test_a_renamed_log_is_known_by_its_content(report, tmp_path, sample):
    shutil.copy(LOGS / sample, renamed := tmp_path / "old log.txt")
    original, copy = (report(path, "--out", tmp_path)[1].splitlines() for path in (LOGS / sample, renamed))
    assert original[1:] == copy[1:] != []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing", None, "missing does not exist"),
        ("notes.txt", "hello", "nothing to report on"),
        ("config.json", '{"a": 1}', "nothing to report on"),
        ("metrics.jsonl", "", "no results yet"),
        ("metrics.jsonl", '{"iteration": 1}\n{"it\n{"iteration": 3}', "metrics.jsonl, line 2"),
        ("reward_curve.json", '[{"step": 0, "mean": "high"}]', "mean is 'high'"),
        ("reward_curve.json", '[{"step": 0,\n"me', "reward_curve.json, line 2"),
    ],
)
def test_a_mistake_gets_one_line_and_nothing_is_written(report, tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_text(content)
    status, out, err = report(tmp_path / name, "--out", tmp_path / "out")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not (tmp_path / "out").exists()


def test_a_file_or_several_folders_need_out(report):
    assert (
        report(LOGS / "metrics.jsonl")
        == report(LOGS, LOGS)
        == (2, "", "error: Say where the report goes, with --out DIR.\n")
    )


@pytest.mark.usefixtures("no_matplotlib")
def test_a_tilde_is_the_home_folder(report, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    write_evaluation(tmp_path / "eval", scored([1]))
    assert report("~/eval", "--out=~/x")[0] == 0
    assert {path.name for path in tmp_path.iterdir()} == {"eval", "x"}
