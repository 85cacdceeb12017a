"""A clause, as sentences."""

from orgos_env.domains.grammar.condition import Condition
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.parts import reports
from orgos_env.domains.grammar.parts.obstacles import Unserved
from orgos_env.domains.grammar.parts.writes import Branch, Sweep, Writing
from orgos_env.domains.model.domain import Link
from orgos_env.domains.model.english import capital, small
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.words import Flag
from orgos_env.domains.voice.conditions import predicate, statement
from orgos_env.domains.voice.records import attribute, record, together
from orgos_env.domains.voice.speech import MORE, Speech
from orgos_env.domains.voice.values import call


def sentences(speech: Speech, clause: Clause, opener: str = "") -> str:
    """The first of them starts with `opener`."""
    speech.before, speech.after = [], []
    main = _main(speech, clause.clause if isinstance(clause, Unserved) else clause, opener)
    first, *rest = map(capital, [*speech.before, main, *speech.after])
    text = " ".join([f"{opener} {small(first)}" if opener else first, *rest])
    return text.replace(" that that ", " that this ")


def _main(speech: Speech, clause: Clause, opener: str) -> str:
    if isinstance(clause, Branch):
        return _branch(speech, clause)
    if isinstance(clause, Writing):
        return _order(speech, clause, opener)
    phrase, question = _wanted(speech, clause)
    if question and not opener and speech.draw.chance(0.45):
        return question
    return speech.say("inquire_bare" if speech.terse or opener or speech.before else "inquire", phrase)


def _order(speech: Speech, clause: Writing, opener: str) -> str:
    order = call(speech, clause.arguments, clause.subject)
    bare = speech.terse or opener or len(speech.before) > 1
    sentence = f"{order}." if bare else speech.say("order_next" if speech.before else "order", order)
    skips = isinstance(clause, Sweep) and clause.skips
    if (skips or clause.ruled) and not speech.scene.level.handbook:  # Or else the briefing says so.
        speech.after.append(speech.say("skip_forbidden" if skips else "handbook_applies"))
    return sentence


def _branch(speech: Speech, clause: Branch) -> str:
    noun = clause.subject.table.noun
    name, short = record(speech, clause.subject, after=MORE), f"that {noun}"
    if name != short and (clause.condition.via or " " in name.removeprefix(noun).strip()):
        speech.before.append(speech.say("inspect", name))
        name = short
    then, otherwise = (call(speech, arguments, short) for _, arguments in clause.ways)
    speech.after.append(speech.say("otherwise", otherwise))
    return f"If {statement(speech, clause.condition, name)}, {then}."


def _wanted(speech: Speech, clause: Clause) -> tuple[str, str]:
    """What a report asks for, as a noun phrase and, if it can be one, as a question."""
    match clause:
        case reports.TellValue():
            return _value(speech, clause)
        case reports.TellMade():
            return f"the id of {record(speech, clause.record)}", ""
        case reports.TellCount():
            records = together(speech, clause.records, "")
            return f"the number of {records}", "" if "'s " in records else f"How many {records} are there?"
        case reports.TellTotal():
            total = speech.say("total", clause.field.title.removeprefix("total "))
            records = together(speech, clause.records, "all the")
            phrase = f"the {total} {'across' if ' of ' in total else 'of'} {records}"
            return phrase, f"What {clause.field.be} {phrase}?"
        case reports.TellIds():
            phrase = f"the ids of {together(speech, clause.records, 'all the')}"
            return phrase, f"What are {phrase}?"
        case reports.TellLookup():
            phrase = call(speech, clause.arguments)
            be = "are" if isinstance(clause.lookup.gives, Several) else "is"
            return phrase, f"What {be} {phrase}?" if phrase.startswith("the ") else ""
        case reports.TellLookups():
            *firsts, last = (call(speech, each) for each in clause.calls)
            two = len(firsts) == 1
            listing = f"{'; '.join(firsts)}{', and also' if two else '; and'} {last}"
            speech.before.append(speech.say("look_up_several", listing))
            way = clause.way.replace("est", "er") if two else clause.way
            return f"the {way} of the {'two' if two else 'three'} figures", ""
    raise TypeError(f"No wording for {clause.name}.")


def _value(speech: Speech, clause: reports.TellValue) -> tuple[str, str]:
    field = clause.field
    if isinstance(field, Flag):
        name = record(speech, clause.subject, after=MORE)
        state = predicate(speech, Condition(field, "is", True)).removeprefix("is ")
        return f"whether {name} is {state}", f"Is {name} {state}?"
    phrase = attribute(field, record(speech, clause.subject))
    if isinstance(field, Link):
        return f"the id of {phrase}", f"What is the id of {phrase}?"
    word = "Who" if field.spec.type == "person" and "name" not in field.says else "What"
    return phrase, f"{word} {field.be} {phrase}?"
