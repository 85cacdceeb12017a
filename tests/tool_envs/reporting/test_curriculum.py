from tests.support.stored import write_rows
from tool_envs.reporting.discovery import read_sources
from tool_envs.reporting.figures import FIGURES

LADDER = ["easy", "medium", "hard"]


def plotted(draw, tmp_path, rows):
    rows = [{"iteration": number, **row} for number, row in enumerate(rows, 1)]
    (axes,) = draw(read_sources([write_rows(tmp_path / "metrics.jsonl", rows)])).figure.axes
    return axes, {line.get_label(): line.get_xydata().tolist() for line in axes.lines}


def test_each_task_has_a_line_through_the_steps_that_played_it(tmp_path):
    rows = [{"ladder": LADDER, "levels": each} for each in ({"s/a": 0, "s/b": 0.5}, {"s/a": 1}, {"s/b": 2})]
    axes, lines = plotted(FIGURES["levels"], tmp_path, rows)
    assert lines == {"s/a": [[1, 0], [2, 1]], "s/b": [[1, 0.5], [3, 2]]}
    assert [label.get_text() for label in axes.get_yticklabels()] == LADDER


def test_many_tasks_are_drawn_as_their_mean(tmp_path):
    rows = [{"ladder": LADDER, "levels": {f"s{number}/a": number % 3 for number in range(9)}}]
    assert plotted(FIGURES["levels"], tmp_path, rows)[1] == {"mean of the tasks played": [[1, 1]]}


def test_the_share_of_groups_with_no_signal_leaves_out_steps_without_rollouts(tmp_path):
    rows = [{"equal_groups_share": 1}, {"loss": 0}, {"equal_groups_share": 0.5}]
    assert any(label.endswith(": 75%") for label in plotted(FIGURES["no_signal"], tmp_path, rows)[1])
