from tests.support.reported import MARKUP
from tests.support.stored import record, write_evaluation
from tool_envs.cli import main
from tool_envs.records import layout, write_json, write_lines
from tool_envs.records.benchmark import BenchmarkSettings, ItemVerdict


def write_stage(run, stage, right):
    write_evaluation(layout.stage_folder(run, stage), [record(policy=stage)])
    folder = layout.benchmark_folder(run, stage)
    settings = BenchmarkSettings(benchmark="bfcl", version="1", half="development", policy=stage)
    write_json(folder / layout.BENCHMARK_SETTINGS, settings)
    verdicts = (
        ItemVerdict(id=f"{category}_{number}", category=category, correct=number < count)
        for category, count in right.items()
        for number in range(50)
    )
    write_lines(folder / layout.VERDICTS, verdicts)


def test_a_runs_report_pairs_the_benchmark_and_says_where_training_did_harm(tmp_path, capsys, no_figures):
    def report():
        assert main(["report", str(tmp_path)]) == 0
        return " ".join(capsys.readouterr().out.split())

    write_stage(tmp_path, "baseline", {"parallel": 40, MARKUP: 10})
    write_stage(tmp_path, "trained", {})
    assert "parallel 50 80% (66% to 89%)" in report()
    write_stage(tmp_path, "trained", {"parallel": 20, MARKUP: 35})
    printed, page = report(), (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "parallel 50 80% 40% -40 (-" in printed
    assert "mean 100 50% 55% +5 (-" in printed
    assert "Training did harm on BFCL, development half: parallel." in page
    assert "<td>-40 <small>" in page
    assert MARKUP not in page
