"""For the audit: the words in which the agent was told each value that the reference sends."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from orgos_env.core.action import as_sent
from orgos_env.core.result import to_text
from orgos_env.domains.grammar.program import WHICH
from orgos_env.domains.model.field import Field
from orgos_env.domains.play.plan import Plan
from orgos_env.domains.voice.speech import Speech


def sources(plan: Plan) -> dict[str, Sequence[str]]:
    """A value that is worked out needs no words of its own: the reference has it from results alone."""
    rehearsal, handbook = plan.rehearsal, plan.handbook
    read = [page for use, page in rehearsal.used if use == "read"]
    speeches = [plan.reply(secret)[1] for secret in plan.scene.program.secrets]
    speeches += [
        handbook.text(key, entry)[1] for key, entry in handbook.entries.items() if entry.page in read
    ]
    found = worded(speeches)
    for field, value, words in plan.said:
        if words.casefold() in plan.text.casefold():
            found |= dict.fromkeys(_texts(field, value, plan.today), (words,))
    found |= dict.fromkeys(derived(plan), ())
    found |= {name: () for use, name in rehearsal.used if use == "ask"} | {WHICH: ()}
    if answer := rehearsal.spoken(plan.today):
        found[answer] = ()
    return found


def worded(speeches: Iterable[Speech]) -> dict[str, Sequence[str]]:
    found: dict[str, Sequence[str]] = {}
    for speech in speeches:
        for field, value, words in speech.said:
            for text in _texts(field, value, speech.today):
                # Where two texts give one value, there is no telling which the reference has read by then.
                found[text] = (words,) if found.get(text, (words,)) == (words,) else ()
    return found


def derived(plan: Plan) -> list[str]:
    return [text for field, value in plan.rehearsal.derived for text in _texts(field, value, plan.today)]


def _texts(field: Field, value: Any, today: int) -> Iterator[str]:
    for each, leaf in field.leaves(value):
        sent = each.encode(leaf, today)
        yield sent if isinstance(sent, str) else to_text(as_sent(sent))
