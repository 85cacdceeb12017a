import pytest

from tool_envs.reporting import text_curve


def test_heights_follow_the_values_and_a_gap_is_blank():
    assert text_curve([-1, 0, None, 1], width=4, height=2) == " 1.00 ┤   █\n-1.00 ┤▁█ █"


def test_a_long_series_is_averaged_to_the_width():
    assert text_curve([0, 2] * 50 + [3] * 100, width=2, height=2) == "3.00 ┤ █\n1.00 ┤▁█"


def test_a_flat_series_is_one_line():
    assert text_curve([0, 0], width=2) == "0.00 ┤▁▁"


@pytest.mark.parametrize("values", [[], [None], [float("nan"), float("inf")]])
def test_no_values_make_no_curve(values):
    assert text_curve(values) == ""
