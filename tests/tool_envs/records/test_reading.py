import bz2
import gzip
import json
import lzma
import re
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.stored import LOGS, RUN, record, scored, write_evaluation, write_rows
from tool_envs.errors import UsageError
from tool_envs.records import (
    CutLineWarning,
    Summary,
    read_episodes,
    read_json,
    read_metrics,
    read_rows,
    read_text,
)

METRICS = LOGS / "metrics.jsonl"
SAVED_AS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
}
EDITED = {
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \t\n")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "numbers as strings": lambda text: re.sub(r": (-?[\d.]+)", r': "\1"', text).encode(),
    "files joined": lambda text: b"".join(line.encode("utf-8-sig") for line in text.splitlines(True)),
}


@pytest.mark.parametrize("form", SAVED_AS | EDITED)
def test_an_untidy_log_reads_like_the_clean_one(tmp_path, form):
    path = tmp_path / "metrics.jsonl"
    path.write_bytes((SAVED_AS | EDITED)[form](METRICS.read_text()))
    with warnings.catch_warnings(action="error"):
        assert read_metrics(path) == read_metrics(METRICS)


@pytest.mark.parametrize("form", SAVED_AS)
def test_text_reads_the_same_however_it_was_saved(tmp_path, form):
    path = tmp_path / "recipe.yaml"
    path.write_bytes(SAVED_AS[form]("# Zoë\nseed: 1\n"))
    assert read_text(path) == "# Zoë\nseed: 1\n"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("read", [read_text, read_metrics, lambda path: list(read_rows(path))])
def test_another_encoding_is_refused_with_the_cure(tmp_path, encoding, read):
    (path := tmp_path / "m.jsonl").write_bytes('{"iteration": 1, "note": "Größe"}'.encode(encoding))
    with pytest.raises(UsageError, match=r"m\.jsonl, line 1: this is not UTF-8.*Save the file as UTF-8"):
        read(path)


def test_a_whole_file_that_ends_in_another_encodings_letter_is_not_taken_for_a_cut_one(tmp_path):
    (path := tmp_path / "recipe.yaml").write_bytes("seed: 1\nmodel: café".encode("cp1252"))
    with pytest.raises(UsageError, match="line 2: this is not UTF-8"):
        read_text(path)


@pytest.mark.parametrize(("suffix", "module"), {".gz": gzip, ".bz2": bz2, ".xz": lzma}.items())
def test_a_compressed_log_reads_and_a_damaged_one_is_named(tmp_path, suffix, module):
    path = tmp_path / f"metrics.jsonl{suffix}"
    path.write_bytes(module.compress(METRICS.read_text().encode("utf-8-sig")))
    assert read_metrics(path) == read_metrics(METRICS)
    path.write_bytes(METRICS.read_bytes())
    with pytest.raises(UsageError, match=f"cannot be read as a {suffix} file"):
        read_metrics(path)


def test_a_gzipped_log_that_breaks_off_keeps_its_whole_lines(tmp_path):
    (path := tmp_path / "metrics.jsonl.gz").write_bytes(gzip.compress(METRICS.read_bytes(), 0)[:-30])
    with pytest.warns(CutLineWarning, match="line 6"):
        assert read_metrics(path) == read_metrics(METRICS)[:5]


RESAVED = {
    "an indented list": lambda rows: json.dumps(rows, indent=2),
    "a list on one line": json.dumps,
    "a list with one a line": lambda rows: "[" + ",\n".join(map(json.dumps, rows)) + "]",
    "indented objects": lambda rows: "\n".join(json.dumps(row, indent="\t") for row in rows),
}


@pytest.mark.parametrize("form", RESAVED)
def test_episodes_saved_as_other_json_read_like_lines(tmp_path, form):
    original = RUN / "rollouts.jsonl"
    rows = [json.loads(line) for line in original.read_text().splitlines()]
    (path := tmp_path / "episodes.json").write_text(RESAVED[form](rows))
    assert list(read_episodes(path)) == list(read_episodes(original))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("2", '"two"', "line 5: iteration is 'two'"), (": 2", " 2", r"line 6, column \d+: not valid JSON")],
)
def test_a_fault_in_indented_json_names_its_line(tmp_path, old, new, cause):
    text = json.dumps([{"iteration": 1}, {"iteration": 2}], indent=1)
    (path := tmp_path / "m.json").write_text(text.replace(old, new))
    with pytest.raises(UsageError, match=cause):
        read_metrics(path)


def test_episodes_wrapped_in_an_object_are_told_the_form(tmp_path):
    (path := tmp_path / "e.json").write_text(json.dumps({"episodes": [record().model_dump()]}, indent=2))
    with pytest.raises(UsageError, match="save the list 'episodes' by itself, or as one object a line"):
        list(read_episodes(path))


def test_a_folder_gives_its_episodes(tmp_path):
    folder = RUN / "eval" / "trained"
    assert list(read_episodes(folder)) == list(read_episodes(folder / "episodes.jsonl")) != []
    assert [e.policy for e in read_episodes(RUN)] == ["baseline"] * 3 + ["warm_start"] * 3 + ["trained"] * 3
    with pytest.raises(UsageError, match=r"holds no episodes\.jsonl"):
        read_episodes(tmp_path)
    (tmp_path / "episodes.jsonl.gz").write_bytes(gzip.compress((folder / "episodes.jsonl").read_bytes()))
    assert list(read_episodes(tmp_path)) == list(read_episodes(folder))


