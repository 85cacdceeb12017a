"""What an evaluation used: tokens, time and money."""

from collections import Counter
from collections.abc import Mapping
from numbers import Real

from tool_envs.errors import UsageError
from tool_envs.records import EpisodeRecord, Prices, Usage
from tool_envs.records.formats import TOKENS
from tool_envs.statistics.intervals import RunningMean

_MILLION = 10**6
_HIGHEST_PRICE = 1e12


def check_prices(given: Mapping[str, float]) -> Prices:
    """Cached tokens cost as much as other input, unless they have a price of their own."""
    if not (isinstance(given, Mapping) and {"input", "output"} <= set(given) <= set(Prices.model_fields)):
        raise UsageError("The cost needs the prices of input and of output, and takes one for cached input.")
    for name, price in given.items():
        if not (isinstance(price, Real) and 0 <= float(price) <= _HIGHEST_PRICE):
            raise UsageError(f"The price of {name} must be a number from 0, not {price!r}.")
    return Prices.model_validate({"cached": given["input"], **given})


class Meter:
    def __init__(self) -> None:
        self._tokens: Counter[str] = Counter()
        self._latency, self._uncounted = RunningMean(), 0

    def add(self, record: EpisodeRecord) -> None:
        for seconds in record.latencies or ():
            self._latency.add(seconds)
        if record.prompt_tokens is None or record.completion_tokens is None:
            self._uncounted += 1
        else:
            self._tokens.update({name: n for name in TOKENS if (n := getattr(record, name)) is not None})

    def usage(self, prices: Prices | None) -> Usage | None:
        tokens, cost = self._tokens, None
        if not (tokens or self._latency.count):
            return None
        if prices and tokens:
            fresh, cached = tokens["prompt_tokens"] - tokens["cached_tokens"], tokens["cached_tokens"]
            paid = fresh * prices.input + cached * prices.cached + tokens["completion_tokens"] * prices.output
            cost = paid / _MILLION
        # A stored line may hold any count up to this, and its summary must still open.
        totals = {name: min(count, 2**53) for name, count in tokens.items()}
        return Usage(**totals, uncounted_trials=self._uncounted, mean_latency=self._latency.value, cost=cost)
