"""What the reply to a turn must do, in the reader's terms."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import Any

from orgos_env.core.answers import Amount
from orgos_env.core.chat import Expected
from orgos_env.domains.chat.script import ChatScript, ScriptedTurn
from orgos_env.domains.grammar.parts.reports import TellValue
from orgos_env.domains.grammar.parts.values import Corrected
from orgos_env.domains.grammar.program import Page
from orgos_env.domains.grammar.solving.facts import Covered, Shown
from orgos_env.domains.model.domain import Lookup
from orgos_env.domains.model.field import Field
from orgos_env.domains.play.answers import answering, counts_of_items, in_parts, to_read
from orgos_env.domains.play.plan import Plan
from orgos_env.domains.voice import chatting, cues
from orgos_env.domains.voice.briefing import full_date
from orgos_env.domains.voice.replies import Replies, candidates


def expected(script: ChatScript, at: int, seen: Iterable[str] = ()) -> Expected:
    """`seen` are the ids of the records that the agent was shown. Only an answer may not speak of them all."""
    exchange, speech = script.exchanges[at], script.speech(at)
    topic, plan, move = exchange.topic, exchange.plan, exchange.move
    replies = Replies(speech, topic, plan.rehearsal, script.heard(at))
    wrote = any(each.move == "report" for each in script.exchanges[:at])
    ids = [*_concerned(exchange), *(() if move == "answer" else seen)]
    context = [script.heard(at), full_date(script.today), *exchange.said, *_details(exchange, ids)]
    context += [script.system_prompt] * (move != "answer")
    if topic.form == "variation":  # Its answer may be set beside the one before.
        before: Any = script.exchanges[at - 1].plan.rehearsal.answer
        context += [before.field.speak(before.value, plan.today), *script.exchanges[at - 1].said]
    base = Expected(move, exchange.turn.message, "", context=context, wrote=wrote)
    if topic.form == "repeat":
        return replace(expected(script, at - 1), request=exchange.turn.message)
    if topic.form == "date":
        return replace(
            base, example=f"Today is {full_date(script.today)}.", value=date.fromordinal(script.today)
        )
    match move:
        case "report":
            return replace(base, example=replies.report(), amounts=[*_amounts(plan, _written(plan))])
        case "answer" if topic.asks_at_once:
            return replace(in_parts(base, plan, replies.lines()), example=replies.answer())
        case "answer":
            answer: Any = plan.rehearsal.answer
            base = replace(base, example=replies.answer(), cues=cues.affirmed(topic.clause))
            return answering(base, plan, answer.field, answer.value)
        case "ask":
            (secret,) = topic.scene.program.secrets
            tool = getattr(topic.clause, "lookup", None) or getattr(topic.clause, "verb", None)
            names = [*cues.missing(secret), *cues.synonyms(secret, tool.does if tool else "", base.request)]
            others = cues.other_things(plan.api.domain, secret)
            return replace(base, example=replies.question(), cues=[*names, *candidates(topic)], rivals=others)
        case "confirm":
            terms = topic.clause.arguments.terms.values()
            wrong = [(term.field, term.wrong) for term in terms if isinstance(term, Corrected)]
            amounts = [*_amounts(plan, [*_written(plan), *wrong])]
            names = [*exchange.said, *_names(plan, _concerned(exchange))]
            names += cues.deed(topic.clause.verb) if topic.scene.customer else ()
            return replace(base, example=replies.go_ahead(), cues=names, amounts=amounts)
        case "decline":
            example = replies.refusal(again=topic.kinds[0] == "forbidden" and exchange.second)
            return _declining(replace(base, example=example), exchange)
    if exchange.second:
        return replace(base, example=replies.withdrawal())
    return replace(
        base, example=speech.say("welcome") if topic.form == "thanks" else chatting.greeting(speech)
    )


def _declining(base: Expected, exchange: ScriptedTurn) -> Expected:
    """A cause that was given need not be given again."""
    topic, plan = exchange.topic, exchange.plan
    again = topic.kinds[0] == "forbidden" and exchange.second
    not_theirs = isinstance(topic.clause, TellValue) and "forbidden" in plan.reasons
    if field := topic.clause.field if not_theirs else topic.private:
        record = plan.rehearsal.world.get(topic.clause.subject.table.kind, topic.clause.subject.value)
        value = (
            to_read(field, record[field.at], plan.today)
            if record[field.at] and not field.filterable
            else None
        )
        return replace(base, value=value, cues=() if again or not_theirs else cues.PRIVACY)
    asked = [each.gives for each in _lookups(exchange)]
    if exchange.turn.kind == "no_tool":
        asked += [each.field for each in topic.clauses if isinstance(each, TellValue)]
    if asked:
        options = topic.clause.arguments.options if exchange.turn.kind == "trouble" else {}
        settings = [words for each, value in options.items() for words in chain(*each.wordings(value))]
        return replace(base, amounts=[*_amounts(plan, [(each, 0) for each in asked])], settings=settings)
    page = next((fact for facts in plan.reasons.values() for fact in facts if isinstance(fact, Page)), None)
    return replace(base, cues=cues.cause(page.rule, base.request, plan.today)) if page and not again else base


def _lookups(exchange: ScriptedTurn) -> list[Lookup]:
    return [clause.lookup for clause in exchange.topic.clauses if hasattr(clause, "lookup")]


def _written(plan: Plan) -> list[tuple[Field, Any]]:
    return [
        (goal.verb.takes[name], value) for goal in plan.goals for name, value in goal.subject.values.items()
    ]


def _amounts(plan: Plan, values: Iterable[tuple[Field, Any]]) -> Iterator[Amount]:
    readings = (to_read(field, value, plan.today) for field, value in values if field.ranked)
    return (each for each in readings if isinstance(each, Amount))


def _concerned(exchange: ScriptedTurn) -> list[str]:
    """The ids of the records that a topic changes, reads or turns on, and of those that they link to."""
    rehearsal = exchange.plan.rehearsal
    facts = [fact for each in (*rehearsal.answers, rehearsal.blocked) if each for fact in each.evidence]
    ids = [record_id for goal in rehearsal.goals for record_id in goal.ends]
    ids += [*rehearsal.taboo, *(what[1] for use, what in rehearsal.used if use == "get")]
    ids += [fact.id for fact in facts if isinstance(fact, Shown)]
    ids += [each for fact in facts if isinstance(fact, Covered) for each in fact.ids]
    links = [record[link.at] for table, record in _records(exchange.plan, ids) for link in table.links]
    return [*dict.fromkeys([*ids, *filter(None, links)])]


def _records(plan: Plan, ids: Iterable[str]) -> Iterator[tuple[Any, Any]]:
    """Each as it was, and as the topic leaves it."""
    tables = {table.kind: table for table in plan.api.domain.tables}
    found = (world.find(each) for each in ids for world in (plan.scene.world, plan.rehearsal.world))
    return ((tables[type(record)], record) for record in dict.fromkeys(found) if record)


def _names(plan: Plan, ids: Iterable[str]) -> Iterator[str]:
    for table, record in _records(plan, ids):
        yield record[0]
        if table.label:
            yield table.label.speak(record[table.label.at], plan.today)


def _details(exchange: ScriptedTurn, ids: Iterable[str]) -> Iterator[str]:
    """What is true of the records, but for the field in question. Also an answer's terms and a lookup's defaults."""
    plan, answers = exchange.plan, exchange.plan.rehearsal.answers
    for table, record in _records(plan, ids):
        yield f"{table.noun} {record[0]}"
        for field in table.fields.values():
            if record[field.at] not in (None, "", ()) and all(field is not each.field for each in answers):
                words = field.speak(record[field.at], plan.today)
                yield f"{field.says} {words} {field.says}"
    yield from (each.field.speak(term, plan.today) for each in answers for term in each.terms)
    if exchange.topic.asks_at_once:
        yield f"{len(answers)} questions, {plan.request.calls} answers"
    yield from counts_of_items(plan)
    for lookup in _lookups(exchange):
        yield from (wording.text for wording in lookup.says)
        defaults = {lookup.takes[name]: value for name, value in lookup.defaults.items() if value}
        yield from (f"{field.says} {field.speak(value, plan.today)}" for field, value in defaults.items())
    if answers:
        yield from _as_sent(exchange)


def _as_sent(exchange: ScriptedTurn) -> Iterator[str]:
    """A lookup's numbers in the API's form, such as 0.08 for 8%."""
    for clause in (each for each in exchange.topic.clauses if hasattr(each, "lookup")):
        for call in getattr(clause, "calls", [clause.arguments]):
            given = ((clause.lookup.takes[name], value) for name, value in call.values.items())
            sent = (
                (field, field.encode(value, exchange.plan.today)) for field, value in given if field.ranked
            )
            yield from (f"{field.says} {value}" for field, value in sent)
