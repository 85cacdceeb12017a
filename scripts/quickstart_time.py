"""Say how long `make quickstart` should take here. Much of it is matrix products, so this times one."""

import timeit

import torch

from tool_envs.models.loading import default_dtype

_ROWS, _INPUTS, _OUTPUTS = 1024, 1024, 4096  # A conversation, through one of Granite's layers.
# It gives the time in docs/results.md, of one core with bf16. How much of that is fixed is an estimate.
_FIXED_MINUTES, _MINUTES, _SECONDS_A_PRODUCT = 23, 16, 0.0165


def seconds_a_product(dtype: torch.dtype) -> float:
    rows, weights = torch.ones(_ROWS, _INPUTS, dtype=dtype), torch.ones(_OUTPUTS, _INPUTS, dtype=dtype)
    return min(timeit.repeat(lambda: torch.nn.functional.linear(rows, weights), number=3, repeat=5)) / 3


def forecast(seconds: float, how: str) -> str:
    minutes = _FIXED_MINUTES + _MINUTES * seconds / _SECONDS_A_PRODUCT
    return (
        f"This should take about {minutes:.0f} minutes on this processor ({how}), and a download of 0.7 GB."
    )


if __name__ == "__main__":
    if torch.cuda.is_available():
        print("This will use the GPU, on which it has not been timed.")
    else:
        dtype, threads = default_dtype("granite", cpu_bf16=True), torch.get_num_threads()
        precision = str(dtype).removeprefix("torch.")
        print(forecast(seconds_a_product(dtype), f"{precision}, threads: {threads}"))
