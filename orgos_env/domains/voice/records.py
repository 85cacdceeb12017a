"""Picks and groups, as noun phrases. `before` and `after` are the text on either side of one."""

from typing import Any

from orgos_env.core.english import listed, singular
from orgos_env.domains.grammar.aims.doubts import Quoted
from orgos_env.domains.grammar.part import Group, Pick, Term
from orgos_env.domains.grammar.parts.customers import Claimed
from orgos_env.domains.grammar.parts.description import Description
from orgos_env.domains.grammar.parts.groups import AllBut, AllMatching, ByIds
from orgos_env.domains.grammar.parts.picks import (
    EARLIER_TURN,
    ById,
    ByLabel,
    Described,
    Earlier,
    ThroughLink,
    Which,
)
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.english import owning
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.phrases import modified
from orgos_env.domains.model.quantities import Count
from orgos_env.domains.model.table import Table
from orgos_env.domains.model.wording import SUBJECT, Wording
from orgos_env.domains.model.words import Choice, Flag
from orgos_env.domains.voice.speech import Speech

_NAMED_SHARE = 0.85


def record(speech: Speech, pick: Pick, before: str = "", after: str = "") -> str:
    noun = pick.table.noun
    match pick:
        case ById():
            if before.endswith(f"{noun} "):
                return pick.value
            mine = speech.scene.customer and (isinstance(pick, Claimed) or pick.table.customer)
            can_be_bare = pick.table.ids.stands_alone and not before.isspace() and not mine
            if not (mine or after.startswith("'")) and (name := _name_beside_id(speech, pick, before)):
                return f"{name} ({pick.value})"
            bare = speech.draw.chance(0.2) and can_be_bare
            return pick.value if bare else f"{_own(speech) if mine else ''}{noun} {pick.value}"
        case ByLabel():
            return _labelled(speech, pick.table, pick.description.conditions[0], before)
        case Quoted():
            return f"{record(speech, pick.inner, before, after)} ({pick.quoted})"
        case Which():
            return record(speech, pick.inner, before, after)
        case Described():
            return _described(speech, pick.description)
        case ThroughLink(link=link) if link.role:
            return link.role.fill([SUBJECT], lambda _, *sides: record(speech, pick.source, *sides))
        case Earlier():
            speech.recalls = True
            if first_name := _first_name(speech, pick):
                return first_name
            return (
                f"the new {noun}" if pick.made and pick.step != EARLIER_TURN else speech.say("recalled", noun)
            )
    raise TypeError(f"No wording for {pick.name}.")


def _name_beside_id(speech: Speech, pick: ById, before: str) -> str:
    """Few call what has a name by its number alone. With aims, the two would be a claim to check."""
    table, label, scene = pick.table, pick.table.label, speech.scene
    if not label or scene.level.aims or not speech.draw.chance(_NAMED_SHARE):
        return ""
    if any(_concerns(clause, label) for clause in scene.program.clauses):
        return ""
    if found := scene.world.find(pick.value):
        names = [found[label.at]]
    else:  # That a record is missing must not show in the wording.
        taken = {each[label.at] for each in scene.world.all(table.kind)}
        names = [name for name in speech.draw.choices(label.pool, 40) if name not in taken]
    return _labelled(speech, table, Condition(label, "is", names[0]), before) if names else ""


def _concerns(clause: Any, field: Field) -> bool:
    """Whether it asks for a field, or changes it."""
    clause = getattr(clause, "clause", clause)  # As it was asked for, whether or not a tool serves it.
    verb = getattr(clause, "verb", None)
    return field in verb.changes if verb else getattr(clause, "field", None) is field


def _first_name(speech: Speech, pick: Earlier) -> str:
    """Of someone whom the message has named in full, and who is the only one there to have it."""
    label, found = pick.table.label, speech.scene.world.find(pick.value)
    people = {value for field, value, _ in speech.said if field.spec.type == "person"}
    if not (label and found and found[label.at] in people):
        return ""
    first: str = found[label.at].split()[0]
    return first if [name.split()[0] for name in people].count(first) == 1 else ""


def _own(speech: Speech) -> str:
    customers = speech.scene.domain.customers
    return "our " if customers and customers.label and customers.label.spec.type == "company" else "my "


def mention(speech: Speech, term: Term, before: str, after: str) -> str:
    """A record or a value by which a wording picks another."""
    if isinstance(term, Pick):
        return record(speech, term, before or " ", after)
    stated: Any = term
    if isinstance(stated.field, Flag):
        return stated.field.describe(stated.value)
    return speech.value(stated.field, stated.value, before, after, quote=False)


def each(speech: Speech, group: Group) -> str:
    """The records of a sweep."""
    if isinstance(group, ByIds):
        return f"{group.table.plural} {listed(group.value)}"
    return f"all the {together(speech, group)}"


def together(speech: Speech, group: Group) -> str:
    """A plural phrase, with no article."""
    match group:
        case AllMatching():
            return _described(speech, group.description)
        case AllBut():
            return together(speech, group.whole)
    raise TypeError(f"No wording for {group.name}.")


def spared(speech: Speech, group: AllBut) -> str:
    return _labelled(speech, group.table, group.label, "") if group.label else group.spared


def one_with(speech: Speech, table: Table, condition: Condition) -> str:
    """The one of a few records that has a value."""
    field = condition.field
    if isinstance(field, Flag):
        return f"the one that is {field.describe(condition.value)}"
    if field.ranked and not field.spec.with_:
        value = speech.value(field, condition.value)
        if isinstance(field, Count) and field.counts and not field.spec.unit:
            return f"the one with {value} {field.says if condition.value != 1 else singular(field.says)}"
        return f"the one where the {field.title} {field.be} {value}"
    wording = Wording(f"the {modified(table.noun, [field])}", [field.name])
    return wording.fill(
        [field.name], lambda _, *sides: mention(speech, Stated(field, condition.value), *sides)
    )


def attribute(field: Field, owner: str) -> str:
    if " of " in field.title or " of " in owner:
        return f"the {field.title} for {owner}"
    return f"{owning(owner)} {field.title}" if _can_own(owner) else f"the {field.title} of {owner}"


def _can_own(phrase: str) -> bool:
    """Whether it reads well with "'s" after it."""
    return not (phrase.startswith("the ") or phrase[-1] in '0123456789")' or "'" in phrase)


def _labelled(speech: Speech, table: Table, condition: Condition, before: str) -> str:
    """A name stands bare where it tells by itself which table it is in."""
    field, noun = condition.field, table.noun
    if table.titles and not before.endswith(f"{noun} "):
        title = Stated(field, condition.value)
        return speech.one_of(table.titles).fill(
            [field.name], lambda _, *sides: mention(speech, title, *sides)
        )
    label = speech.value(field, condition.value)
    types = [each.label.spec.type for each in speech.scene.domain.tables if each.label]
    bare = field.spec.type in ("person", "company") and types.count(field.spec.type) == 1
    if bare or before.endswith(f"{noun} "):
        return label
    if isinstance(field, Choice):
        return f"the {label} {noun}"
    return f"{noun} {label}" if isinstance(field, Count) else f"the {noun} {label}"


def _described(speech: Speech, description: Description) -> str:
    naming: Any = description.naming
    terms = description.mentions()
    return str(naming.wording.fill(terms, lambda name, *sides: mention(speech, terms[name], *sides)))
