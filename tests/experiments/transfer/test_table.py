import pytest

from experiments.transfer import table
from experiments.transfer.results import HELD_OUT, About, Training, write_results
from tool_envs.errors import UsageError
from tool_envs.evaluation.bfcl import CATEGORIES
from tool_envs.records.benchmark import ItemVerdict


def solving(default=range(50), **solved):
    return [
        ItemVerdict(id=str(item), category=test, correct=item in solved.get(test, default))
        for test in (*CATEGORIES, HELD_OUT)
        for item in range(100)
    ]


def test_a_difference_is_paired_so_it_can_be_clear_where_the_rates_overlap():
    related, unrelated = (
        table.differences(solving(range(60)), solving(base))[HELD_OUT] for base in (range(48), range(52, 100))
    )
    assert related.mean == unrelated.mean == pytest.approx(0.12)
    assert unrelated.interval[0] < 0 < related.interval[0]
    with pytest.raises(UsageError, match="same items of simple_python"):
        table.differences(solving()[1:], solving())


@pytest.mark.parametrize(
    ("solved", "missed"),
    [
        ({}, []),
        ({"parallel": range(46)}, ["parallel"]),
        ({"irrelevance": range(64)}, ["irrelevance", "mean"]),
        ({"held_out": range(69)}, ["held_out"]),
        ({"multiple": range(50, 100), "simple_python": range(50, 100)}, ["mean"]),  # By its interval alone.
    ],
)
def test_each_target_is_held_to_its_edge(solved, missed):
    enough = {"parallel": range(47), "irrelevance": range(79), "held_out": range(70)}
    assert table.missed(table.differences(solving(**enough | solved), solving())) == missed


def test_the_table_comes_from_the_stored_verdicts(tmp_path):
    about = About(model="m", bfcl="1", half="test", trainings={"grpo": Training(recipe="grpo", seconds=600)})
    write_results(tmp_path, about, {"untuned": solving(), "grpo": solving(irrelevance=range(80))})
    text = table.table_of(tmp_path)
    assert "| `irrelevance` (100) | +30.0 [+" in text
    assert "| Mean of five (500) | +6.0 [+" in text
    assert "| grpo | grpo | 10 | held_out |" in text
