"""A call in words, as the agent says it back to the user."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from orgos_env.domains.model.domain import Operation, Verb
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.model.wording import SUBJECT, WHY, Wording
from orgos_env.domains.voice.speech import Speech
from orgos_env.engine.data.world import World

_OF_YOU = {"'s": "your", " is": "you are", " has": "you have", " was": "you were"}
_OF_ME = {"I'm": "you're", "I am": "you are", "I was": "you were", "I": "you", "me": "you", "my": "your"}
_OF_US = {"we": "you", "us": "you", "our": "your"}


def addressed(text: str) -> str:
    """With the possessive and the verbs that "you" has.

    >>> addressed("add a cot to the wishes of you"), addressed("top up you's points"), addressed("note that you is in")
    ('add a cot to your wishes', 'top up your points', 'note that you are in')
    """
    text = re.sub(
        r"\bthe ((?:(?!the )[a-z-]+ ){1,4}?)(?:of|for) you\b", lambda found: f"your {found[1][:-1]}", text
    )
    return re.sub(r"\byou('s| is| has| was)\b", lambda found: _OF_YOU[found[1]], text)


@lru_cache(maxsize=1024)
def _said_back(wording: Wording, customer: bool) -> Wording:
    """Without its reason, and in the second person. A colleague's "we" takes in the agent."""
    yours = _OF_ME | (_OF_US if customer else {})
    text = re.sub(
        rf"\b(?:{'|'.join(yours)})\b", lambda found: yours[found[0]], wording.text.rpartition(WHY)[2]
    )
    return Wording(text, [name for name in wording.names if f"{{{name}}}" in text])


def _is_someone(table: Table) -> bool:
    """A record that is called "Ann's policy" is something that she has."""
    wordings = [*table.titles, *(each.wording for each in table.called if each.wording)]
    return not any(each.text.endswith(f"'s {table.noun}") for each in wordings)


@dataclass
class Echo:
    """
    Attributes:
        heard: All that the user has said.
        wording: The one that the user chose, which is kept where it fits.
    """

    speech: Speech
    world: World
    heard: str
    wording: Wording | None

    def name(self, table: Table, record_id: str) -> str:
        """A record by its id, and by the name that the user called it."""
        if record_id == self.speech.scene.customer:
            return "you" if _is_someone(table) else f"your {table.noun}"
        called = self._called(table, record_id)
        return f"{called} ({record_id})" if called else f"{table.noun} {record_id}"

    def _called(self, table: Table, record_id: str) -> str:
        record, label = self.world.find(record_id), table.label
        if not (record and label and label.searchable and (text := record[label.at]) and text in self.heard):
            return ""
        for title in (each.fill([label.name], lambda *_: text) for each in table.titles):
            if title.lower() in self.heard.lower():
                return title
        words = self.speech.value(label, text)
        return f"the {table.noun} {words}" if words.startswith('"') else words

    def call(self, operation: Operation, subject: str, values: Mapping[str, Any], made: bool = True) -> str:
        """Of a call that was not `made`, the agent knows only the ids that the user gave."""
        takes = operation.takes
        given = [name for name, value in values.items() if value is not None and takes[name].graded]
        present = {SUBJECT, *given}
        wording = self._wording_for(operation, present, subject, made)

        def word(name: str, before: str = "", after: str = "") -> str:
            if name == SUBJECT:
                noun = f"{operation.table.noun} " if isinstance(operation, Verb) else ""
                return subject.removeprefix("the ").removeprefix(noun) if before.endswith(noun) else subject
            field, value = takes[name], values.get(name)
            if isinstance(field, Link):
                known = made or str(value) in self.heard or value == self.speech.scene.customer
                name = self.name(field.to, str(value)) if known else f"that {field.to.noun}"
                return name.removesuffix(f" ({value})")
            if value is None:
                return f"that {field.title}"
            if isinstance(field, Day):  # "Tomorrow" would not be the same words as the user's.
                return field.speak(value, self.speech.today)
            return self.speech.value(field, value, before, after, quote=isinstance(operation, Verb))

        text = addressed(wording.fill(present | wording.fixed, word))
        unsaid = [name for name in given if made and name not in wording.shown(present)]
        details = [f"{takes[name].says}: {word(name)}" for name in unsaid]
        return f"{text} ({', '.join(details)})" if details else text

    def _wording_for(
        self, operation: Operation, present: Collection[str], subject: str, made: bool
    ) -> Wording:
        """The user's own goes first for what was not done, or was done to them. A result wants a noun before it."""
        customer = bool(self.speech.scene.customer)
        own = self.wording and _said_back(self.wording, customer)
        wordings = [_said_back(each, customer) for each in operation.says]
        if own and own.fixed.issubset(present):
            is_theirs = subject == "you" and "your " in own.text and own.names | {SUBJECT} >= set(present)
            wordings = [own] if is_theirs or not made else wordings

        def merit(wording: Wording) -> tuple[bool, bool, bool, bool, int]:
            fits, shown = wording.fixed.issubset(present), wording.shown(present)
            starts_with_verb = not wording.text.startswith("from ")
            is_noun = wording.text.startswith(("the ", "the[")) and shown | {SUBJECT} == set(present)
            return fits, starts_with_verb, is_noun, wording is own, len(shown)

        return max(wordings, key=merit)
