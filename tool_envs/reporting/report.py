"""Reading, drawing and writing, in that order."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tool_envs.errors import UsageError, require
from tool_envs.records import CutLineWarning, layout, write_atomic
from tool_envs.records.files import expand
from tool_envs.reporting.answers import Conclusion, answer
from tool_envs.reporting.discovery import read_sources
from tool_envs.reporting.page import Plot, render_page
from tool_envs.reporting.source import Source


class WrittenReport(NamedTuple):
    """The files that were written, and what they say about each source."""

    page: Path
    plots: list[Path]
    sources: list[Source]
    answers: list[Conclusion]


def write_report(paths: Iterable[Path | str], out: Path | str) -> WrittenReport:
    """Write `report.html` and `plots/` into `out`, from run folders, evaluation folders and logs.

    Without matplotlib it warns, and writes the page with no figures.
    """
    out = expand(out)
    # Caught so that the page says them too.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CutLineWarning)
        sources = read_sources(map(expand, paths))
        plots = _draw(sources)
    for warning in caught:
        warnings.warn(warning.message, stacklevel=2)

    answers = [answer(source, sources) for source in sources]
    drawn = {out / layout.PLOTS / name: plot for name, plot in plots.items() if plot}
    notes = [str(warning.message) for warning in caught]
    write_atomic(out / layout.REPORT, render_page(sources, answers, list(drawn.values()), notes))
    for path, plot in drawn.items():
        write_atomic(path, plot.png)
    # An earlier report's figure would pass for this one's.
    for name in (name for name, plot in plots.items() if not plot):
        (out / layout.PLOTS / name).unlink(missing_ok=True)
    return WrittenReport(out / layout.REPORT, list(drawn), sources, answers)


def _draw(sources: list[Source]) -> dict[str, Plot | None]:
    try:
        require("matplotlib", "report")
    except UsageError as error:
        warnings.warn(f"No figures were drawn. {error}", stacklevel=1)
        return {}
    from tool_envs.reporting import figures

    return figures.render(sources)
