import re

import torch

from scripts.quickstart_time import forecast, seconds_a_product


def minutes(seconds):
    return int(re.search(r"about (\d+) minutes", forecast(seconds, "float32"))[1])


def test_the_forecast_grows_with_the_time_of_a_product():
    assert 0 < minutes(0) < minutes(0.01) < minutes(0.1)
    assert seconds_a_product(torch.float32) > 0
