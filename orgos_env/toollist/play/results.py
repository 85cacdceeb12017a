"""What a call returns. There is no world, so it is made up: the same for the same call, be that right or wrong."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from orgos_env.core import Draw, Result
from orgos_env.core.result import to_text
from orgos_env.core.schemas.forms import item_of, main_form
from orgos_env.toollist.drawing.values import Undrawable, ValueMaker
from orgos_env.toollist.meaning.conditions import is_sayable
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.phrases import ABOUT
from orgos_env.toollist.meaning.roles import OBJECT, SCOPES, UNKNOWN
from orgos_env.toollist.meaning.slots import ArgumentSlot, slots_of
from orgos_env.toollist.meaning.words import WORDS, is_of, stem, stems
from orgos_env.toollist.play.matching import gist
from orgos_env.toollist.tool import KnownTool

ITEMS = "items"
LABELS = ("title", "name", "text")
_MOST_FIELDS = 3


class Taker(NamedTuple):
    """A job that takes what another returns, and the parameter in which it does."""

    job: ToolJob
    slot: ArgumentSlot

    @property
    def key(self) -> str:
        """The field of a result that holds it."""
        last = stem(self.slot.words[-1])
        return (
            last if self.slot.role.key in ("id", "commit") else "path" if last in ("path", "file") else "name"
        )


class Results:
    def __init__(self, tools: Mapping[str, KnownTool], jobs: Sequence[ToolJob]) -> None:
        self._tools, self._jobs = tools, jobs
        self._links: dict[ToolJob, list[Taker]] = {}

    def links(self, job: ToolJob) -> list[Taker]:
        """They all take the same field."""
        if job not in self._links:
            found = [] if self._tools[job.tool].notes.results else [*self._takers(job)]
            self._links[job] = [link for link in found if link.key == found[0].key]
        return self._links[job]

    def _takers(self, job: ToolJob) -> Iterator[Taker]:
        if not (job.reads or job.creates) or not (subject := _subject(job)):
            return
        # A comment on a discussion is not one on a pull request.
        holders = [noun for slot in job.needs.always if slot.role.key == "id" for noun in slot.nouns]
        for other in self._jobs:
            is_same_sort = other is not job and {*subject, *holders} <= other.vocabulary
            for slot in other.needs.always if is_same_sort else ():
                is_open = slot.role.mention and slot.role.key not in SCOPES and not slot.listing
                is_own = subject[-1] in slot.nouns[:1] and {*stems(slot.noun)} <= job.vocabulary
                if is_open and is_own and not (other.creates and slot.nouns[0] in other.phrase.subject.stems):
                    yield Taker(other, slot)

    def of(self, tool: KnownTool, arguments: dict[str, Any], salt: int) -> Result:
        draw = Draw(salt, tool.name, repr(sorted(gist(tool.slots, arguments).items())))
        if tool.notes.results:
            return dict(draw.choice(tool.notes.results))
        job = tool.job_of(arguments)
        maker = ValueMaker(job, draw)
        if job.reads and not tool.output and (field := _computed(job)):
            return {field: maker.value(_slots({"amount": "integer"})[0])}
        if job.lists:
            filters = {slot.name: arguments.get(slot.name) for slot in job.slots if slot.role.key == "state"}
            return {ITEMS: [self._record(job, maker, filters, salt) for _ in range(draw.integer(2, 3))]}
        if job.reads:
            return self._record(job, maker, arguments, salt)
        return {"ok": True} | (self._identity(job, maker, arguments) if job.creates else {})

    def _record(self, job: ToolJob, maker: ValueMaker, arguments: Mapping[str, Any], salt: int) -> Result:
        """Its fields follow from its identity, so that it has the same title in a list as on its own."""
        if record := self._identity(job, maker, arguments):
            maker = ValueMaker(job, Draw(salt, *map(str, record.values())))
        for slot in _fields(self._tools[job.tool], job):
            if arguments.get(slot.name, slot) in record.values():
                continue
            with suppress(Undrawable):
                is_given = isinstance(arguments.get(slot.name), str)
                record.setdefault(slot.name, arguments[slot.name] if is_given else maker.value(slot))
        return record

    def _identity(self, job: ToolJob, maker: ValueMaker, arguments: Mapping[str, Any]) -> Result:
        """What names a record: as the call did, or else as a later call could."""
        noun = (_subject(job) or ["record"])[-1]
        for slot in job.slots:
            if slot.role.mention and noun in slot.nouns[:1] and slot.name in arguments and not slot.listing:
                return {Taker(job, slot).key: arguments[slot.name]}
        if noun in WORDS["results"] and not (job.lists or self.links(job)):
            return {}
        own = _slots({noun: "string"})[0]
        slot = (
            own
            if own.role.mention and own.role.key not in ("id", "thing")
            else _slots({f"{noun}_id": "integer"})[0]
        )
        link = next(iter(self.links(job)), Taker(job, slot))
        with suppress(Undrawable):
            return {link.key: maker.value(link.slot)}
        return {}


def _subject(job: ToolJob) -> list[str]:
    """What its result is a record of."""
    words = [
        stem(part) for word in job.phrase.subject.words if not word.istitle() for part in word.split("-")
    ]
    return [word for word in words if word not in (*ABOUT, "id", "and", "latest", "likely", "new")]


def _computed(job: ToolJob) -> str:
    """The name of the number that it returns, if it returns no record."""
    noun = job.phrase.subject.stems[-1]
    if is_of("measures", noun) and not job.lists:
        return noun
    return "result" if job.phrase.verb in ("calculate", "compute", "convert", "count", "estimate") else ""


def _fields(tool: KnownTool, job: ToolJob) -> list[ArgumentSlot]:
    """A few of those that the tool declares, or else a usual pair."""
    record = main_form(item_of(tool.output)) if job.lists else tool.output
    declared = [
        slot
        for slot in slots_of(record, stems(tool.name), {})
        if slot.role not in (OBJECT, UNKNOWN) and is_sayable(slot) and not slot.listing and not slot.role.rare
        if slot.role.key not in ("id", "url")
    ]
    if declared:
        return sorted(declared, key=lambda slot: slot.name not in LABELS)[:_MOST_FIELDS]
    nouns = [job.phrase.chunks[0].stems[-1], *_subject(job)[-1:], *_subject(job)[:1]]
    usual = (field for noun in nouns for field, kinds in WORDS["results"].items() if noun in kinds.split())
    label = next(usual, "name")
    return _slots(
        {label: "string"} | ({} if job.lists or label not in LABELS else {"updated_date": "string"})
    )


def _slots(types: Mapping[str, str]) -> list[ArgumentSlot]:
    return slots_of({"properties": {name: {"type": kind} for name, kind in types.items()}}, (), {})


def texts_in(data: object) -> Iterator[str]:
    """Each single value in a result or in arguments."""
    if isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from texts_in(each)
    else:
        yield data if isinstance(data, str) else to_text(data)
