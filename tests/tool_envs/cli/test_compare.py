import json

import pytest

from tests.support.lockers import LockerTools
from tool_envs.cli import main
from tool_envs.evaluation import evaluate


@pytest.fixture
def compare(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    evaluate("idle", LockerTools, episodes=10, out="idle")
    evaluate("reference", LockerTools, episodes=8, out="reference")
    return lambda *arguments: (main(["compare", *arguments]), "".join(capsys.readouterr()))


def test_it_gives_the_paired_difference_and_says_what_it_left_out(compare):
    status, printed = compare("idle", "reference/episodes.jsonl")
    (row,) = (line.split() for line in printed.splitlines() if line.startswith("all "))
    assert (status, row[:5]) == (0, ["all", "16", "0.000", "1.000", "+1.000"])
    assert "B scores higher" in printed
    assert "Left out: 4 episodes" in printed
    assert "B scores lower" in compare("reference/summary.json", "idle")[1]
    assert "includes 0" in compare("idle", "idle")[1]


def test_it_prints_json(compare):
    gain = json.loads(compare("reference", "idle", "--json")[1])
    assert (gain["episodes"], gain["mean_score"], gain["mean_score_interval"][0]) == (16, -1, -1)


def test_it_says_when_no_episode_is_shared(compare):
    evaluate("idle", LockerTools, episodes=10, seed=1, out="other")
    status, printed = compare("idle", "other")
    assert status == 2
    assert "share no episodes" in printed


def test_it_refuses_another_revision(compare, tmp_path):
    path = tmp_path / "idle" / "episodes.jsonl"
    path.write_text(path.read_text().replace('"revision": 1', '"revision": 2'))
    status, printed = compare("idle", "reference")
    assert status == 2
    assert "Revisions 1 and 2" in printed


def test_it_points_from_a_run_to_its_evaluations(compare, tmp_path):
    (tmp_path / "run" / "eval" / "baseline").mkdir(parents=True)
    assert "Name one evaluation of the run" in compare("run", "idle")[1]
