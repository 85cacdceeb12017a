import pytest

from experiments.transfer import table
from experiments.transfer.scoring import TESTS


def solving(solved):
    return {str(item): item in solved for item in range(100)}


def test_a_difference_is_paired_so_it_can_be_clear_where_the_rates_overlap():
    a, b, unrelated = solving(range(60)), solving(range(48)), solving(range(52, 100))
    assert table.rate(a).low < table.rate(b).high
    assert table.difference(a, b).mean == table.difference(a, unrelated).mean == pytest.approx(12)
    assert table.difference(a, unrelated).low < 0 < table.difference(a, b).low
    with pytest.raises(ValueError, match="same episodes"):
        table.difference(a, {"0": True})


def test_the_baseline_takes_the_better_prompt_at_each_test():
    plain = dict.fromkeys(TESTS, solving(range(10))) | {"irrelevance": solving(range(90))}
    models = {"tuned": dict.fromkeys(TESTS, solving(range(50)))}
    models["untuned"] = table.better_of([plain, dict.fromkeys(TESTS, solving(range(30)))])
    cells = table.differences(models, [("tuned", "untuned")]).splitlines()[-1].split(" | ")[1:]
    assert [cell.split()[0] for cell in cells] == ["+20"] * 5 + ["-40"]
