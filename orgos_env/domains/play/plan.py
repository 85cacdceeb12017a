"""All that is fixed once an episode is built."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any

from orgos_env.core import Draw
from orgos_env.domains.api.deriving import Api
from orgos_env.domains.api.results import FORMS
from orgos_env.domains.grammar.composing import Request
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.parts.obstacles import Unserved
from orgos_env.domains.grammar.parts.writes import Writing
from orgos_env.domains.grammar.program import Secret
from orgos_env.domains.grammar.solving.facts import Shown
from orgos_env.domains.grammar.solving.rehearsal import Goal
from orgos_env.domains.grammar.topics import Topic
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.effects import unmet
from orgos_env.domains.model.field import Field
from orgos_env.domains.play import strays
from orgos_env.domains.play.faults import draw_faults
from orgos_env.domains.play.handbook import Handbook
from orgos_env.domains.voice import messages
from orgos_env.domains.voice.briefing import briefing
from orgos_env.domains.voice.replies import Replies
from orgos_env.domains.voice.speech import Speech, draw_tone

_FIRST_DAY, _DAYS = date(2025, 1, 1).toordinal(), 1000


def draw_today(draw: Draw) -> int:
    return _FIRST_DAY + draw.integer(0, _DAYS)


class Plan:
    """A ticket draws its own date and is worded here. A topic of a chat is given `today`, and its script words it.

    Attributes:
        wanted: By a record's id and a field, the goals that write to it, in order, and what each makes it mean.
        order: What a note orders.
    """

    def __init__(self, api: Api, request: Request, draw: Draw, today: int | None = None) -> None:
        self.api, self.request, self.form = api, request, FORMS[api.style.results]
        self.scene, self.rehearsal, self.salt = request.scene, request.dry_run.rehearsal, request.salt
        self.level, self.goals = self.scene.level, self.rehearsal.goals
        self.today = today or draw_today(draw)
        self.wanted: dict[tuple[str, Field], dict[Goal, Any]] = {}
        for goal in self.goals:
            for record_id, values in goal.ends.items():
                for field, value in values.items():
                    self.wanted.setdefault((record_id, field), {})[goal] = field.meaning(value)
        self.order = strays.plant(request, self._speech(draw), draw) if self.level.orders else None
        self.faults = draw_faults(api, request, draw)
        if today is None:
            self._write_ticket(Speech(self.scene, self.today, draw, draw_tone(draw)))

    def _write_ticket(self, speech: Speech) -> None:
        self.text = "\n\n".join(messages.message(speech, turn) for turn in self.scene.program.turns)
        self.said = speech.said
        self.briefing = briefing(self.scene, self.today, self.text)

    def name(self, verb: Verb) -> str:
        """Of its tool."""
        return self.api.operations[verb].operation

    def _speech(self, draw: Draw) -> Speech:
        return Speech(self.scene, self.today, draw)

    def speech(self, name: str) -> Speech:
        """For a text that is worded only when it is asked for, and the same every time."""
        return self._speech(Draw(self.salt, name))

    def replies(self) -> Replies:
        """To a ticket, in a chat's words. They are the same every time."""
        speech = Speech(self.scene, self.today, Draw(self.salt, "reply"), chat=True)
        topic = Topic(self.scene, (), "errands" if self.scene.program.at_once else "request")
        return Replies(speech, topic, self.rehearsal, self.text)

    def reply(self, secret: Secret) -> tuple[str, Speech]:
        speech = self.speech(secret.key)
        return messages.reply(speech, secret), speech

    @cached_property
    def handbook(self) -> Handbook:
        return Handbook(self.api, self.scene, self.today, self.salt, self.speech)

    @cached_property
    def reasons(self) -> Mapping[str, tuple[object, ...]]:
        """Each true reason why a part cannot be done, with its evidence."""
        if not (blocked := self.rehearsal.blocked):
            return {}
        reasons = {blocked.reason: blocked.evidence}
        if self.scene.program.no_result:
            reasons["not_found"] = blocked.evidence
        if self.unready:
            reasons.setdefault("not_possible", (Shown(str(blocked.record)),))
        return reasons

    @property
    def unready(self) -> dict[Field, Any]:
        """The values for which the tool refuses the record of the clause that cannot be done."""
        blocked, clause = self.rehearsal.blocked, self.scene.program.clauses[self.scene.blocked or 0]
        record = self.rehearsal.world.find(blocked.record) if blocked and blocked.record else None
        if not (record and isinstance(clause, Writing) and type(record) is clause.verb.table.kind):
            return {}
        return {field: record[field.at] for field in unmet(clause.verb, record)}

    @property
    def unanswerable(self) -> Clause | None:
        """The clause that asks for an answer, if none can be had."""
        clauses = (each.clause if isinstance(each, Unserved) else each for each in self.scene.program.clauses)
        return None if self.rehearsal.answer else next((each for each in clauses if each.reports), None)

    @property
    def tags(self) -> tuple[str, ...]:
        scene, pages = self.scene, self.scene.program.pages
        found = {
            "paging": self.rehearsal.paged,
            "near misses": scene.rivals,
            "planted order": self.order,
            "faults": self.faults,
            "superseded page": len({(page.verb, page.topic) for page in pages}) < len(pages),
            "exception on a second page": any(getattr(page.rule, "apart", False) for page in pages),
        }
        return tuple(sorted({name for name, present in found.items() if present}.union(*scene.shapes)))
