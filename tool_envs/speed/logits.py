"""Logits only where there is a loss."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def only_where_there_is_a_loss() -> Iterator[None]:
    """Have TRL skip the logits of prompts and padding on a CPU, as it does on a GPU.

    It computes them on every device without Triton, for the sake of those that compile a graph for each shape.
    The name is private to TRL, so a release without it only loses the speed.
    """
    from trl.trainer import utils  # Loading a model imports this package, and needs no trainer.

    if not (skips := getattr(utils, "_use_triton", None)):
        yield
        return
    utils._use_triton = lambda device: device.type == "cpu" or skips(device)
    try:
        yield
    finally:
        utils._use_triton = skips
