import dataclasses
import json

import numpy as np
import pytest

from tests.support.lockers import LockerEnv, LockerTools
from tests.support.replay import lines
from tool_envs.errors import UsageError
from tool_envs.evaluation import evaluate
from tool_envs.records import CutLineWarning

OPTIONS = {"policy": "random", "env": LockerTools, "episodes": 3, "trials": 2}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.filterwarnings("ignore", category=CutLineWarning)
def test_a_file_cut_anywhere_is_completed_to_the_same_bytes(tmp_path):
    summary = evaluate(**OPTIONS, out=tmp_path)
    whole = contents(tmp_path)
    episodes = whole["episodes.jsonl"]
    first = episodes.index(b"\n")
    for length in (0, 1, first, first + 1, first + 2, len(episodes) // 2, len(episodes) - 2, len(episodes)):
        (tmp_path / "episodes.jsonl").write_bytes(episodes[:length])
        if length % 2:
            (tmp_path / "summary.json").unlink()
        assert evaluate(**OPTIONS, out=tmp_path, resume=True) == summary
        assert contents(tmp_path) == whole


def test_only_the_trials_without_a_score_are_played_again(tmp_path):
    asked, broken = [], True

    def agent(messages, schemas):
        asked.append(messages)
        if broken and messages == asked[0]:
            raise OSError("down")
        return "Done."

    with pytest.warns(UserWarning, match="OSError: down"):
        assert evaluate(agent, LockerTools, episodes=2, out=tmp_path).policy_errors == 1
    broken, before = False, len(asked)
    summary = evaluate(agent, LockerTools, episodes=2, out=tmp_path, resume=True)
    assert asked[before:] == [asked[0]]
    assert (summary.episodes, summary.policy_errors, len(lines(tmp_path))) == (4, 0, 4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"resume": False}, "already holds results"),
        ({"policy": "idle"}, "its policy is 'random', not 'idle'"),
        ({"episodes": 4}, "its option episodes is 3, not 4"),
        ({"trials": 1}, "option trials"),
        ({"seed": 1}, "option seed"),
        ({"split": "train"}, "option split"),
        ({"difficulty": "easy"}, "option difficulty"),
        ({"tasks": ["collect"]}, "option tasks"),
        ({"protocol": "json"}, "option protocol"),
        ({"env": LockerTools.configure(system_prompt="Hurry.")}, "option system_prompt"),
        ({"env": "workload"}, "its simulator"),
    ],
)
def test_another_evaluations_folder_is_refused_untouched(change, message, tmp_path):
    evaluate(**OPTIONS, out=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(UsageError, match=message):
        evaluate(**OPTIONS | {"resume": True} | change, out=tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("settings_kept", [True, False])
def test_another_revision_is_refused(settings_kept, tmp_path, monkeypatch):
    evaluate(**OPTIONS, out=tmp_path)
    if not settings_kept:
        (tmp_path / "settings.json").unlink()
    monkeypatch.setattr(LockerEnv, "simulator", dataclasses.replace(LockerEnv.simulator, revision=2))
    with pytest.raises(UsageError, match="revision 1 of lockers, not 2"):
        evaluate(**OPTIONS, out=tmp_path, resume=True)


@pytest.mark.parametrize(("change", "message"), [({}, "twice"), ({"seed": 99}, "would not play 1 of")])
def test_episodes_from_elsewhere_are_refused(change, message, tmp_path):
    evaluate(**OPTIONS, out=tmp_path)
    with (tmp_path / "episodes.jsonl").open("a") as file:
        print(json.dumps(lines(tmp_path)[0] | change), file=file)
    with pytest.raises(UsageError, match=message):
        evaluate(**OPTIONS, out=tmp_path, resume=True)


def test_a_runs_summary_is_not_overwritten(tmp_path):
    (tmp_path / "summary.json").write_text("{}")
    with pytest.raises(UsageError, match="already holds results"):
        evaluate(**OPTIONS, out=tmp_path, resume=True)
    assert contents(tmp_path) == {"summary.json": b"{}"}


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("settings.json", '{"editor.tabSize": 2}'),
        ("settings.json", '// Mine\n{"policy": "x"}'),
        ("settings.json", '{"policy": "mine", "revisions": {}, "options": {}}'),
        ("settings.json", ""),
        ("episodes.jsonl", '{"title": "Pilot"}\n'),
        ("episodes.jsonl", "{title: Pilot}\n"),
    ],
)
def test_a_users_own_file_is_not_overwritten(name, text, resume, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(UsageError, match=str(tmp_path)):
        evaluate(**OPTIONS, out=tmp_path, resume=resume)
    assert contents(tmp_path) == {name: text.encode()}


def test_numpys_numbers_are_stored_as_numbers(tmp_path):
    options = OPTIONS | {"difficulty": {"easy": np.float32(0.3), "hard": np.int64(1)}, "out": tmp_path}
    assert evaluate(**options) == evaluate(**options, resume=True)


def test_a_users_summary_beside_an_unfinished_evaluation_is_not_overwritten(tmp_path):
    evaluate(**OPTIONS, out=tmp_path)
    (tmp_path / "summary.json").write_text('{"episodes": 3}')
    before = contents(tmp_path)
    with pytest.raises(UsageError, match=r"summary\.json is not an evaluation's"):
        evaluate(**OPTIONS, out=tmp_path, resume=True)
    assert contents(tmp_path) == before


def test_a_users_other_files_are_left_as_they_are(tmp_path):
    (tmp_path / ".lock").write_text("mine")
    evaluate(**OPTIONS, out=tmp_path)
    assert contents(tmp_path).keys() == {".lock", "settings.json", "episodes.jsonl", "summary.json"}
    assert contents(tmp_path)[".lock"] == b"mine"


def test_two_evaluations_cannot_write_one_folder(tmp_path):
    def intrude(done, total):
        with pytest.raises(UsageError, match="Another evaluation is writing"):
            evaluate(**OPTIONS, out=tmp_path, resume=True)

    evaluate(**OPTIONS, out=tmp_path, progress=intrude)
    assert len(lines(tmp_path)) == 12
