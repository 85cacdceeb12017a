"""The HTML page: one file that needs no network."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import urlencode

import jinja2

from tool_envs.reporting.answers import COLUMNS, TURN_COLUMNS, Conclusion
from tool_envs.reporting.browser import fill_browser
from tool_envs.reporting.problems import problem_tables
from tool_envs.reporting.source import Source
from tool_envs.reporting.transcripts.score import MEANINGS

_PAGE_BYTES = 9_000_000
_LEAST_EPISODE_BYTES = 1_000_000
_SCRIPTS = ("elements.js", "episodes.js", "pane.js", "browser.js", "navigation.js")
_MOST_SIMULATORS = 6


class Plot(NamedTuple):
    title: str
    caption: str
    png: bytes
    rows: int
    """Its height, in figures of the usual size."""
    pixels: tuple[int, int]


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["base64"] = lambda data: base64.b64encode(data).decode()
    templates.filters["number"] = "{:,}".format
    templates.globals |= {
        "browse": _browse,
        "columns": COLUMNS,
        "turn_columns": TURN_COLUMNS,
        "meanings": MEANINGS,
    }
    return templates


def _browse(**view: str) -> str:
    """The address of a view of the episode browser, which takes a full stop at its end for a sentence's."""
    query = urlencode({key: value for key, value in view.items() if value}, errors="replace")
    return f"#episodes?{query.replace('.', '%2E')}"


def render_page(
    sources: Sequence[Source], answers: Sequence[Conclusion], plots: Sequence[Plot], notes: Sequence[str]
) -> str:
    """`notes` are what went amiss while reading and drawing."""
    # The rest of the page is small, and is covered by what the budget leaves below 10 MB.
    budget = max(_PAGE_BYTES - sum(len(plot.png) for plot in plots) * 4 // 3, _LEAST_EPISODE_BYTES)
    script = "".join(_templates().get_template(name).render() for name in _SCRIPTS)
    problems = [(s, problem_tables([(stage.summary, stage.records) for stage in s.stages])) for s in sources]
    return (
        _templates()
        .get_template("page.html")
        .render(
            sources=sources,
            answers=answers,
            notes=notes,
            plots=plots,
            problems=[(source, tables) for source, tables in problems if tables],
            setups=[(source, facts) for source in sources if (facts := _facts(source)) or source.recipe],
            browser=fill_browser(sources, budget),
            script=script,
            script_hash=hashlib.sha256(script.encode()).digest(),
        )
    )


def _facts(source: Source) -> Mapping[str, str]:
    revisions = {env: number for stage in source.stages for env, number in stage.summary.revisions.items()}
    facts = {env: f"revision {number}" for env, number in revisions.items()}
    if len(facts) > _MOST_SIMULATORS:
        numbers = ", ".join(map(str, sorted(set(revisions.values()))))
        facts = {f"{len(facts)} simulators": f"revision {numbers}"}
    if source.summary:
        facts |= source.summary.versions
        facts |= {"hardware": source.summary.hardware} if source.summary.hardware else {}
        facts |= {
            f"time: {part}".replace("_", " "): f"{s:,.0f} s" for part, s in source.summary.seconds.items()
        }
    return facts
