"""`orgos report`."""

from pathlib import Path
from typing import Annotated

import typer

from tool_envs.cli.terminal import say, table
from tool_envs.errors import UsageError
from tool_envs.records.files import expand
from tool_envs.reporting import text_curve, write_report
from tool_envs.reporting.answers import COLUMNS, TURN_COLUMNS, Conclusion
from tool_envs.reporting.source import Source


def report(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", parser=expand, help="Run folders, evaluation folders or logs."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            parser=expand,
            help="The folder for report.html and plots/. By default, the one folder given.",
        ),
    ] = None,
) -> None:
    """Write figures and one HTML page from runs, evaluations and logs."""
    if out is None and (len(paths) > 1 or paths[0].is_file()):
        raise UsageError("Say where the report goes, with --out DIR.")
    written = write_report(paths, out or paths[0])
    for source, answer in zip(written.sources, written.answers, strict=True):
        say(source.name)
        print_answer(source, answer)
    say(f"Page: {written.page}")
    if written.plots:
        say(f"Figures: {written.plots[0].parent} ({len(written.plots)})")


def print_answer(source: Source, answer: Conclusion) -> None:
    say(f"{answer.label}{': ' if answer.figure else ''}{_with_aside(answer.figure, answer.interval)}")
    say(answer.sentence)
    if answer.changes:
        say(f"Episodes: {', '.join(f'{count:,} {way}' for way, count in answer.changes.items())}.")
    for line in (*map(str, answer.weakest), *answer.notes):
        say(line)
    if answer.rows:
        say()
        table(COLUMNS, ([_with_aside(*cell) for cell in row] for row in answer.rows))
    if benchmark := answer.benchmark:
        say(f"\n{benchmark.title}")
        table(benchmark.columns, ([_with_aside(*cell) for cell in row] for row in benchmark.rows))
    for stage, rows in answer.kinds.items():
        say(f"\n{stage}")
        table(TURN_COLUMNS, ([_with_aside(*cell) for cell in row] for row in rows))
    if curve := text_curve(source.rewards):
        say(f"\nMean reward, steps {source.steps[0].iteration} to {source.steps[-1].iteration}\n{curve}")
    say()


def _with_aside(value: str, aside: str) -> str:
    return f"{value} ({aside})" if aside else value