def test_a_tilde_is_the_home_folder_unless_it_starts_a_name(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    for folder in ("~/x", "~draft"):
        write_evaluation(Path(folder), scored([1]))
        assert list(read_episodes(folder)) == list(read_episodes(f"{folder}/episodes.jsonl")) == scored([1])
    assert {path.name for path in tmp_path.iterdir()} == {"home", "~draft"}


def test_a_last_line_cut_anywhere_is_left_out_with_a_warning(tmp_path):
    path = tmp_path / "metrics.jsonl"
    last = '{"iteration": 2, "task_rewards": {"é": 0.5}}'.encode()
    for length in range(1, len(last)):
        path.write_bytes(b'{"iteration": 1}\n' + last[:length])
        with pytest.warns(CutLineWarning, match=r"metrics\.jsonl, line 2"):
            assert [row.iteration for row in read_metrics(path)] == [1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"iteration": 2, "lo', "not valid JSON"),
        ("Traceback", "not valid JSON"),
        ('{"iteration": 2, "loss": "0,5"}', "loss is '0,5'"),
        ('{"loss": 1}', "iteration is missing"),
        ("[1]", "should be a mapping"),
        ('{"a":' * 100_000, "nested too deep"),
        ('{"format": 2, "step": 1}', "format 2.*Upgrade"),
        ('{"format": 2.0, "iteration": 1}', "format 2.*Upgrade"),
    ],
    ids=range(8),
)
def test_a_broken_line_in_the_middle_names_its_file_line_and_cause(tmp_path, line, cause):
    path = tmp_path / "metrics.jsonl"
    path.write_text(f'{{"iteration": 1}}\n\n{line}\n{{"iteration": 3}}\n')
    with pytest.raises(UsageError, match=rf"metrics\.jsonl, line 3.*{cause}"):
        read_metrics(path)


def test_a_broken_json_file_names_its_line(tmp_path):
    (path := tmp_path / "summary.json").write_text('{\n"episodes": 3,\n"trials" 1\n}')
    with pytest.raises(UsageError, match=r"summary\.json, line 3"):
        read_json(path, Summary)


def test_what_is_not_a_measurement_is_a_gap_and_zero_is_a_value(tmp_path):
    values = [float("nan"), float("inf"), "n/a", "nan", "", None, 0]
    path = write_rows(tmp_path / "m.jsonl", [{"iteration": 1, "loss": value} for value in values])
    assert [row.loss for row in read_metrics(path)] == [None] * 6 + [0.0]


def test_unknown_keys_and_an_earlier_revision_are_accepted(tmp_path):
    old = record(revision=0)
    path = write_rows(tmp_path / "e.jsonl", [old.model_dump() | {"added_later": [1]}])
    assert list(read_episodes(path)) == [old]


@pytest.mark.parametrize(
    "change", [{"score": None}, {"stop_reason": "policy_error"}, {"score": float("nan")}]
)
def test_a_score_is_missing_exactly_when_the_policy_failed(tmp_path, change):
    path = write_rows(tmp_path / "e.jsonl", [record().model_dump() | change])
    with pytest.raises(UsageError, match="line 1: score"):
        list(read_episodes(path))


@pytest.mark.parametrize(
    "change",
    [
        {"score": 1.5},
        {"score": -1},
        {"reward": 1e308},
        {"calls": 10**400},
        {"prompt_tokens": -1},
        {"iteration": 10**30},
        {"errors": {"not_found": 10**400}},
        {"breakdown": {"efficiency": float("inf")}},
        {"revision": -1},
        {"errors": {"not_found": 2**53}},
    ],
    ids=range(10),
)
def test_a_number_that_no_run_could_have_written_is_refused(tmp_path, change):
    path = write_rows(tmp_path / "e.jsonl", [record().model_dump() | change])
    with pytest.raises(UsageError, match=f"line 1: {next(iter(change))}"):
        list(read_episodes(path))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(at=st.integers(0, 300), drop=st.integers(0, 12), junk=st.binary(max_size=6))
def test_a_damaged_file_reads_or_is_refused_in_one_line(tmp_path_factory, at, drop, junk):
    clean = (json.dumps(record().model_dump()) + "\n").encode() * 2
    path = tmp_path_factory.getbasetemp() / "damaged.jsonl"
    path.write_bytes(clean[:at] + junk + clean[at + drop :])
    with warnings.catch_warnings(action="ignore", category=CutLineWarning):
        try:
            outcome = list(read_episodes(path))
        except UsageError as error:
            outcome = str(error)
    if isinstance(outcome, str):
        assert re.fullmatch(r".*damaged\.jsonl, line \d.*", outcome)
    else:
        assert len(outcome) <= 2


def test_a_whole_last_line_with_a_typo_is_not_taken_for_a_cut_one(tmp_path):
    (path := tmp_path / "m.jsonl").write_text('{"iteration": 1}\n{"iteration": 2,}\n')
    with pytest.raises(UsageError, match=r"line 2.*not valid JSON"):
        read_metrics(path)
