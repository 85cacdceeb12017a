"""A whole request: a chat line, a question, an email or a ticket."""

from collections.abc import Sequence
from typing import Any

from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model import names
from orgos_env.domains.model.english import small

_ASIDES = (
    "I'm away from my desk, or I'd do it myself.",
    "Sorry for the short notice.",
    "I'm in meetings for most of the day.",
    "This came up at this morning's catch-up.",
    "My own login is playing up again.",
    "I meant to send this last night.",
    "It's been a busy week here.",
    "I'm typing this on the train.",
    "I'm covering for a colleague today.",
    "We're short-handed this week.",
    "I'm working through my inbox after a few days off.",
)
_SUBJECTS = (
    "Quick favour",
    "Request",
    "For today",
    "Can you help?",
    "When you have a moment",
    "Follow-up",
    "A hand?",
)


def _body(speech: Speech, clauses: Sequence[Any], refers_back: bool) -> str:
    if len(clauses) == 1:
        return speech.clause(clauses[0])
    speech.clauses = len(clauses)
    speech.numbered = len(clauses) > 3 or (len(clauses) == 3 and (refers_back or speech.draw.chance(0.5)))
    if speech.numbered or (not refers_back and speech.draw.chance(0.25)):
        speech.terse = True
        head = speech.pick(
            "A few things, please:", "Here's what I need:", "To do:", "Please do the following:", "My list:"
        )
        marks = [f"{step}." if speech.numbered else "-" for step in range(1, len(clauses) + 1)]
        return "\n".join(
            [head, *(f"{mark} {speech.clause(each)}" for mark, each in zip(marks, clauses, strict=True))]
        )
    openers = [
        "",
        speech.pick("Also,", "After that,", "Next,", "While you're at it,"),
        speech.pick("Finally,", "Lastly,"),
    ]
    texts = [speech.clause(clause, opener) for clause, opener in zip(clauses, openers, strict=False)]
    return (" " if sum(map(len, texts)) < 170 else "\n\n").join(texts)


def request(speech: Speech, clauses: Sequence[Any], refers_back: bool) -> str:
    draw = speech.draw
    body = _body(speech, clauses, refers_back)
    body += "".join(("\n\n" if "\n" in body else " ") + sentence for sentence in speech.postscripts)
    frame = speech.pick(
        *["bare"] * (9 if speech.level.plain else 3), "chat", "chat", "email", "ticket", "message"
    )
    if frame == "bare" or (frame == "message" and "\n" in body):
        return body
    sender, aside = draw.choice(names.people()), speech.pick(*_ASIDES) if draw.chance(0.5) else ""
    first_name = sender.partition(" ")[0]
    if frame == "chat":
        greeting = speech.pick("Hi,", "Hello!", "Hey,", "Morning!", "Hi there.", "Afternoon,")
        text = f"{aside} {body}" if aside else body
        thanks = speech.pick("", " Thanks!", " Thank you.", " Cheers.") * ("\n" not in body)
        return f"{greeting} {small(text) if greeting.endswith(',') else text}{thanks}"
    if frame == "email":
        greeting = speech.pick("Hi,", "Hello,", "Good morning,", "Dear colleague,")
        farewell = speech.pick("Thanks,", "Best,", "Many thanks,", "Kind regards,")
        parts = [
            f"From: {sender}\nSubject: {speech.pick(*_SUBJECTS)}",
            greeting,
            aside,
            body,
            f"{farewell}\n{first_name}",
        ]
        return "\n\n".join(filter(None, parts))
    if frame == "ticket":
        channel = speech.pick("web form", "email", "phone", "chat", "walk-in")
        return f"Request #{draw.integer(10_000, 99_999)}, raised by {sender} ({channel})\n{body}"
    return f"Voice message from {sender}, transcribed:\nHi, it's {first_name}. {aside} {body}".replace(
        "  ", " "
    )
