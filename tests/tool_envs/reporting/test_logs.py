"""Other programs' logs, as an editor, another platform or a kill leaves them."""

import gzip
import re
import shutil
import warnings

import pytest

from tests.support.stored import LOGS, RUN, write_rows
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


def test_the_lines_of_one_iteration_are_merged(tmp_path):
    rows = [
        {"iteration": 1, "mean_reward": 0.5, "kl": 9, "task_rewards": {"a": 1}},
        {"iteration": 1, "mean_reward": None, "loss": 2, "kl": 0, "task_rewards": {"a": None, "b": 0}},
    ]
    (step,) = read_sources([write_rows(tmp_path / "metrics.jsonl", rows)])[0].steps
    assert (step.mean_reward, step.loss, step.kl, step.task_rewards) == (0.5, 2, 0, {"a": 1, "b": 0})


@pytest.mark.parametrize("folder", [LOGS, RUN], ids=["logs", "run"])
def test_a_folder_whose_files_were_gzipped_reads_the_same(tmp_path, folder):
    copy = shutil.copytree(folder, tmp_path / folder.name)
    for path in list(filter(lambda path: path.is_file(), copy.rglob("*"))):
        path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    for packed, clean in zip(read_sources([copy]), read_sources([folder]), strict=True):
        assert vars(packed) == vars(clean) | {"name": packed.name}


TABLES = {
    "chart": '"Step","r-1 - train/reward","r-1 - train/reward__MIN"\n"1","0.25","0"\n"2","0","0"\n',
    "chart by global step": "train/global_step,a - b - _step,a - b - train/reward\n1,7,0.25\n2,9,0\n",
    "history": ",_step,train/global_step,train/reward,eval/loss\n0,0,1.0,0.25,\n1,1,1.0,,3\n2,2,2.0,0,\n",
    "spreadsheet": ",\r\nStep,Reward,\r\n2,0,\r\n,\r\n1, 2.5e-1,",
}


@pytest.mark.parametrize("form", TABLES)
def test_a_table_from_weights_and_biases_is_read(tmp_path, form):
    (tmp_path / "wandb_export_2026.csv").write_text(TABLES[form], encoding="utf-8-sig")
    (source,) = read_sources([tmp_path])
    assert [(s.iteration, s.mean_reward, s.min_reward) for s in source.steps] == [
        (1, 0.25, None),
        (2, 0, None),
    ]


def test_each_run_of_a_chart_is_a_source_of_its_own(tmp_path):
    (path := tmp_path / "w.txt").write_text(
        "Step,a - train/reward,b - train/reward,b - eval/reward\n1,1,,\n2,2,3,4\n"
    )
    a, b = read_sources([path])
    assert (a.name, a.rewards, b.name, b.rewards, b.checkpoints[0].reward) == (
        "w.txt: a",
        [1, 2],
        "w.txt: b",
        [3],
        4,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Step,a - train/entropy\n1,2", "needs a column of steps.*train/reward"),
        ("Step,reward\n1,high\n", "line 2: reward is 'high'"),
        ("Step,reward\n1,0,5\n", "line 2: it has 3 cells"),
        ("Step;reward\n1;0,5\n", "parted by commas"),
        ("My run\nStep,reward\n1,0.5\n", "must begin with the names of its columns"),
        ("Step,reward\n", "no results yet"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(tmp_path, text, cause):
    (path := tmp_path / "w.csv").write_text(text)
    with pytest.raises(UsageError, match=cause):
        read_sources([path])
