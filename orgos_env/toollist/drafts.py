"""Requests for a model to put into other words, and the wording that a rewritten one stands for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from orgos_env.core import Draw
from orgos_env.toollist.drawing.calls import DrawnCall
from orgos_env.toollist.meaning.roles import FLAG, OBJECT
from orgos_env.toollist.play.topics import askable
from orgos_env.toollist.reading.entries import ToolListError
from orgos_env.toollist.reading.side import GivenWording
from orgos_env.toollist.tool import KnownTool
from orgos_env.toollist.voice.given import template_of, value_in_words
from orgos_env.toollist.voice.sentence import Sentence

_QUOTES = "\"'`\u201c\u201d\u2018\u2019"
_NEW_VALUE = re.compile(r'[\d"{}`\u201c\u201d]|\w[_/@]\w|[a-z][A-Z]')
_ASKING_SHARE, _TRIES = 0.15, 4


class RequestDraft(NamedTuple):
    """
    Attributes:
        values: How it says each value that another could take the place of, by the argument's name.
        choices: How it says each of an enum's values. They stay as they are, and are in `given`.
    """

    tool: KnownTool
    text: str
    values: Mapping[str, str]
    choices: Sequence[str]
    given: Mapping[str, Any]

    def wording(self, rewritten: str) -> GivenWording | None:
        """`None` unless it has each value once, no value or name of its own making, and not the tool's name."""
        text = rewritten
        for at, words in sorted(enumerate(self.values.values()), key=lambda each: -len(each[1])):
            bare = words.strip('"') if words.count('"') == 2 else words
            pattern = rf"(?<![\w.-])([{_QUOTES}])?{re.escape(bare)}(?(1)[.,]?[{_QUOTES}]|(?![\w-]|\.\w))"
            text, count = re.subn(pattern, f"\0{chr(0xE000 + at)}", text)
            if count != 1:
                return None
        rest = re.sub(r"\0.", " ", text)
        for words in self.choices:
            rest, count = re.subn(rf'(?i)"?(?<!\w){re.escape(words.strip(chr(34)))}(?!\w)"?', " ", rest)
            if not count:
                return None
        own = {*self.text.split(), *re.findall(r"\w+", self.text)}
        added = [word for word in (each.strip(".,?!") for each in rest.split()) if word not in own]
        if any(_NEW_VALUE.search(word) or word == self.tool.name for word in added) or re.search(
            "[{}]", rest
        ):
            return None
        names = [*self.values]
        say = re.sub(r"\0(.)", lambda found: f"{{{names[ord(found[1]) - 0xE000]}}}", text)
        try:
            return template_of(GivenWording(say=say, given=dict(self.given)), self.tool.jobs).wording
        except (ToolListError, ValueError):
            return None


def request_drafts(tool: KnownTool, count: int, seed: int) -> Iterator[RequestDraft]:
    """`count` for each of its jobs. A yes or a no cannot be seen to survive, so no draft has one."""
    for job in tool.jobs:
        draw = Draw("drafts", seed, tool.name, repr(job.fixed))
        calls = (tool.call(job, draw, extras) for extras in islice(cycle((0, 1, 2)), count * _TRIES))
        drafts = (_draft(tool, call, draw) for call in calls if all(map(_can_be_kept, call.facts())))
        yield from islice((each for each in drafts if each.wording(each.text)), count)


def _can_be_kept(fact: tuple[Any, Any]) -> bool:
    slot, _ = fact
    return slot.role not in (FLAG, OBJECT) and not slot.path[1:] and not re.search(r"[{}\s]", slot.name)


def _draft(tool: KnownTool, call: DrawnCall, draw: Draw) -> RequestDraft:
    """Some leave a value out, or a reworded request would never be one that calls for a question."""
    groups = askable(call) if draw.chance(_ASKING_SHARE) else []
    missing = [slot.name for slot in draw.choice(groups or [[]])]
    said = {slot: value_in_words(slot, value, draw) for slot, value in call.facts(missing)}
    values = {slot.name: words for slot, words in said.items() if "enum" not in slot.form}
    choices = [words for slot, words in said.items() if "enum" in slot.form]
    given = {name: each for name, each in call.arguments.items() if name not in (*values, *missing)}
    return RequestDraft(tool, Sentence(call, draw, missing).request(), values, choices, given)
