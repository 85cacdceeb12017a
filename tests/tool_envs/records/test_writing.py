import json
import signal
import subprocess
import sys
import warnings

import pytest

from tests.support.stored import record, scored
from tool_envs.records import (
    MetricsRecord,
    Summary,
    append_line,
    read_episodes,
    read_json,
    write_atomic,
    write_json,
    write_lines,
)
from tool_envs.records.writing import mend
from tool_envs.statistics import summarize

AWKWARD = "\ud800 \udfff \x00 \x1b[2J \u2028 \x85 \r\n \ufeff 😀"


def test_any_text_is_written_and_read_back(tmp_path):
    episode = record(
        policy=AWKWARD,
        task=AWKWARD,
        goals={AWKWARD: False},
        errors={AWKWARD: 1},
        damage=[AWKWARD],
        messages=[{"content": AWKWARD, AWKWARD: {AWKWARD: [AWKWARD]}}],
    )
    append_line(tmp_path / "e.jsonl", episode)
    write_json(tmp_path / "s.json", summarize([episode]))
    assert list(read_episodes(tmp_path / "e.jsonl")) == [episode]
    assert read_json(tmp_path / "s.json", Summary) == summarize([episode])


def test_a_line_is_on_disk_at_once_with_a_null_score_and_no_unknown_values(tmp_path):
    path = tmp_path / "new" / "e.jsonl"
    append_line(path, record(score=None))
    append_line(path, MetricsRecord(iteration=1, loss=float("nan"), mean_reward=0))
    failed, step = map(json.loads, path.read_text().splitlines())
    assert failed["score"] is None
    assert step == {"format": 1, "iteration": 1, "mean_reward": 0.0, "task_rewards": {}}


@pytest.mark.parametrize(
    ("leave", "kept"),
    [
        (lambda data: data, [0, 1]),
        (lambda data: data[:-1], [0, 1]),
        (lambda data: data[:-9], [0]),
        (lambda data: data[:-9] + b"\r\n\r\n", [0]),
        (lambda data: data[:9], []),
        (lambda data: b"", []),
        (lambda data: data + '{"policy": "é'.encode()[:-1], [0, 1]),
        (
            lambda data: json.dumps([json.loads(line) for line in data.splitlines()], indent=2).encode(),
            [0, 1],
        ),
        (lambda data: data.splitlines()[0].decode().encode("utf-8-sig"), [0]),
    ],
)
def test_appending_mends_what_the_last_writer_left(tmp_path, leave, kept):
    path = tmp_path / "e.jsonl"
    write_lines(path, scored([1, 1]))
    path.write_bytes(leave(path.read_bytes()))
    append_line(path, record(seed=9))
    with warnings.catch_warnings(action="error"):
        assert [episode.seed for episode in read_episodes(path)] == [*kept, 9]


def test_an_interrupted_rewrite_leaves_the_old_file_and_no_draft(tmp_path):
    def interrupted():
        yield record(seed=5)
        raise KeyboardInterrupt

    write_atomic(path := tmp_path / "e.jsonl", "old")
    with pytest.raises(KeyboardInterrupt):
        write_lines(path, interrupted())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("e.jsonl", "old")]


FILL = """
import resource
from pathlib import Path
from tool_envs.records import MetricsRecord, append_line, write_atomic
resource.setrlimit(resource.RLIMIT_FSIZE, (120, 120))
try:
    for step in range(9):
        append_line(Path("m.jsonl"), MetricsRecord(iteration=step))
except OSError as error:
    print(error.filename)
try:
    write_atomic("s.json", "x" * 999)
except OSError as error:
    print(error.filename)
"""


def test_a_write_with_no_room_names_its_file_and_loses_nothing(tmp_path):
    pytest.importorskip("resource")
    (tmp_path / "s.json").write_text("old")
    done = subprocess.run(
        [sys.executable, "-c", FILL], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["m.jsonl", "s.json"]
    assert (tmp_path / "s.json").read_text() == "old"
    mend(tmp_path / "m.jsonl")
    assert [json.loads(line)["iteration"] for line in (tmp_path / "m.jsonl").read_text().splitlines()] == [
        0,
        1,
    ]


TERMINATED = """
import signal
from pathlib import Path
from tool_envs.records import write_rows
from tool_envs.records.scratch import locked
with locked(Path(), "evaluation"):
    write_rows([{"a": 1}], "rows.jsonl", overwrite=True, progress=lambda *_: signal.raise_signal(signal.SIGTERM))
"""


def test_sigterm_in_mid_write_ends_the_process_and_leaves_only_the_old_file(tmp_path):
    (tmp_path / "rows.jsonl").write_text("old")
    done = subprocess.run([sys.executable, "-c", TERMINATED], cwd=tmp_path, check=False)
    assert done.returncode == -signal.SIGTERM
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("rows.jsonl", "old")]


def test_a_rewritten_file_stays_private_and_signals_stay_as_they_were(tmp_path):
    handler = signal.getsignal(signal.SIGTERM)
    (path := tmp_path / ("long" * 60)).touch(0o600)
    write_atomic(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
    assert signal.getsignal(signal.SIGTERM) is handler
