"""Picks and groups, as noun phrases. `before` and `after` are the text on either side of one."""

import re

from orgos_env.domains.grammar.part import Group, Pick
from orgos_env.domains.grammar.parts.description import Description
from orgos_env.domains.grammar.parts.groups import AllBut, AllMatching, ByIds
from orgos_env.domains.grammar.parts.picks import (
    EARLIER_TURN,
    ByConditions,
    ById,
    ByLabel,
    Earlier,
    Extreme,
    ThroughLink,
    Which,
)
from orgos_env.domains.model.english import listed, owning
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count, Day
from orgos_env.domains.model.words import Choice
from orgos_env.domains.voice.conditions import described, is_participle, statement
from orgos_env.domains.voice.speech import MORE, Speech

_LONGEST_PHRASE = 75


def record(speech: Speech, pick: Pick, before: str = "", after: str = "") -> str:
    noun = pick.table.noun
    match pick:
        case ById():
            named = before.endswith(f"{noun} ") or speech.draw.chance(0.2)
            return pick.value if named else f"{noun} {pick.value}"
        case ByLabel():
            return _labelled(speech, pick, before)
        case ByConditions():
            phrase = _description(speech, pick.description, "the", many=False)
            return speech.introduce(phrase, noun) if after or len(phrase) > _LONGEST_PHRASE else phrase
        case Which():
            return record(speech, pick.inner, before, after)
        case Extreme():
            records = _description(speech, pick.description, "the", many=True)
            end = f"the {_ends(pick.field)[pick.highest]} {pick.field.says}"
            speech.before.append(speech.say("extreme", records, end))
            return f"that {noun}"
        case ThroughLink():
            source = record(speech, pick.source, after=MORE)
            if _can_own(source):
                return f"{owning(source)} {pick.link.says}"
            phrase = f"the {pick.link.says} {'for' if isinstance(pick.source, ById) else 'of'} {source}"
            return speech.introduce(phrase, noun) if after and pick.apart else phrase
        case Earlier() if pick.step == EARLIER_TURN:
            return speech.say("recalled", noun)
        case Earlier() if speech.numbered:
            return f"the {'new ' * pick.made}{noun} from step {pick.step + 1}"
        case Earlier():
            return f"the new {noun}" if pick.made else f"that same {noun}"
    raise TypeError(f"No wording for {pick.name}.")


def each(speech: Speech, group: Group, after: str) -> str:
    """A phrase that stands for each record in turn."""
    match group:
        case ByIds():
            return f"each of {listed(group.value)}" if after else together(speech, group, "")
        case AllMatching() if after or speech.draw.chance(0.3):
            speech.introduce(together(speech, group, "all the"))
            return speech.say("each", group.table.plural)
        case AllMatching():
            return _description(speech, group.description, "every", many=False)
        case AllBut():
            _leave_out(speech, group)
            return speech.say("each_remaining", group.table.noun)
    raise TypeError(f"No wording for {group.name}.")


def together(speech: Speech, group: Group, determiner: str) -> str:
    """A plural phrase."""
    match group:
        case ByIds():
            return f"{group.table.plural} {listed(group.value)}"
        case AllMatching():
            return _description(speech, group.description, determiner, many=True)
        case AllBut():
            _leave_out(speech, group)
            return f"{determiner} remaining {group.table.plural}".strip()
    raise TypeError(f"No wording for {group.name}.")


def attribute(field: Field, owner: str) -> str:
    if " of " in field.title:
        return f"the {field.title} for {owner}"
    return f"{owning(owner)} {field.title}" if _can_own(owner) else f"the {field.title} of {owner}"


def _can_own(phrase: str) -> bool:
    """Whether it reads well with "'s" after it."""
    return not (phrase.startswith("the ") or phrase[-1].isdigit() or "'s " in phrase)


def _labelled(speech: Speech, pick: ByLabel, before: str) -> str:
    """A name stands bare where it tells by itself which table it is in."""
    (condition,), noun = pick.description.conditions, pick.table.noun
    field, label = condition.field, speech.value(condition.field, condition.value)
    types = [table.label.spec.type for table in speech.scene.domain.tables if table.label]
    bare = field.spec.type in ("person", "company") and types.count(field.spec.type) == 1
    if bare or before.endswith(f"{noun} "):
        return label
    if isinstance(field, Choice):
        return f"the {label} {noun}"
    return f"{noun} {label}" if isinstance(field, Count) else f"the {noun} {label}"


def _ends(field: Field) -> tuple[str, str]:
    if isinstance(field, Day) or re.search(r"\byear$", field.says):
        return "earliest", "latest"
    if isinstance(field, Count) and field.counts:
        return "fewest", "most"
    if re.search(r"(length|duration|distance|time|term)$", field.says):
        return "shortest", "longest"
    sized = re.search(r"(area|size|volume|capacity|amount|quantity|budget|width|diameter)$", field.says)
    return ("smallest", "largest") if sized else ("lowest", "highest")


def _leave_out(speech: Speech, group: AllBut) -> None:
    table, (first, *further) = group.table, group.layers
    speech.introduce(together(speech, group.whole, "all the"))
    unless = "".join(f", unless {statement(speech, layer, f'the {table.noun}')}" for layer in further)
    speech.before.append(speech.say("leave_out", described(speech, table, [first]) + unless))


def _description(speech: Speech, description: Description, determiner: str, many: bool) -> str:
    table, conditions, link = description.table, description.conditions, description.link
    if not (link and description.anchor):
        return f"{determiner} {described(speech, table, conditions, many)}".strip()
    anchor, own = record(speech, description.anchor, after=MORE), link.spec.with_
    if own == "of {}" and not anchor.startswith("the ") and not anchor[-1].isdigit():
        start = {"every": "each of ", "all the": "all of "}.get(determiner, "")
        return f"{start}{owning(anchor)} {described(speech, table, conditions, many or bool(start))}"
    head = described(speech, table, conditions, many)
    if own is None and link.says != link.to.noun:
        tail = f"{'and' if ' with ' in head else 'with'} {anchor} as the {link.says}"
    else:
        frame = "belonging to {}" if own == "of {}" and conditions and link.to.owner else own or "for {}"
        tail = frame.replace("{}", anchor)
        tail = tail.replace("that is ", "that are ", many).replace("that has ", "that have ", many)
    # A relative clause must come last.
    head, *relative = re.split(r" (?=that (?:is|are|has|have) )", head, maxsplit=1)
    modifiers = head.rpartition(table.plural if many else table.noun)[2].split()
    if is_participle(tail.partition(" ")[0]) and modifiers and is_participle(modifiers[0]):
        tail = f"and {tail}"
    return " ".join([determiner, head, tail, *relative]).strip()
