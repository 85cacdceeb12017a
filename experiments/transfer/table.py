"""The results as Markdown, from their folder alone. Every interval is at 95%."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from experiments.transfer import results
from experiments.transfer.results import FIVE_DOMAINS, GRPO, IMITATION, TOOL_LIST, UNTUNED, About
from tool_envs.errors import UsageError
from tool_envs.evaluation.bfcl.items import CATEGORIES, IRRELEVANCE
from tool_envs.records.benchmark import ItemVerdict
from tool_envs.statistics.benchmark import MEAN, Estimate, mean_of_groups

_TITLES = {category: f"`{category}`" for category in CATEGORIES} | {
    MEAN: "Mean of five",
    results.HELD_OUT: "Held-out conversations",
    results.BY_STATE: "The same, by state",
    results.LIST_CHATS: "Tool list's conversations",
    results.LIST_BY_STATE: "The same, by state",
    results.WRITTEN: "Tool list's written requests",
}
_TARGETS = dict.fromkeys(CATEGORIES, -3) | {
    IRRELEVANCE: 15,
    MEAN: 5,
    results.HELD_OUT: 20,
    results.WRITTEN: 15,
}
"""The least gain over the untuned model, in points. The mean's interval must also lie above 0."""

Figures = Mapping[str, Estimate]
"""By test."""


def estimates(verdicts: Iterable[ItemVerdict]) -> Figures:
    return _figures({test: list(each.values()) for test, each in _by_test(verdicts).items()}, 0)


def differences(verdicts: Iterable[ItemVerdict], base: Iterable[ItemVerdict]) -> Figures:
    """The first less the second, paired by item, in the tests that both took."""
    ours, theirs, gains = _by_test(verdicts), _by_test(base), {}
    for test in filter(theirs.__contains__, ours):
        if ours[test].keys() != theirs[test].keys():
            raise UsageError(f"Two arms were not scored on the same items of {test}.")
        gains[test] = [correct - theirs[test][item] for item, correct in ours[test].items()]
    return _figures(gains, -1)


def _by_test(verdicts: Iterable[ItemVerdict]) -> dict[str, dict[str, bool]]:
    tests: dict[str, dict[str, bool]] = {}
    for verdict in verdicts:
        tests.setdefault(verdict.category, {})[verdict.id] = verdict.correct
    return tests


def _figures(values: Mapping[str, Sequence[float]], low: float) -> Figures:
    figures = {test: mean_of_groups([each], low) for test, each in values.items()}
    if all(category in values for category in CATEGORIES):
        figures[MEAN] = mean_of_groups([values[category] for category in CATEGORIES], low)
    return figures


def missed(gains: Figures) -> list[str]:
    """The tests that were taken, and whose target is not met."""

    def is_met(test: str) -> bool:
        gain = gains[test]
        return round(100 * gain.mean, 6) >= _TARGETS[test] and (test != MEAN or gain.interval[0] > 0)

    return [test for test in _TARGETS if test in gains and not is_met(test)]


def table_of(folder: Path) -> str:
    about, verdicts = results.read_results(folder)
    levels = {arm: estimates(own) for arm, own in verdicts.items()}
    gains = {arm: differences(verdicts[arm], verdicts[UNTUNED]) for arm in about.trainings}
    over_untuned = {f"{arm} less {UNTUNED}": each for arm, each in gains.items()}
    others = {f"{a} less {b}": differences(verdicts[a], verdicts[b]) for a, b in _contrasts(about)}
    arms = (
        [arm, each.recipe, f"{each.seconds / 60:.0f}", ", ".join(missed(gains[arm])) or "None"]
        for arm, each in about.trainings.items()
    )
    parts = [
        f"# {about.model}, with the {about.half} half of BFCL {about.bfcl}",
        _tests("Success, %", levels, levels[UNTUNED], ""),
        _tests("Paired difference, points", over_untuned | others, levels[UNTUNED], "+"),
        _markdown(["Arm", "Recipe", "Minutes of training", "Targets missed"], arms),
        "The 95% intervals cover the choice of items and conversations, and not the seed. By state, a conversation "
        "passes if every turn was reached and had the right calls.",
    ]
    return "\n\n".join(parts) + "\n"


def _contrasts(about: About) -> list[tuple[str, str]]:
    """Whether the reward adds anything, and whether breadth does."""
    narrow = [(each.recipe, arm) for arm, each in about.trainings.items() if arm in (FIVE_DOMAINS, TOOL_LIST)]
    return [pair for pair in [(GRPO, IMITATION), *narrow] if set(pair) <= set(about.trainings)]


def _tests(corner: str, columns: Mapping[str, Figures], taken: Figures, sign: str) -> str:
    """A row for each test, and a column for each arm."""

    def cell(figure: Estimate | None) -> str:
        if figure is None:
            return ""
        mean, low, high = (f"{100 * value:{sign}.1f}" for value in (figure.mean, *figure.interval))
        return f"{mean} [{low}, {high}]"

    rows = (
        [f"{title} ({taken[test].items})", *(cell(figures.get(test)) for figures in columns.values())]
        for test, title in _TITLES.items()
        if test in taken
    )
    return _markdown([corner, *columns], rows)


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
