"""One tool of a list, with all that has been worked out about it."""

import json
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from orgos_env.core import Draw
from orgos_env.core.exact import exact_action
from orgos_env.core.result import echo
from orgos_env.core.schemas.forms import Schema, main_form, members
from orgos_env.core.schemas.refs import References, SchemaError
from orgos_env.core.schemas.validating import validator_of
from orgos_env.toollist.drawing.calls import DrawnCall, draw_call
from orgos_env.toollist.drawing.values import Undrawable, is_guessed
from orgos_env.toollist.meaning.jobs import ToolJob, jobs_of
from orgos_env.toollist.meaning.slots import ArgumentSlot, slots_of
from orgos_env.toollist.meaning.words import stems
from orgos_env.toollist.reading.entries import ListedTool, ToolListError
from orgos_env.toollist.reading.side import ToolNotes
from orgos_env.toollist.voice.given import Template, template_of


class KnownTool:
    """Making one raises `SchemaError` if no request can be made for it, and `ToolListError` for bad notes.

    Attributes:
        source: The JSON text that it was made from, and that another process can make it from.
        examples: A valid call for each of its jobs.
    """

    def __init__(self, source: str) -> None:
        entry, notes = json.loads(source)
        self.source, self.listed, self.notes = source, ListedTool(*entry), ToolNotes.model_validate(notes)
        self.schema = schema = exact_action(self.listed.shown).exact_schema
        self.name = schema.name
        self.slots = slots_of(main_form(schema.parameters), stems(self.name), self.notes.values)
        self._check_values(self.slots)
        self.examples = self._examples([*jobs_of(self.listed, schema, self.slots, self.notes.does)])
        self.jobs = [*self.examples]
        self.templates: Sequence[Template] = [template_of(each, self.jobs) for each in self.notes.wordings]
        self.reads = all(job.reads for job in self.jobs)
        self.action = exact_action(self.listed.shown, "read" if self.reads else "write")

    def _check_values(self, slots: Sequence[ArgumentSlot]) -> None:
        for slot in slots:
            self._check_values(slot.members)
            for sample in slot.samples:
                items = sample if slot.listing and isinstance(sample, list) else [sample]
                if not all(self.schema.accepts(slot.form, item) for item in items):
                    raise ToolListError(
                        f"Its schema does not allow {echo(str(sample))} as {echo(slot.name)}."
                    )

    def _examples(self, jobs: Sequence[ToolJob]) -> dict[ToolJob, DrawnCall]:
        found, problem = (
            {},
            "Neither its name nor its description has an English verb. Give `does` in the side file.",
        )
        for job in jobs:
            if _has_nothing_to_set(job):
                problem = "No new value could be drawn for it to set. Give `values` in the side file."
                continue
            try:
                found[job] = draw_call(job, Draw("example"))
            except Undrawable as error:
                problem = f"{error} Give `values` in the side file."
        if not found:
            raise SchemaError(problem)
        return found

    def call(
        self, job: ToolJob, draw: Draw, extras: int = 0, given: dict[str, Any] | None = None
    ) -> DrawnCall:
        """Under a schema that few drawn calls satisfy, the example may have to do."""
        try:
            return draw_call(job, draw, extras, given or {})
        except Undrawable:
            return self.examples[job]

    @property
    def guessed(self) -> list[str]:
        """The arguments that every request gives a code name, for want of any sign of what they hold."""
        slots = (slot for job in self.jobs for slot in job.needs.always)
        return [*dict.fromkeys(slot.name for slot in slots if is_guessed(slot))]

    def job_of(self, arguments: dict[str, Any]) -> ToolJob:
        """The one that comes nearest to what a call does."""
        return max(
            self.jobs, key=lambda job: sum(arguments.get(name) == each for name, each in job.fixed.items())
        )

    @cached_property
    def output(self) -> Schema:
        """The schema of what it returns, inside any wrapping. It is empty if there is none."""
        try:
            output = References(self.listed.output).inlined(self.listed.output or {})
            validator_of(output)
        except SchemaError:
            return {}
        form = main_form(output)
        inner = [
            main_form(each) for name, each in members(form).items() if name in ("items", "results", "data")
        ]
        return inner[0] if inner else form


def _has_nothing_to_set(job: ToolJob) -> bool:
    """Whether it is a change, and what it changes is among the parameters that no request could state."""
    needs, (first, *rest) = job.needs, job.phrase.chunks
    unsaid = {*job.slots} - {*needs.always, *needs.optional, *needs.one_of}
    is_named = job.phrase.kind == "update" and any(stems(slot.name) == first.stems[-1:] for slot in unsaid)
    return is_named or bool(job.is_idle and unsaid and not rest)


@cache
def tool_from(source: str) -> KnownTool:
    return KnownTool(source)


def known_tool(listed: ListedTool, notes: ToolNotes) -> KnownTool:
    try:
        return tool_from(json.dumps([listed, notes.model_dump(exclude_defaults=True)]))
    except ToolListError as error:
        raise ToolListError(f"In the side file, for {echo(listed.name)}: {error}") from None
