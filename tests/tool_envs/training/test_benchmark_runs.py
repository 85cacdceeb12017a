import pytest

from tests.support.bfcl_items import make_up_items
from tests.support.families import save
from tests.support.training import BRIEF, logged, recipe
from tool_envs.records import layout
from tool_envs.records.benchmark import read_benchmark
from tool_envs.reporting.answers import answer
from tool_envs.reporting.folders import read_run
from tool_envs.training import train


def test_a_run_scores_the_benchmark_before_and_after(tmp_path, monkeypatch, without_report, small_samples):
    make_up_items(tmp_path / "items", monkeypatch)
    monkeypatch.setattr("tool_envs.evaluation.bfcl.REPLY_TOKENS", 2)
    given = recipe(
        model=str(save("Qwen3", tmp_path / "model")),
        max_turn_tokens=64,
        warm_start={"episodes": 2},
        grpo=BRIEF["grpo"] | {"max_steps": 1, "per_device_train_batch_size": 2},
        eval={"episodes": 1, "benchmark": "bfcl", "benchmark_share": 0.5},
    )
    train(given, out := tmp_path / "run")
    before, after = (read_benchmark(layout.benchmark_folder(out, stage)) for stage in ("baseline", "trained"))
    assert before.settings.policy_digest != after.settings.policy_digest
    assert sum("benchmark=bfcl" in line for line in logged(out, "EVAL")) == 2
    (run,) = read_run(out, "run")
    assert [cell.value for cell in answer(run, [run]).benchmark.rows[-1]] == ["mean", "5", "20%", "20%", "+0"]


def test_the_tiny_model_is_refused_a_benchmark():
    with pytest.raises(ValueError, match="sees no schemas"):
        recipe(eval={"benchmark": "bfcl"})
