"""How scores and their intervals are printed."""

from collections.abc import Callable, Mapping

from tool_envs.cli.sections import print_slices
from tool_envs.cli.terminal import say, table
from tool_envs.records import Interval, Scores, Summary, TurnScores, Usage
from tool_envs.statistics.slicing import WAYS
from tool_envs.statistics.turns import turn_rows

_COMMONEST = 5


def estimate(value: float | None, interval: Interval | None, sign: str = "") -> str:
    """A mean with its interval. `sign` is "+" for a difference."""
    if value is None or interval is None:
        return "-"
    return f"{value:{sign}.3f} [{interval[0]:{sign}.3f}, {interval[1]:{sign}.3f}]"


def print_summary(summary: Summary) -> None:
    trials = summary.trials
    columns: dict[str, Callable[[Scores], str]] = {
        "episodes": lambda scores: str(scores.episodes),
        "score [95%]": lambda scores: estimate(scores.mean_score, scores.mean_score_interval),
        "success [95%]": lambda scores: estimate(scores.success_rate, scores.success_rate_interval),
        "calls": lambda scores: _number(scores.calls_per_episode, ".1f"),
    }
    if summary.tokens_per_episode is not None:
        columns["tokens"] = lambda scores: _number(scores.tokens_per_episode, ".0f")
    if trials > 1:
        columns[f"pass^{trials}"] = lambda scores: _number(scores.pass_k.get(trials), ".3f")
        columns["mixed"] = lambda scores: _number(scores.mixed_groups_share, ".0%")
    print_slices(
        summary,
        summary.by_task,
        {way: summary.slices(way) for way in WAYS},
        header=[summary.policy or "", *columns],
        cells=lambda scores: [column(scores) for column in columns.values()],
        rank=lambda scores: (scores.mean_score or 0, -scores.episodes),
        worst="weakest",
    )
    say()
    if rows := turn_rows(summary):
        table(
            ["by kind of turn", "reached", "passed [95%]", "by calls alone [95%]"],
            map(_turn_cells, rows, rows.values()),
        )
        say()
    if trials > 1:
        _line("pass^k", {f"k={k}": share for k, share in summary.pass_k.items()}, ".3f")
        share = _number(summary.mixed_groups_share, ".0%")
        say(f"Mixed groups: the trials differ in score in {share} of episodes. GRPO learns only from those.")
    _line("Breakdown", summary.breakdown, ".3f")
    _line("Commonest errors", dict(list(summary.errors.items())[:_COMMONEST]), "d")
    _line("Commonest unmet goals", dict(list(summary.unmet_goals.items())[:_COMMONEST]), "d")
    _line("Stop reasons", summary.stop_reasons, "d")
    if summary.usage:
        _print_usage(summary.usage)
    if summary.prices and not (summary.usage and summary.usage.cost is not None):
        say("Cost: unknown, since the policy reported no tokens.")


def _turn_cells(name: str, scores: TurnScores) -> list[str]:
    passed = estimate(scores.passed, scores.passed_interval)
    return [name, str(scores.count), passed, estimate(scores.calls_right, scores.calls_right_interval)]


def _print_usage(usage: Usage) -> None:
    if usage.prompt_tokens is not None:
        cached = "" if usage.cached_tokens is None else f" ({usage.cached_tokens:,} cached)"
        reasoning = "" if usage.reasoning_tokens is None else f" ({usage.reasoning_tokens:,} reasoning)"
        rest = f", without {usage.uncounted_trials} trials that have no count" * bool(usage.uncounted_trials)
        say(f"Tokens: {usage.prompt_tokens:,} in{cached}, {usage.completion_tokens:,} out{reasoning}{rest}")
    if usage.mean_latency is not None:
        say(f"Latency: {usage.mean_latency:.2f} s a reply")
    if usage.cost is not None:
        say(f"Cost: {usage.cost:,.4f}")


def _number(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _line(title: str, values: Mapping[str, float], form: str) -> None:
    if values:
        say(f"{title}: {', '.join(f'{name} {value:{form}}' for name, value in values.items())}")
