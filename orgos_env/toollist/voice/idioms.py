"""The short ways to ask for common changes, such as "close issue 5"."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.toollist.meaning.flags import flag_wordings
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.roles import FLAG, SCOPES
from orgos_env.toollist.meaning.words import as_verb
from orgos_env.toollist.voice.mentions import Said

_SHARE = 0.65


class Idiom(NamedTuple):
    """`idioms.toml` explains the fields."""

    kind: str
    say: Sequence[str]
    subject: str = ".*"
    name: str = ".*"
    value: str = ".*"
    always: bool = False

    def fits(self, job: ToolJob, said: Said) -> bool:
        pairs = {
            "kind": job.phrase.kind,
            "subject": job.phrase.subject.stems[-1],
            "name": " ".join(said.slot.words),
            "value": said.words.strip('"'),
        }
        return all(re.fullmatch(getattr(self, field), text) for field, text in pairs.items())


_FILE = tomllib.loads(Path(__file__).with_name("idioms.toml").read_text(encoding="utf-8"))
_IDIOMS = [Idiom(**each) for each in _FILE["idiom"]]


def idiom(job: ToolJob, said: Sequence[Said], names: Mapping[str, str], draw: Draw) -> tuple[str, list[str]]:
    """An order and the sentences that follow it. The order is empty if the call is to be worded plainly.

    `names` has the words that the tool's own phrase gave to some of the things, by parameter.
    """
    things = [each for each in said if each.is_thing]
    values = [each for each in said if not each.is_thing]
    fitting = ((rule, each) for each in values for rule in _IDIOMS if rule.fits(job, each))
    rule, value = next(fitting, (None, None))
    if not rule or not value or not (rule.always or draw.chance(_SHARE)):
        return "", []
    wording, rest = draw.choice(rule.say), [each for each in values if each is not value]
    places = _places(things, names, wording.count("{other}") + 1, draw)
    if not places or not all(notes := [_notes(job, each) for each in rest]):
        return "", []
    words = value.words.strip('"') if "enum" in value.slot.form else value.words
    verb = next(filter(None, (as_verb(words[:-cut]) for cut in (1, 2, 3))), "")
    order = wording.format(v=words, n=value.filled("{n}"), verb=verb, **places)
    return order, [draw.choice(each) for each in notes]


def _notes(job: ToolJob, said: Said) -> list[str]:
    """The sentences that could state a value on their own."""
    if said.slot.role is FLAG:
        return flag_wordings(job, said.slot, said.is_on)
    return [said.filled(each) for each in said.slot.role.note]


def _places(things: Sequence[Said], names: Mapping[str, str], count: int, draw: Draw) -> dict[str, str]:
    """The words for `it` and `other`, if the call names just so many records, in one place at most."""
    scopes = [each for each in things if each.slot.role.key in SCOPES]
    records = [each for each in things if each not in scopes]
    if len(records) != count or scopes[1:] or not all(each.slot.role.key == "id" for each in records):
        return {}
    if records[1:]:
        mentions = [each.mention(draw, each.noun.rpartition(" ")[2]) for each in records]
    else:
        mentions = [names.get(each.slot.name) or each.mention(draw) for each in records]
    mentions[-1] += "".join(f" in {each.mention(draw)}" for each in scopes)
    return dict(zip(("it", "other"), mentions, strict=False))
