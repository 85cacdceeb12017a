"""The HTML page: one file that needs no network."""

import base64
import hashlib
import html
from collections.abc import Iterable, Mapping, Sequence
from importlib import resources
from string import Template
from typing import NamedTuple

from tool_envs.reporting.answers import COLUMNS, Answer, Cell
from tool_envs.reporting.source import Source
from tool_envs.reporting.transcripts import choose

_PAGE_BYTES = 9_000_000
_LEAST_EPISODE_BYTES = 1_000_000


class Plot(NamedTuple):
    title: str
    caption: str
    png: bytes
    rows: int
    """Its height, in figures of the usual size."""


class _Markup(str):
    """Text that is already HTML. Any other is escaped on its way into the page."""


def _tag(spec: str, *children: str, **attributes: str) -> _Markup:
    name, *classes = spec.split(".")
    attributes = {"class": " ".join(classes)} | attributes
    opening = "".join(f' {key}="{html.escape(value)}"' for key, value in attributes.items() if value)
    return _Markup(f"<{name}{opening}>" + ("" if name == "img" else f"{_join(children)}</{name}>"))


def _join(parts: Iterable[str]) -> _Markup:
    return _Markup("".join(part if isinstance(part, _Markup) else html.escape(part) for part in parts))


def _asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text(encoding="utf-8")


def render_page(
    sources: Sequence[Source], answers: Sequence[Answer], plots: Sequence[Plot], notes: Sequence[str]
) -> str:
    """`notes` are what went amiss while reading and drawing."""
    several = len(sources) > 1
    cards = (
        _answer(answer, source.name if several else "")
        for source, answer in zip(sources, answers, strict=True)
    )
    top = _tag("section", *cards, *(_tag("p.note", note) for note in notes), id="answer")
    figures = _tag("div.grid", *map(_figure, plots)) if plots else ""
    setup = _join(card for source in sources for card in _setup(source, several))
    # The rest of the page is small, and is covered by what the budget leaves below 10 MB.
    budget = max(_PAGE_BYTES - len(figures), _LEAST_EPISODE_BYTES)
    sections = {
        "Figures": figures,
        "Setup": setup and _tag("div.grid", setup),
        "Episodes": _browser(sources, budget),
    }
    sections = {title: body for title, body in sections.items() if body}
    script = _asset("browser.js")
    return Template(_asset("page.html")).substitute(
        title=html.escape(", ".join(source.name for source in sources)),
        links=_join(_tag("a", title, href=f"#{title.lower()}") for title in sections),
        sections=_join(
            [top, *(_tag("section", _tag("h2", t), b, id=t.lower()) for t, b in sections.items())]
        ),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _answer(answer: Answer, name: str) -> _Markup:
    claim = _tag(
        "div",
        _tag("h3", name) if name else "",
        _tag("p.eyebrow", answer.label),
        _tag("p.figure", answer.figure, " ", _tag("small", answer.interval)) if answer.figure else "",
        _tag("p.sentence", answer.sentence),
        *(_tag("p.soft", note) for note in answer.notes),
    )
    return _tag(f"div.card.answer.{answer.tone}", claim, _table(answer.rows) if answer.rows else "")


def _table(rows: Iterable[Sequence[Cell]]) -> _Markup:
    head = _tag("tr", *(_tag("th", column) for column in COLUMNS))
    body = (_tag("tr", *(_tag("td", c.value, " ", _tag("small", c.aside)) for c in row)) for row in rows)
    caption = _tag("caption", "The ranges are 95% intervals.")
    return _tag("table", caption, _tag("thead", head), _tag("tbody", *body))


def _figure(plot: Plot) -> _Markup:
    image = _tag("img", src=f"data:image/png;base64,{base64.b64encode(plot.png).decode()}", alt=plot.title)
    return _tag("figure", image, _tag("figcaption", plot.caption), style=f"grid-row: span {plot.rows}")


def _facts(source: Source) -> Mapping[str, str]:
    facts = {
        env: f"revision {revision}"
        for stage in source.stages
        for env, revision in stage.summary.revisions.items()
    }
    if source.summary:
        facts |= source.summary.versions
        facts |= {"hardware": source.summary.hardware} if source.summary.hardware else {}
        facts |= {
            f"time: {part}".replace("_", " "): f"{s:,.0f} s" for part, s in source.summary.seconds.items()
        }
    return facts


def _setup(source: Source, several: bool) -> Iterable[_Markup]:
    suffix = f" of {source.name}" if several else ""
    if source.recipe:
        yield _tag("div.card", _tag("h3", f"Recipe{suffix}"), _tag("pre", source.recipe.strip()))
    if facts := _facts(source):
        pairs = (_join([_tag("dt", name), _tag("dd", value)]) for name, value in facts.items())
        yield _tag("div.card", _tag("h3", f"Versions{suffix}"), _tag("dl", *pairs))


def _browser(sources: Sequence[Source], budget: int) -> _Markup:
    transcripts = [transcript for source in sources for transcript in source.transcripts]
    if not transcripts:
        return _Markup()
    shown = choose(transcripts, budget)
    note = (
        f"This is a sample: {len(shown):,} of {len(transcripts):,} episodes, chosen to cover every task, "
        "difficulty and outcome, so its proportions mean nothing. The figures above use all of them."
    )
    return _Markup(
        Template(_asset("browser.html")).substitute(
            sample=_tag("p.note", note, id="sample") if len(shown) < len(transcripts) else "",
            data=f"[{','.join(transcript.json for transcript in shown)}]",
        )
    )
