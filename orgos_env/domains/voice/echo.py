"""A call in words, as the agent says it back to the user."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from orgos_env.domains.model.domain import Operation, Verb
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.model.wording import SUBJECT, WHY, Wording
from orgos_env.domains.voice.speech import Speech
from orgos_env.engine.data.world import World

_OF_YOU = {"'s": "your", " is": "you are", " has": "you have", " was": "you were"}


def addressed(text: str) -> str:
    """With the possessive and the verbs that "you" has.

    >>> addressed("add a cot to the wishes of you"), addressed("top up you's points"), addressed("note that you is in")
    ('add a cot to your wishes', 'top up your points', 'note that you are in')
    """
    text = re.sub(
        r"\bthe ((?:(?!the )[\w-]+ ){1,4}?)(?:of|for) you\b", lambda found: f"your {found[1][:-1]}", text
    )
    return re.sub(r"\byou('s| is| has| was)\b", lambda found: _OF_YOU[found[1]], text)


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
        record, label = self.world.find(record_id), table.label
        if record and label and label.searchable and record[label.at] and record[label.at] in self.heard:
            called = self.speech.value(label, record[label.at])
            return (
                f"{table.noun} {called} ({record_id})"
                if called.startswith('"')
                else f"{called} ({record_id})"
            )
        return f"{table.noun} {record_id}"

    def call(self, operation: Operation, subject: str, values: Mapping[str, Any], made: bool = True) -> str:
        """Of a call that was not `made`, the agent knows only the ids that the user gave."""
        takes = operation.takes
        given = [name for name, value in values.items() if value is not None and takes[name].graded]
        present = {SUBJECT, *given}
        wording = self._wording_for(operation, present)

        def word(name: str, before: str = "", after: str = "") -> str:
            if name == SUBJECT:
                noun = f"{operation.table.noun} " if isinstance(operation, Verb) else ""
                return subject.removeprefix(noun) if before.endswith(noun) else subject
            field, value = takes[name], values.get(name)
            if isinstance(field, Link):
                known = made or str(value) in self.heard or value == self.speech.scene.customer
                return self.name(field.to, str(value)) if known else f"that {field.to.noun}"
            if value is None:
                return f"that {field.title}"
            if isinstance(field, Day):  # "Tomorrow" would not be the same words as the user's.
                return field.speak(value, self.speech.today)
            return self.speech.value(field, value, before, after, quote=isinstance(operation, Verb))

        text = addressed(wording.fill(present | wording.fixed, word).rpartition(WHY)[2])
        unsaid = [name for name in given if made and name not in wording.shown(present)]
        details = [f"{takes[name].says}: {word(name)}" for name in unsaid]
        return f"{text} ({', '.join(details)})" if details else text

    def _wording_for(self, operation: Operation, present: Collection[str]) -> Wording:
        def merit(wording: Wording) -> tuple[bool, bool, bool, int]:
            starts_with_verb = not wording.text.startswith("from ")
            fits = wording.fixed.issubset(present)
            return fits, starts_with_verb, wording is self.wording, len(wording.shown(present))

        return max(operation.says, key=merit)
