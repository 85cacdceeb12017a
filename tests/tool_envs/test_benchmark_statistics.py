import random

import pytest

from tool_envs.statistics import mean_interval
from tool_envs.statistics.benchmark import mean_of_groups


def test_one_group_has_the_usual_interval():
    values = [1, 0, 0, -1, 1, 1, 0]
    assert mean_of_groups([values], low=-1).interval == pytest.approx(mean_interval(values, low=-1))


def test_each_category_weighs_the_same_and_the_interval_covers_their_mean():
    assert mean_of_groups([[1] * 90, [0] * 10]).mean == 0.5
    draw, chances = random.Random(0), {100: 0.9, 25: 0.4, 30: 0.5}
    samples = ([[draw.random() < p for _ in range(size)] for size, p in chances.items()] for _ in range(1000))
    covered = sum(low <= 0.6 <= high for *_, (low, high) in map(mean_of_groups, samples))
    assert 940 <= covered <= 995
