"""The results as Markdown. Every interval is at 95%."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, TypeAlias

from experiments.transfer.scoring import TESTS, Outcomes
from tool_envs.statistics import mean_interval

Scores: TypeAlias = Mapping[str, Outcomes]
"""A model's outcomes, by test."""

TITLES = dict(
    zip(
        TESTS,
        [
            "Held out, direct",
            "Held out, easy",
            "Held out, all tools",
            *(f"BFCL {test}" for test in TESTS[3:]),
        ],
        strict=True,
    )
)


class Estimate(NamedTuple):
    """In percent."""

    mean: float
    low: float
    high: float


def rate(outcomes: Outcomes) -> Estimate:
    return _estimate(list(outcomes.values()), 0)


def difference(a: Outcomes, b: Outcomes) -> Estimate:
    """a less b, paired by episode or item."""
    if a.keys() != b.keys():
        raise ValueError("The two models were not scored on the same episodes.")
    return _estimate([a[key] - b[key] for key in a], -1)


def better_of(models: Sequence[Scores]) -> Scores:
    """For each test, the outcomes of the model that did best at it."""
    return {test: max((scores[test] for scores in models), key=rate) for test in TESTS}


def rates(models: Mapping[str, Scores]) -> str:
    sizes = next(iter(models.values()))
    return markdown(
        ["Success, %", *(f"{TITLES[test]} ({len(sizes[test])})" for test in sizes)],
        (
            [
                name,
                *(
                    "{:.0f} [{:.0f}, {:.0f}]".format(*rate(scores[test])) if test in scores else ""
                    for test in sizes
                ),
            ]
            for name, scores in models.items()
        ),
    )


def differences(models: Mapping[str, Scores], pairs: Iterable[tuple[str, str]]) -> str:
    def cell(a: str, b: str, test: str) -> str:
        if test not in models[a] or test not in models[b]:
            return ""
        return "{:+.0f} [{:+.0f}, {:+.0f}]".format(*difference(models[a][test], models[b][test]))

    return markdown(
        ["Paired difference, points", *TITLES.values()],
        ([f"{a} \N{MINUS SIGN} {b}", *(cell(a, b, test) for test in TESTS)] for a, b in pairs),
    )


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _estimate(values: Sequence[float], least: float) -> Estimate:
    low, high = mean_interval(values, low=least) or (least, 1)
    return Estimate(100 * fmean(values), 100 * low, 100 * high)
