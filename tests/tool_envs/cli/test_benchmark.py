import json
from pathlib import Path

import pytest

from tests.support.bfcl_items import make_up_items
from tests.support.fake_openai import completion, failure, serving
from tests.support.families import save
from tool_envs.cli import main
from tool_envs.records import CutLineWarning
from tool_envs.records.benchmark import read_benchmark


@pytest.fixture
def orgos(tmp_path, monkeypatch, capsys):
    make_up_items(tmp_path / "items", monkeypatch)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(arguments), "".join(capsys.readouterr()))


@pytest.fixture
def served(orgos):
    def score(reply, *flags):
        with serving(then=reply) as server:
            policy = ("--policy", "openai:m", "--base-url", server.url, "--retries", "0")
            return *orgos("eval", "--benchmark", "bfcl", *policy, *flags), server.requests

    return score


def boils(request):
    return completion(calls=[("kettle_boil", {"litres": 2})])


def declines(request):
    return completion("I cannot.")


def row(printed, name):
    return next(line.split()[1:] for line in printed.splitlines() if line.startswith(f"{name} "))


def test_a_server_is_scored_on_the_development_half_and_two_results_are_paired(orgos, served):
    status, printed, requests = served(boils, "--out", "a")
    assert (status, row(printed, "multiple")[:2], row(printed, "mean")[:2]) == (
        0,
        ["2", "1.000"],
        ["10", "0.400"],
    )
    assert {request["messages"][0]["content"][-1] for request in requests} == {"0", "2"}
    assert {request["temperature"] for request in requests} == {0}
    assert "Boil" not in Path("a/verdicts.jsonl").read_text()

    served(declines, "--out", "b", "--share", "0.5")
    status, printed = orgos("compare", "a", "b/verdicts.jsonl")
    assert (status, row(printed, "irrelevance")[:4]) == (0, ["1", "0.000", "1.000", "+1.000"])
    assert "Left out: 5 items" in printed
    assert json.loads(orgos("compare", "a", "b", "--json")[1])["mean"]["difference"] == pytest.approx(-0.2)

    served(boils, "--out", "c", "--half", "test")
    assert "the half is 'development' and 'test'" in orgos("compare", "a", "c")[1]
    assert "items holds no benchmark.json" in orgos("compare", "a", "items")[1]


def test_resuming_asks_only_what_has_no_verdict(served):
    def fails_on_one(request):
        return failure(500) if "irrelevance" in request["messages"][0]["content"] else boils(request)

    assert "failed on 1 of 5 items" in served(fails_on_one, "--out", "a", "--share", "0.5")[1]
    assert "already holds results" in served(boils, "--out", "a")[1]
    assert "its half is 'development'" in served(boils, "--out", "a", "--resume", "--half", "test")[1]
    assert "its options is" in served(boils, "--out", "a", "--resume", "--temperature", "1")[1]
    with Path("a/verdicts.jsonl").open("a") as file:
        file.write('{"id": "mu')
    with pytest.warns(CutLineWarning):
        assert len(read_benchmark(Path("a")).verdicts) == 4
    status, printed, requests = served(boils, "--out", "a", "--resume")
    assert (status, len(requests), row(printed, "mean")[0]) == (0, 6, "10")


def test_a_runs_folder_stands_for_its_model(orgos):
    save("Qwen3", Path("run/model"))
    Path("run/recipe.yaml").touch()
    flags = ("--max-new-tokens", "2", "--share", "0.5", "--cpu-bf16", "--out", "a")
    status, printed = orgos("eval", "--benchmark", "bfcl", "--policy", "hf:run", *flags)
    assert (status, row(printed, "mean")[:2]) == (0, ["5", "0.200"])
    assert read_benchmark(Path("a")).settings.policy == "hf:run/model"


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--benchmark bfcl --task x", "--task does not go with --benchmark"),
        ("--half test", "--half goes with --benchmark"),
        ("--benchmark bfcl --share 0", "--share must be above 0"),
        ("--benchmark bfcl --share nan", "--share must be above 0"),
        ("--benchmark bfcl --resume", "--resume needs --out"),
        ("--benchmark bfcl --out items", "holds no benchmark's results"),
        ("--benchmark bfcl", "needs a model"),
        ("--benchmark other", "'bfcl'"),
    ],
)
def test_a_mistake_is_named(orgos, flags, complaint):
    status, printed = orgos("eval", "--policy", "idle", *flags.split())
    assert status == 2
    assert complaint in printed
