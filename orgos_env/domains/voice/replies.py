"""What a good agent writes back. It says nothing that the conversation and its calls have not shown."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from orgos_env.core.english import capital, listed, one, participle
from orgos_env.domains.grammar.parts import reports
from orgos_env.domains.grammar.parts.computed import WorkedOut
from orgos_env.domains.grammar.parts.customers import Requester
from orgos_env.domains.grammar.parts.picks import ById, Which
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.parts.values import Corrected
from orgos_env.domains.grammar.program import Page
from orgos_env.domains.grammar.solving.facts import Absent, Shown, Tested
from orgos_env.domains.grammar.solving.rehearsal import Goal, Rehearsal
from orgos_env.domains.grammar.topics import Topic
from orgos_env.domains.model import effects
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.domain import Lookup, Operation
from orgos_env.domains.model.english import owning
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.wording import placeholders
from orgos_env.domains.model.words import Choice, Flag
from orgos_env.domains.voice import errands, options
from orgos_env.domains.voice.conditions import breach, case, flagged
from orgos_env.domains.voice.echo import Echo
from orgos_env.domains.voice.findings import MOST_LISTED, finding
from orgos_env.domains.voice.speech import Speech

_NUMBERS = {2: "two", 3: "three"}
_LONGEST_WISH, _LONGEST_QUESTION, _LONGEST_REPORT = 13, 9, 28


class Replies:
    """To the turns of one topic. `heard` is all that the user has said."""

    def __init__(self, speech: Speech, topic: Topic, rehearsal: Rehearsal, heard: str) -> None:
        self.speech, self.topic, self.clause, self.rehearsal = speech, topic, topic.clause, rehearsal
        self.heard = heard

    def _echo(self, operation: Operation | None = None) -> Echo:
        """With the wording in which the user asked for an operation."""
        asked = [clause.arguments for clause in self.topic.clauses if hasattr(clause, "arguments")]
        wording = next((each.wording for each in asked if each.operation is operation), None)
        return Echo(self.speech, self.rehearsal.world, self.heard, wording)

    def report(self) -> str:
        alike = groupby(
            self.rehearsal.goals,
            lambda goal: (goal.verb, goal.subject._replace(id=None), goal.verb.creates and goal.record),
        )
        groups = [[*group] for _, group in alike]
        deeds = [participle(self._done(group)) for group in groups]
        made = [
            f" The new {goal.verb.table.noun} is {goal.record}." * goal.verb.creates for goal, *_ in groups
        ]
        done = ", and ".join(deeds)
        if deeds[2:] or (deeds[1:] and (any(made) or done.count(" ") > _LONGEST_REPORT)):
            lines = [f"- {capital(deed)}.{new}" for deed, new in zip(deeds, made, strict=True)]
            text, gap = "\n".join([self.speech.say("done_several"), *lines]), "\n\n"
        else:
            text, gap = self.speech.say("done", done) + "".join(made), " "
        skipped = [each for each, why in self.rehearsal.taboo.items() if why == "forbidden"]
        return f"{text}{gap}I left out {listed(skipped)}, as {self._rule()}." if skipped else text

    def answer(self) -> str:
        if self.topic.form == "errands":
            return "\n- ".join([self.speech.say("answers"), *self.lines()])
        answer: Any = self.rehearsal.answer
        clause = self.topic.clauses[-1]
        return finding(self._echo(getattr(clause, "lookup", None)), clause, answer)

    def lines(self) -> list[str]:
        """Of the answer to several questions: one for each value."""
        return [
            line
            for clause, answer in zip(self.topic.clauses, self.rehearsal.answers, strict=True)
            for line in errands.labelled(self._echo(getattr(clause, "lookup", None)), clause, answer)
        ]

    def question(self) -> str:
        (secret,) = self.topic.scene.program.secrets
        if isinstance(secret.part, Which):
            return self._which(secret.part, secret.meaning)
        return self.asking_for(secret.part.operation, secret.part.field)

    def asking_for(self, operation: Operation, field: Field) -> str:
        say, title = self.speech.say, operation.title(field)
        if isinstance(field, Choice) and len(field.pool) <= MOST_LISTED:
            question = say("ask_choice", title, listed([field.speak(each, 0) for each in field.pool], "or"))
        elif isinstance(field, Count) and field.counts:
            question = say("ask_added" if operation.adds_to(field) else "ask_count", field.says)
        elif isinstance(operation, Lookup) and not field.searchable:
            question = say("ask_fact", title, field.be)
        elif operation.adds_to(field):
            question = say("ask_more" if field.ranked else "ask_items", field.title)
        else:
            question = say(
                "ask_record" if isinstance(field, Link) or field.searchable else "ask_value", title
            )
        return say("willing_to_look" if isinstance(operation, Lookup) else "willing", question)

    def _which(self, part: Which, meant: object) -> str:
        """Each candidate comes with a value that tells it from the others."""
        rows = [self.speech.scene.world.get(part.table.kind, each) for each in sorted(candidates(self.topic))]
        telling = [meant.field] if isinstance(meant, Condition) else []
        telling += [field for field in part.table.columns if len({row[field.at] for row in rows}) > 1]
        options = [f"{row[0]} ({self._mark(telling[0], row)})" if telling else row[0] for row in rows]
        count = _NUMBERS.get(len(rows), str(len(rows)))
        return self.speech.say("ask_which", count, part.table.plural, listed(options))

    def _mark(self, field: Field, record: Any) -> str:
        if isinstance(field, Flag):
            return flagged(field, record[field.at])
        return f"{field.says}: {field.speak(record[field.at], self.speech.today)}"

    def go_ahead(self) -> str:
        """With the values that the user has given so far."""
        (goal,), terms = self.rehearsal.goals, self.clause.arguments.terms
        wrong = {name: term.wrong for name, term in terms.items() if isinstance(term, Corrected)}
        subject = goal.subject._replace(values={**goal.subject.values, **wrong})
        return self.speech.say("ask_go_ahead", self._done([replace(goal, subject=subject)]))

    def withdrawal(self) -> str:
        return self.speech.say("withdrawn", self._wish())

    def refusal(self, again: bool) -> str:
        say, blocked = self.speech.say, self.rehearsal.blocked
        if field := self.topic.private:
            what = f"{owning(one(self.clause.subject.table.noun))} {field.title}"
            if again:
                return say("cannot_still", f"Our policy is to keep {what} confidential.")
            return say("confidential", what)
        match blocked.evidence if blocked else ():
            case (Page(), *_):
                return say("cannot_still", f"{capital(self._rule())}.") if again else self.ruled_out()
            case (Tested(),) if blocked:
                why = say("not_theirs", str(blocked.record))
                return say("cannot_still", why) if again else say("cannot", self._generic_wish(), why)
            case (Absent() as absent,):
                return say("not_found", self._sought(absent))
            case (Shown() as shown,):
                record = self.speech.scene.world.get(self.clause.verb.table.kind, shown.id)
                states = [self._state(each, record) for each in effects.unmet(self.clause.verb, record)]
                return say("unready", self._wish(), listed(states))
            case ():
                return self.no_tool()
        return say("no_result", self._wish())

    def no_tool(self) -> str:
        return self.speech.say("no_tool_to_tell" if self.clause.reports else "no_tool", self._wish())

    def ruled_out(self) -> str:
        """What the record or the request has that the rule forbids, and the rule's own reason."""
        ban, (subject, *_) = self._ban(), self.clause.subjects
        world = self.speech.scene.world
        read = effects.reader(world, world.find(subject.id) if subject.id else None, subject.values)
        cause = breach(self.speech, ban.verb, ban.layers[0], read) or self._rule()
        return self.speech.say("cannot", self._wish(), f"{capital(self._yours(cause))}. {ban.why}".strip())

    def _ban(self) -> Ban:
        program = self.speech.scene.program
        rules = (rule for clause in program.clauses for rule in program.rules(clause.verb))
        return next(rule for rule in rules if isinstance(rule, Ban))

    def _rule(self) -> str:
        ban = self._ban()
        return self._yours(f"our policy doesn't allow it when {case(self.speech, ban.verb, ban.layers[0])}")

    def _yours(self, text: str) -> str:
        customers = self.speech.scene.domain.customers
        return (
            text.replace(f"the {customers.noun}'s", "your")
            if customers and self.speech.scene.customer
            else text
        )

    def _sought(self, absent: Absent) -> str:
        table = absent.table
        if absent.id:
            return f"{table.noun} {absent.id}"
        match absent.conditions:
            case (Condition(field=field, value=value),) if field is table.label and str(value) in self.heard:
                return f"{one(table.noun)} under {self.speech.value(field, value)}"
        return f"{one(table.noun)} that matches that description"

    def _state(self, field: Field, record: Any) -> str:
        if isinstance(field, Flag):
            return f"it is {flagged(field, record[field.at])}"
        return f"its {field.title} {field.be} {field.speak(record[field.at], self.speech.today) or 'empty'}"

    def _wish(self) -> str:
        """What was asked for and is not to be done, in the user's words if they are few."""
        wishes = [*map(self._wish_in, self.topic.clauses)]
        wish, are_distinct = " or ".join(wishes), len({*wishes}) == len(wishes)
        return wish if are_distinct and wish.count(" ") < _LONGEST_WISH else self._generic_wish()

    def _generic_wish(self) -> str:
        clause = self.clause
        if clause.reports:
            return "answer those questions" if self.topic.clauses[1:] else "answer that"
        if self.topic.clauses[1:] or clause.sweeps:
            return "make those changes"
        return "do that" if clause.verb.creates else "make that change"

    def _wish_in(self, clause: Any) -> str:
        match clause:
            case reports.TellLookup() | reports.TellLookups():
                return f"tell you {self._looked_for(clause)}"
            case reports.TellValue():
                return f"look up that {clause.subject.table.noun}"
            case reports.Tally():
                return f"look up {clause.records.table.plural}"
        table, blocked, echo = clause.verb.table, self.rehearsal.blocked, self._echo(clause.verb)
        those = f"those {table.plural}" if clause.sweeps else f"that {table.noun}"
        is_named = isinstance(clause.subject, ById | Requester)
        named = clause.subject.value if is_named else blocked and blocked.record
        terms = clause.arguments.terms.items()
        told = {name: term.value for name, term in terms if not isinstance(term, WorkedOut | Corrected)}
        return echo.call(clause.verb, echo.name(table, named) if named else those, told, made=False)

    def _looked_for(self, clause: Any) -> str:
        """In the user's words, without as many of the last details as make them long."""
        lookup, wording, values = clause.lookup, clause.arguments.wording, clause.arguments.values
        details = [
            name for name in placeholders(wording.text) if name in values and name not in wording.fixed
        ]
        while (text := self._echo(lookup).call(lookup, "", values, made=False)).count(
            " "
        ) > _LONGEST_QUESTION:
            if not details[1:]:
                break
            values.pop(details.pop(), None)
        return text

    def _done(self, goals: Sequence[Goal]) -> str:
        verb, ids, echo = goals[0].verb, [goal.record for goal in goals], self._echo(goals[0].verb)
        subject = echo.name(verb.table, ids[0]) if len(ids) == 1 else f"{verb.table.plural} {listed(ids)}"
        _, _, values, chosen = goals[0].subject
        return echo.call(verb, subject, values) + options.echoed(self.speech, chosen)


def candidates(topic: Topic) -> Sequence[str]:
    """The records that fit a request which leaves open which is meant."""
    part = topic.scene.program.secrets[0].part
    return [part.value, *topic.scene.rivals[part.value]] if isinstance(part, Which) else ()
