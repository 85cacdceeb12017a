import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.lockers import LockerTools
from tests.support.replay import lines
from tool_envs import evaluate
from tool_envs.adapters.mcp_folder import TrialStore
from tool_envs.cli import main
from tool_envs.errors import UsageError
from tool_envs.evaluation.replies import Reply, assistant_message
from tool_envs.evaluation.rollout import Rollout


class Session:
    def __init__(self, folder, seed=0, name="agent"):
        self.rollout = Rollout(LockerTools(), [], LockerTools.env_class.simulator.key(seed), 0, "tools")
        self.rollout.stop_reason = "finished"
        self.store = TrialStore(folder, name)
        self.store(self.rollout)

    def open_locker(self, number=None):
        arguments = {"number": number or self.rollout.episode.state.locker}
        message = assistant_message({"tool_calls": [{"name": "open_locker", "arguments": arguments}]})
        self.rollout.receive(Reply(message))
        self.store(self.rollout)


def stored(folder):
    return sorted((line["seed"], line["trial"], line["calls"], line["success"]) for line in lines(folder))


def test_servers_that_share_a_folder_each_keep_one_line(tmp_path):
    first, again, other = Session(tmp_path), Session(tmp_path), Session(tmp_path, seed=1)
    first.open_locker(100)
    again.open_locker(100)
    other.open_locker()
    first.open_locker()
    assert stored(tmp_path) == [(0, 0, 2, True), (0, 1, 1, False), (1, 0, 1, True)]
    assert not (tmp_path / "summary.json").exists()
    first.store.close()
    assert {path.name for path in tmp_path.iterdir()} == {"episodes.jsonl", "settings.json", "summary.json"}
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["policy"], summary["episodes"], summary["success_rate"]) == ("agent", 2, 0.75)
    assert main(["report", str(tmp_path)]) == 0


def test_a_session_without_calls_counts_only_while_its_episode_has_no_other(tmp_path):
    Session(tmp_path)
    assert stored(tmp_path) == [(0, 0, 0, False)]
    Session(tmp_path).open_locker()
    Session(tmp_path)
    assert stored(tmp_path) == [(0, 0, 1, True)]


def test_a_call_neither_reads_nor_rewrites_the_episodes_stored_before(tmp_path):
    Session(tmp_path, seed=1).open_locker()
    first, other = Session(tmp_path), Session(tmp_path, seed=2)
    path = tmp_path / "episodes.jsonl"
    with path.open("r+b") as file:
        file.write(b"unreadable")
        file.flush()
        for session, number in (first, 100), (other, None), (first, None):
            session.open_locker(number)
        file.seek(0)
        spoiled, *rest = file.readlines()
    assert spoiled.startswith(b"unreadable")
    assert [(line["seed"], line["calls"]) for line in map(json.loads, rest)] == [(2, 1), (0, 2)]


def test_a_trial_keeps_one_line_in_a_file_that_was_saved_again(tmp_path):
    session, path = Session(tmp_path), tmp_path / "episodes.jsonl"
    session.open_locker(100)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    session.open_locker()
    assert stored(tmp_path) == [(0, 0, 2, True)]


def test_another_evaluations_folder_is_left_as_it_was(tmp_path):
    evaluate("reference", LockerTools, episodes=1, out=tmp_path / "reference")
    Session(tmp_path / "mine").open_locker()
    for folder, name in ("reference", "reference"), ("mine", "yours"):
        before = lines(tmp_path / folder)
        with pytest.raises(UsageError, match="holds another evaluation"):
            Session(tmp_path / folder, name=name)
        assert lines(tmp_path / folder) == before


def test_a_file_that_no_evaluation_wrote_is_not_overwritten(tmp_path):
    (tmp_path / "episodes.jsonl").write_text("my notes\n")
    with pytest.raises(UsageError, match="Choose another --out"):
        Session(tmp_path)
    with pytest.raises(UsageError, match="is a file"):
        Session(tmp_path / "episodes.jsonl")
    assert (tmp_path / "episodes.jsonl").read_text() == "my notes\n"


def test_a_folder_takes_one_version_of_a_simulator(tmp_path):
    Session(tmp_path)
    settings = tmp_path / "settings.json"
    for change in {"revisions": {"lockers": 99}}, {"digests": {"lockers": "edited"}}:
        was = settings.read_text()
        settings.write_text(json.dumps(json.loads(was) | change))
        with pytest.raises(UsageError, match="another version of lockers"):
            Session(tmp_path)
        settings.write_text(was)


def test_servers_that_write_at_once_lose_no_trial_and_leave_no_lock(tmp_path):
    def play(seed):
        (session := Session(tmp_path, seed=seed)).open_locker()
        session.store.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(play, range(12)))
    assert stored(tmp_path) == [(seed, 0, 1, True) for seed in range(12)]
    assert {path.name for path in tmp_path.iterdir()} == {"episodes.jsonl", "settings.json", "summary.json"}
