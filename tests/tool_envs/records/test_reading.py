import json
import re
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.stored import LOGS, record, write_rows
from tool_envs.errors import UsageError
from tool_envs.records import CutLineWarning, Summary, read_episodes, read_json, read_metrics, read_text

METRICS = LOGS / "metrics.jsonl"
SAVED_AS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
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
        ("[1]", "should be a JSON object"),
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
