"""What the requester writes: a turn as a chat line, an email or a ticket, and the reply to a question."""

from typing import Any

from orgos_env.core import names
from orgos_env.domains.grammar.aims.doubts import Quoted
from orgos_env.domains.grammar.parts.picks import Which
from orgos_env.domains.grammar.parts.reports import TellMade
from orgos_env.domains.grammar.parts.values import Corrected
from orgos_env.domains.grammar.program import Secret, Turn
from orgos_env.domains.model.domain import Domain
from orgos_env.domains.model.senses import HOME
from orgos_env.domains.model.table import Link
from orgos_env.domains.voice import errands
from orgos_env.domains.voice.clauses import sentences
from orgos_env.domains.voice.records import one_with
from orgos_env.domains.voice.speech import Speech
from orgos_env.domains.voice.values import phrase

_TYPE_NAMES = {
    "money": ("amount", "price", "cost"),
    "count": ("number", "quantity"),
    "date": ("date", "day", "when"),
}
_TALKATIVE = ("chatty", "annoyed")  # The tones that have an aside.
_ASIDE_SHARE = 0.4


def message(speech: Speech, turn: Turn) -> str:
    draw, body = speech.draw, request(speech, turn)
    body += "".join(("\n\n" if "\n" in body else " ") + sentence for sentence in speech.postscripts)
    if speech.scene.customer:
        return f"{speech.say('signed_in', customer(speech))}\n{_chat_line(speech, body)}"
    if _at_home(speech):
        return _chat_line(speech, body)
    bare = ["bare"] * (9 if speech.scene.level.plain else 3) * (speech.tone not in _TALKATIVE)
    form = speech.one_of([*bare, "chat", "chat", "email", "ticket", "voicemail"])
    # Whoever composes a message mends a mistake before sending it.
    if form == "chat" or any(Corrected.name in shape for shape in speech.scene.shapes):
        return _chat_line(speech, body)
    if form == "bare" or (form == "voicemail" and ("\n" in body or speech.tone in ("terse", "hasty"))):
        return speech.typed(body)
    sender, aside, body = draw.choice(names.people()), _aside(speech) * (not speech.terse), speech.typed(body)
    first_name, text = sender.partition(" ")[0], f"{aside} {body}".lstrip()
    if form == "email":
        greeting, farewell = speech.say("email_greeting"), speech.say("email_farewell")
        header = f"From: {sender}\nSubject: {speech.say('email_subject')}"
        return "\n\n".join(filter(None, [header, greeting, aside, body, f"{farewell}\n{first_name}"]))
    if form == "ticket":
        source = speech.say("ticket_source")
        return f"Request #{draw.integer(10_000, 99_999)}, raised by {sender} ({source})\n{text}"
    return f"Voice message from {sender}, transcribed:\nHi, it's {first_name}. {text}"


def customer(speech: Speech) -> str:
    """Who is speaking, with their id."""
    table: Any = speech.scene.domain.customers
    record = speech.scene.record(table, str(speech.scene.customer))
    known = f"{table.noun} {record[0]}"
    return f"{record[table.label.at]} ({known})" if table.label else known


def _at_home(speech: Speech) -> bool:
    """Nobody raises a ticket there, or speaks of desks and colleagues."""
    return bool(HOME.search(speech.scene.domain.about))


def _aside(speech: Speech) -> str:
    is_talkative = speech.tone in _TALKATIVE and not _at_home(speech)
    return speech.say("aside") if is_talkative and speech.draw.chance(_ASIDE_SHARE) else ""


def _chat_line(speech: Speech, body: str) -> str:
    if speech.terse:  # A list has its own heading.
        return speech.typed(body)
    if aside := _aside(speech):  # It takes the place of the other courtesies.
        return f"{aside} {body}"
    return speech.typed(speech.opening(speech.say("chat_greeting"), body) + speech.say("chat_thanks"))


def request(speech: Speech, turn: Turn) -> str:
    if speech.scene.program.at_once:
        return errands.request(speech, turn.clauses)
    # A new record's reference is asked for along with the record.
    clauses = [each for each in turn.clauses if not isinstance(each, TellMade)]
    references = {each.record.step: each for each in turn.clauses if isinstance(each, TellMade)}

    def item(step: int, opener: str = "") -> str:
        text = sentences(speech, clauses[step], opener)
        return f"{text} {sentences(speech, references[step])}" if step in references else text

    count = speech.clauses = len(clauses)
    if count == 1:
        return item(0)
    numbered = speech.draw.chance(0.5)
    speech.terse = count > 3 or (count == 3 and not speech.scene.customer and speech.draw.chance(0.5))
    if speech.terse:
        lines = [f"{f'{step + 1}.' if numbered else '-'} {item(step)}" for step in range(count)]
        return "\n".join([speech.say("list_heading"), *lines])
    openers = ["", speech.say("second"), speech.say("last")]
    texts = [item(step, opener) for step, opener in enumerate(openers[:count])]
    return (" " if sum(map(len, texts)) < 170 else "\n\n").join(texts)


def reply(speech: Speech, secret: Secret) -> str:
    part, meaning = secret.part, secret.meaning
    if isinstance(part, Which):
        which = meaning if isinstance(meaning, str) else one_with(speech, part.table, meaning)
        return speech.say("reply_checked" if isinstance(part, Quoted) else "reply_which", which)
    frame = speech.one_of(speech.voice["reply_value"])
    return frame.format(part.operation.title(part.field), phrase(speech, part.operation, meaning))


def no_reply(speech: Speech, count: int) -> str:
    """To the `count`th question that the requester has no answer to."""
    wordings = speech.voice["reply_nothing"]
    return wordings[count % len(wordings)]


def names_for(secret: Secret, domain: Domain) -> list[str]:
    """What someone who asks for it may call it."""
    if isinstance(secret.part, Which):
        # The record, the arguments that take its id, and the fields that could tell it from another.
        table = secret.part.table
        links = [link for other in domain.tables for link in other.links if link.to is table]
        fields = [name for field in (*links, *table.columns) for name in (field.key, field.says)]
        return [table.key, table.name, table.noun, table.plural, "id", "record", "name", *fields]
    field = secret.part.field
    others = (
        (field.to.noun, field.to.key) if isinstance(field, Link) else _TYPE_NAMES.get(field.spec.type, ())
    )
    return [field.name, field.says, field.title, secret.part.operation.title(field), *others]
