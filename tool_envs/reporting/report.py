"""Reading, drawing and writing, in that order."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tool_envs.errors import UsageError, require
from tool_envs.records import CutLineWarning
from tool_envs.records.files import expand
from tool_envs.reporting.answers import Conclusion, answer
from tool_envs.reporting.discovery import read_sources
from tool_envs.reporting.output import write_files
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

    A file in the way that is not an untouched report's is left alone, and the new one takes a numbered name.
    Without matplotlib it warns, and writes the page with no figures.
    """
    # Caught so that the page says them too.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CutLineWarning)
        sources = read_sources(map(expand, paths))
        answers = [answer(source, sources) for source in sources]
        plots = _draw(sources)
    messages = {str(warning.message): warning.message for warning in caught}
    for message in messages.values():
        warnings.warn(message, stacklevel=2)

    page = render_page(sources, answers, [plot for plot in plots.values() if plot], list(messages))
    figures = {name: plot.png if plot else None for name, plot in plots.items()}
    return WrittenReport(*write_files(expand(out), page, figures), sources, answers)


def _draw(sources: list[Source]) -> dict[str, Plot | None]:
    try:
        require("matplotlib", "report")
    except UsageError as error:
        warnings.warn(f"No figures were drawn. {error}", stacklevel=1)
        return {}
    from tool_envs.reporting import figures

    return figures.render(sources)
