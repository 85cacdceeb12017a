"""The things that a tool can be asked to do: one, or one for each value of an argument such as `method`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from orgos_env.core.english import plural
from orgos_env.core.schemas.tool import ToolSchema
from orgos_env.toollist.meaning.conditions import Conditions, for_option, needs_of
from orgos_env.toollist.meaning.phrases import ABOUT, VerbPhrase, from_name, from_sentence
from orgos_env.toollist.meaning.roles import FLAG
from orgos_env.toollist.meaning.slots import NO_DEFAULT, ArgumentSlot
from orgos_env.toollist.meaning.words import (
    WORDS,
    as_verb,
    is_of,
    only_reads,
    sentences,
    stem,
    stems,
    verb_class,
    words_of,
)
from orgos_env.toollist.reading.entries import ListedTool

_SELECTORS = ("method", "action", "operation", "op", "command")
_MOST_OPTIONS = 40
_EMPTY_WORDS = {
    "manage",
    "write",
    "read",
    "tool",
    "a",
    "an",
    "the",
    "by",
    "with",
    "to",
    "for",
    "of",
    "all",
    "me",
}
_CONSENT = re.compile(r"(?i)\buser\b[^.]{0,40}\bconfirm|\bconfirm[^.]{0,40}\buser\b")
_INVITATION = re.compile(r"(?i)(?:^|[,.] |always |should |must )include (?:an? |the |your )?(\w+)")


@dataclass(frozen=True, eq=False)
class ToolJob:
    """
    Attributes:
        fixed: The arguments that the phrase itself decides.
        slots: The other parameters that apply.
    """

    schema: ToolSchema
    phrase: VerbPhrase
    reads: bool
    fixed: Mapping[str, Any]
    slots: Sequence[ArgumentSlot]
    needs: Conditions

    @property
    def tool(self) -> str:
        return self.schema.name

    @property
    def creates(self) -> bool:
        return self.phrase.kind == "create"

    @property
    def is_idle(self) -> bool:
        """Whether it is a change for which no new value could be stated."""
        stated = (*self.needs.always, *self.needs.optional)
        return (
            self.phrase.kind == "update"
            and not self.needs.one_of
            and all(slot.role.mention for slot in stated)
        )

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The words of its tool's name, its phrase and its parameters."""
        names = [self.tool, *sentences(self.schema.description)[:1], *(slot.name for slot in self.slots)]
        return frozenset([*self.phrase.stems, *stems(" ".join(names))])

    @cached_property
    def invited(self) -> frozenset[str]:
        """The arguments that its description tells a caller to add, as in "always include a reason"."""
        return frozenset(_INVITATION.findall(" ".join(sentences(self.schema.description))))

    @cached_property
    def needs_consent(self) -> bool:
        """Whether it is a change that its description allows only once the user confirms."""
        return not self.reads and bool(_CONSENT.search(" ".join(sentences(self.schema.description))))

    @cached_property
    def lists(self) -> bool:
        """Whether its result has several records."""
        subject, has_query = self.phrase.subject, any(slot.role.key == "query" for slot in self.slots)
        is_many = subject.is_plural and subject.stems[-1] not in (*ABOUT, "log")
        # To get several albums by their ids is to get each, and not to list them.
        named = [slot for slot in self.slots if slot.required and slot.role.mention]
        several = [slot for slot in named if slot.listing or slot.words[-1] == "ids"]
        if any([*slot.nouns[:1]] in ([], subject.stems[-1:]) for slot in several):
            return False
        return self.reads and (is_many or has_query or self.phrase.kind == "list")


def jobs_of(
    listed: ListedTool, schema: ToolSchema, slots: Sequence[ArgumentSlot], does: str = ""
) -> Iterator[ToolJob]:
    """`does` takes the place of the tool's description."""
    hints = stems(schema.name)
    selector, options = _selector(slots)
    whole = from_sentence(does, stems(does)) if does else _phrase(listed, schema, hints)
    if switched := [*_switched(listed, schema, slots, does or "".join(sentences(schema.description)[:1]))]:
        yield from switched
        return
    if not selector:
        yield from [_job(listed, schema, whole, {}, slots)] if whole else []
        return
    noun = [word for word in words_of(schema.name) if word not in _EMPTY_WORDS]
    noun = noun[:-1] if noun[1:] and as_verb(noun[-1]) in ("get", "list") else noun
    text = [*selector.text, *sentences(schema.description)]
    for option in options:
        described = _option_sentence(option, text)
        phrase = from_sentence(described, [*stems(option), *hints])
        named = from_name(option, _object_of(option, noun), whole and whole.verb)
        is_clear = named and named.kind in ("get", "list") and not re.search("(?i)(ing|ed|by)$", option)
        is_exacter = phrase and phrase.kind == "update" and named and named.kind not in WORDS["verbs"]
        named = _qualified(named, phrase) if named and phrase else named
        if phrase := named if is_clear or is_exacter else phrase or named:
            others = [for_option(slot, option, options) for slot in slots if slot is not selector]
            job = _job(listed, schema, phrase, {selector.name: option}, [*filter(None, others)], shared=True)
            if not job.is_idle:
                yield job


