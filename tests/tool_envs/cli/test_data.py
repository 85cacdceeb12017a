import pytest

from tests.support.cafe import CAFE
from tool_envs import evaluate, read_episodes
from tool_envs.cli import main
from tool_envs.data import demo_rows, read_rows


@pytest.fixture
def orgos(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    evaluate("reference", CAFE, episodes=2, out="tested")
    return lambda line: (main(line.split()), "".join(capsys.readouterr()))


def test_demos_are_those_of_the_function(orgos):
    line = f"data demos --env {CAFE} --env orgos --count 9 --tools 2 --no-tool-share 0.3 --seed 4 --out a.parquet"
    assert orgos(line) == (0, "Wrote 9 rows to a.parquet\n")
    assert list(read_rows("a.parquet")) == list(
        demo_rows([CAFE, "orgos"], 9, tools=2, no_tool_share=0.3, seed=4)
    )
    assert orgos(line)[0] == 2
    assert orgos(f"{line} --overwrite")[0] == 0


def test_exported_rows_can_be_evaluated(orgos):
    assert orgos("data export tested --as rows --pass-rate 1:1 --allow test --out rows.jsonl")[0] == 0
    assert orgos("eval --policy idle --rows rows.jsonl --out again")[0] == 0
    assert [each.key for each in read_episodes("again")] == [each.key for each in read_episodes("tested")]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("demos --out a.csv", "must end in .jsonl or .parquet"),
        ("demos --out tested", "is a folder"),
        ("demos --out a.jsonl --no-tool-share 2", "--no-tool-share"),
        ("export tested --as sft --out a.jsonl", "--allow test"),
        ("export tested --as sft --allow all --out a.jsonl", "Choose from: test, transfer, held_out"),
        ("export tested --as sft --min-gap 0.5 --out a.jsonl", "--min-gap goes with --as dpo"),
        ("export tested --as rows --pass-rate 0.5 --out a.jsonl", "as in 0.1:0.9"),
        ("export tested --as rows --pass-rate 0.9:0.1 --out a.jsonl", "the lower first"),
        ("export tested --as dpo --allow test --out a.jsonl", "more --trials"),
        ("export missing --as sft --out a.jsonl", "missing: No such file"),
        ("export tested missing --as sft --allow test --out a.jsonl", "missing: No such file"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_file(orgos, line, problem, tmp_path):
    status, printed = orgos(f"data {line}")
    assert (status, printed.count("\n")) == (2, 1)
    assert problem in printed
    assert [path.name for path in tmp_path.iterdir()] == ["tested"]


def test_the_default_demos_often_call_several_tools_at_once_and_sometimes_none(orgos):
    assert orgos("data demos --count 120 --out a.jsonl")[0] == 0
    replies = (
        next(each for each in row["messages"] if each["role"] == "assistant") for row in read_rows("a.jsonl")
    )
    names = [[call["function"]["name"] for call in reply.get("tool_calls", ())] for reply in replies]
    assert sum(not each for each in names) == pytest.approx(18, abs=2)
    assert sum(len(each) > 1 for each in names) >= 36
    assert sum(len(set(each)) > 1 for each in names) >= 18


def test_the_suites_chats_have_the_same_defaults_by_either_name(orgos):
    assert orgos("data demos --count 3 --chat --out a.jsonl")[0] == 0
    assert orgos("data demos --count 3 --env suite.chat --out b.jsonl")[0] == 0
    assert list(read_rows("a.jsonl")) == list(read_rows("b.jsonl"))
