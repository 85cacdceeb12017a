"""Other programs' logs, as an editor, another platform or a kill leaves them."""

import re
import shutil
import warnings

import pytest

from tests.support.stored import LOGS
from tool_envs.errors import UsageError
from tool_envs.records import CutLineWarning
from tool_envs.reporting.discovery import read_sources

CURVE = LOGS / "reward_curve.json"


def test_every_format_reads_the_same_with_a_mark_crlf_blank_lines_and_numbers_as_strings(tmp_path):
    untidy = shutil.copytree(LOGS, tmp_path / "logs")
    for path in untidy.rglob("*.json*"):
        text = re.sub(r": (-?\d[\d.e-]*)", r': "\1"', path.read_text())
        path.write_bytes(f"\n{text}".replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    clean = read_sources([LOGS])
    assert len(clean) == 4
    with warnings.catch_warnings(action="error"):
        assert read_sources([untidy]) == clean


def test_a_curve_cut_anywhere_keeps_exactly_its_whole_entries(tmp_path):
    text, (clean,) = CURVE.read_text().rstrip(), read_sources([CURVE])
    for length in range(text.index("}") + 1, len(text)):
        (path := tmp_path / CURVE.name).write_text(text[:length])
        with pytest.warns(CutLineWarning):
            (cut,) = read_sources([path])
        assert cut.steps == clean.steps[: text[:length].count("}")]


def test_a_cut_trainer_state_keeps_its_whole_steps(tmp_path):
    original = LOGS / "trainer_state.json"
    text = original.read_text()
    (path := tmp_path / original.name).write_text(text[: text.index('"step": 3,')])
    with pytest.warns(CutLineWarning):
        assert read_sources([path])[0].steps == read_sources([original])[0].steps[:2]


@pytest.mark.parametrize(("old", "new", "line"), [("},", "}", 8), ("0.07", "0.0.7", 16), ("]", "]]", 32)])
def test_a_fault_that_is_not_a_cut_names_its_line(tmp_path, old, new, line):
    (path := tmp_path / CURVE.name).write_text(CURVE.read_text().replace(old, new, 1))
    with pytest.raises(UsageError, match=rf"reward_curve\.json, line {line},"):
        read_sources([path])


def test_a_path_given_twice_is_read_once():
    assert len(read_sources([CURVE, LOGS, LOGS / "artifacts" / ".." / CURVE.name])) == 4