def _qualified(named: VerbPhrase, described: VerbPhrase) -> VerbPhrase:
    """A bare noun with the words that the description puts before it: "status" alone could mean several things."""
    (own, *rest), fuller = named.chunks, described.chunks[0]
    is_same = own.stems == fuller.stems[-1:] and own.is_plural == fuller.is_plural
    return named._replace(chunks=(own._replace(words=fuller.words), *rest)) if is_same else named


def _object_of(option: str, noun: Sequence[str]) -> Sequence[str]:
    """One deletes a "notification subscription", but ignores the notifications."""
    if noun[1:] and is_of("settings", noun[-1]) and verb_class(option) not in WORDS["verbs"]:
        return [*noun[:-2], plural(noun[-2]) if noun[2:] else noun[-2]]
    return noun


def _switched(
    listed: ListedTool, schema: ToolSchema, slots: Sequence[ArgumentSlot], sentence: str
) -> Iterator[ToolJob]:
    """The two jobs of "Enable or disable a rule", where a yes or a no chooses between them."""
    flags = [slot for slot in slots if slot.required and slot.role is FLAG and "enum" not in slot.form]
    for yes, no in WORDS["opposites"].items() if len(flags) == 1 else ():
        found = re.search(rf"(?i)\b{yes}s?(?: or |/){no}s?\b", sentence)
        if not found:
            continue
        before, behind = sentence[: found.start()], sentence[found.end() :]
        verb, _, middle = before.partition(" ")
        is_inverted = any(word.startswith(no) for word in flags[0].words)
        for word in (yes, no):
            text = f"{verb} {word} {middle}{behind}" if yes == "on" else f"{before}{word}{behind}"
            if phrase := from_sentence(text, stems(schema.name)):
                chosen = {flags[0].name: (word == yes) != is_inverted}
                yield _job(listed, schema, phrase, chosen, slots, shared=word == no)


def _job(
    listed: ListedTool,
    schema: ToolSchema,
    phrase: VerbPhrase,
    chosen: dict[str, Any],
    slots: Sequence[ArgumentSlot],
    shared: bool = False,
) -> ToolJob:
    reads = only_reads(phrase.verb) and "return" not in words_of(schema.name)
    reads = reads or "read-only" in phrase.subject.words
    reads = reads if listed.reads is None else listed.reads
    if not reads and phrase.verb == "return":
        phrase = phrase._replace(verb="send back")
    first, *rest = phrase.chunks
    if phrase.verb == "set" and first.is_indefinite and first.stems[-1] in WORDS["making"]["set"].split():
        phrase = phrase._replace(verb="set up")
    if (
        reads
        and first.determiner == "all"
        and any("enum" in slot.form or slot.role is FLAG for slot in slots)
    ):
        # "All" could be taken as the wish to lift a filter.
        phrase = phrase._replace(chunks=(first._replace(determiner=""), *rest))
    fixed = chosen | {slot.name: slot.settled for slot in slots if slot.settled is not NO_DEFAULT}
    for slot in slots:
        named = [each for each in slot.form.get("enum", ()) if stem(str(each)) == phrase.subject.stems[-1]]
        if slot.required and named and not slot.listing:
            fixed[slot.name] = named[0]
    slots = [slot for slot in slots if slot.name not in fixed]
    return ToolJob(schema, phrase, reads, fixed, slots, needs_of(slots, phrase, reads, shared))


def _phrase(listed: ListedTool, schema: ToolSchema, hints: Sequence[str]) -> VerbPhrase | None:
    """From the description, if that speaks of what the name does. Otherwise from the title, or else the name."""
    named = from_name(schema.name)
    topic = set(named.stems if named else hints) - _EMPTY_WORDS - ABOUT
    texts = [*sentences(schema.description)[:1], listed.title]
    found = [phrase for text in texts if (phrase := from_sentence(text, hints))]
    fitting = [phrase for phrase in found if topic & {*phrase.stems, phrase.verb}]
    if phrase := next(iter([*fitting, *found]), named):
        return phrase
    described = (
        from_sentence(f"Get {text[:1].lower()}{text[1:]}", hints)
        for text in texts
        if text.isascii() and not text.startswith("Use ")
    )
    return next(filter(None, described), None) if listed.reads is not False else None


def _selector(slots: Sequence[ArgumentSlot]) -> tuple[ArgumentSlot | None, list[str]]:
    for slot in slots:
        if slot.required and slot.name.lower() in _SELECTORS and not slot.listing:
            options = slot.form.get("enum") or re.findall(r"'(\w+)' - ", slot.description)
            is_http = {"get", "post"} <= {str(each).lower() for each in options}
            if len(options) > 1 and all(isinstance(each, str) for each in options) and not is_http:
                if slot.name.lower() != "method" or re.search(
                    "(?i)action|operation|execute|fetch", slot.description
                ):
                    return slot, options[:_MOST_OPTIONS]
                if all(as_verb(next(iter(words_of(each)), "")) for each in options):
                    return slot, options[:_MOST_OPTIONS]
    return None, []


def _option_sentence(option: str, text: Sequence[str]) -> str:
    pattern = re.compile(rf"(?:^|[-*:.] )['\"`]?{re.escape(option)}['\"`]? ?[-:\u2013] (.+)")
    return next((found[1] for sentence in text if (found := pattern.search(sentence))), "")
