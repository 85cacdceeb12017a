import json
import tracemalloc
from itertools import count, repeat

import pytest
from datasets import Json, load_dataset

from tests.support.cafe import CafeEnv
from tool_envs import make_demos
from tool_envs.data.demos import conversation, demonstrations
from tool_envs.errors import UsageError
from tool_envs.records import read_rows, to_dataset, write_rows
from tool_envs.rows import episodes_of

FORMATS = pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
VALUES = [
    1,
    2.0,
    12.5,
    -3,
    2**62,
    True,
    None,
    "007",
    "1.50",
    "2026-03-01",
    'é "0.3" \\ /\u2028',
    [],
    {"a": [1]},
]


def row(value):
    call = {"type": "function", "function": {"name": "f", "arguments": {f"x{len(str(value))}": value}}}
    return {"messages": [{"role": "user", "content": "1"}, {"role": "assistant", "tool_calls": [call]}]}


def loaded(path):
    kind = path.suffix.removeprefix(".").removesuffix("l")
    return list(load_dataset(kind, data_files=str(path), split="train", cache_dir=path.parent / "cache"))


@FORMATS
def test_arguments_come_back_exactly(name, tmp_path):
    rows = list(map(row, VALUES))
    assert write_rows(rows, tmp_path / name) == len(rows)
    assert (
        json.dumps(loaded(tmp_path / name))
        == json.dumps(list(read_rows(tmp_path / name)))
        == json.dumps(rows)
    )


def test_decimals_that_datasets_would_misread_are_exact_in_parquet_and_in_memory(tmp_path):
    assert Json().decode_example("0.35") != 0.35, "datasets is exact now, so records/exact.py can be simpler."
    rows = [row([number / 1000 for number in range(start, start + 500)]) for start in range(-500, 2000, 500)]
    write_rows(rows, tmp_path / "rows.parquet")
    assert loaded(tmp_path / "rows.parquet") == list(to_dataset(rows)) == rows
    demos = [*map(conversation, demonstrations(CafeEnv, 12, tasks=["tips"]))]
    assert "0.35" in str(demos)
    assert list(make_demos(CafeEnv, 12, tasks=["tips"])) == demos


@FORMATS
def test_every_row_is_written_and_read_back_whatever_another_reader_makes_of_it(name, tmp_path):
    values = [0.35, 1e-12, 1 / 3, 0.9166666666666666, 10**30, "\ud800"]
    rows = [row(value) | {"score": 1 / number} for number, value in enumerate(values, 1)]
    assert write_rows(rows, tmp_path / name) == len(rows)
    assert list(read_rows(tmp_path / name)) == rows


@FORMATS
def test_the_first_row_does_not_decide_what_the_others_may_hold(name, tmp_path):
    rows = [
        {"score": 1, "note": None, "tags": [], "options": {"a": 1}, "answer": "7"},
        {"score": 0.35, "note": "late", "tags": ["paging"], "options": {"b": 2}, "answer": 7},
    ]
    write_rows(rows, tmp_path / name)
    assert list(read_rows(tmp_path / name)) == list(to_dataset(rows)) == rows


@pytest.mark.parametrize("last", [{"score": 0.5}, {"score": "1"}, {"score": 1, "note": "late"}])
def test_a_late_value_that_parquet_would_lose_is_refused(last, tmp_path):
    with pytest.raises(UsageError, match=r"'score'|'note'"):
        write_rows([*repeat({"score": 1}, 1000), last], tmp_path / "rows.parquet")
    assert not list(tmp_path.iterdir())


@FORMATS
def test_a_file_is_replaced_only_if_asked_and_only_by_a_whole_one(name, tmp_path):
    def failing():
        yield row(2)
        raise KeyboardInterrupt

    out = tmp_path / name
    write_rows([row(1)], out)
    with pytest.raises(UsageError, match="exists already"):
        write_rows([row(2)], out)
    with pytest.raises(KeyboardInterrupt):
        write_rows(failing(), out, overwrite=True)
    assert (list(read_rows(out)), list(tmp_path.iterdir())) == ([row(1)], [out])
    write_rows([row(2)], out, overwrite=True)
    assert list(read_rows(out)) == [row(2)]


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    out = tmp_path / "rows.jsonl"
    with pytest.raises(UsageError, match="exists already"):
        write_rows([row(1)], out, progress=lambda *_: out.write_text("mine"))
    assert out.read_text() == "mine"


@FORMATS
def test_memory_does_not_grow_with_the_rows(name, tmp_path):
    def peak(size):
        tracemalloc.start()
        write_rows(({"text": f"{n:500}"} for n in count()), tmp_path / name, count=size, overwrite=True)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(2000) + 500_000 > peak(8000)


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.jsonl", '{}\n{"a": 1,}\n', "line 2, column .*: not valid JSON"),
        ("a.jsonl", "{}\n7\n", "line 2: a row should be"),
        ("a.parquet", "{}", "cannot be read as a parquet"),
    ],
)
def test_a_file_of_something_else_is_named(name, content, problem, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(UsageError, match=f"{name}.*{problem}"):
        list(read_rows(tmp_path / name))


@pytest.mark.parametrize(
    ("name", "column", "first_role"),
    [
        ("demos.parquet", "messages", "system"),
        ("sft.jsonl", "messages", "system"),
        ("dpo.jsonl", "chosen", "assistant"),
        ("rows.jsonl", "prompt", "system"),
    ],
)
def test_the_samples_open_and_name_their_episodes(name, column, first_role, pytestconfig):
    path = pytestconfig.rootpath / "tests" / "samples" / "data" / name
    assert next(read_rows(path))[column][0]["role"] == first_role
    assert episodes_of(path)[1][0] == ("orgos", "ticket_triage", "easy", "train", 0)
