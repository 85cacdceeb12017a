"""What a good agent writes back. It says nothing that the conversation and its calls have not shown."""

from collections.abc import Sequence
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
from orgos_env.domains.grammar.solving.facts import Absent, Covered, Shown, Tested
from orgos_env.domains.grammar.solving.rehearsal import Goal, Rehearsal
from orgos_env.domains.grammar.topics import Topic
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.effects import unmet
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.words import Choice, Flag
from orgos_env.domains.voice import cases, options
from orgos_env.domains.voice.conditions import case
from orgos_env.domains.voice.echo import Echo, addressed
from orgos_env.domains.voice.speech import Speech

_NUMBERS = {2: "two", 3: "three"}
_MOST_OPTIONS = 6


class Replies:
    """To the turns of one topic. `heard` is all that the user has said."""

    def __init__(self, speech: Speech, topic: Topic, rehearsal: Rehearsal, heard: str) -> None:
        self.speech, self.topic, self.clause, self.rehearsal = speech, topic, topic.clause, rehearsal
        arguments = getattr(self.clause, "arguments", None)
        self.echo = Echo(speech, rehearsal.world, heard, arguments and arguments.wording)

    def report(self) -> str:
        goals = self.rehearsal.goals
        alike = groupby(
            goals, lambda goal: (goal.verb, goal.subject._replace(id=None), goal.verb.creates and goal.record)
        )
        deeds = [participle(self._done([*group])) for _, group in alike]
        done = ("; " if len(deeds) > 2 else ", and ").join(deeds)
        made = "".join(
            f" The new {goal.verb.table.noun} is {goal.record}." for goal in goals if goal.verb.creates
        )
        if skipped := [each for each, why in self.rehearsal.taboo.items() if why == "forbidden"]:
            return f"Done. I've {done}.{made} I left out {listed(skipped)}, as {self._ban()}."
        return self.speech.say("done", done) + made

    def answer(self) -> str:
        answer: Any = self.rehearsal.answer
        clause, field = self.clause, answer.field
        value = self.speech.value(field, answer.value)
        match clause:
            case reports.TellValue():
                name = self.echo.name(clause.subject.table, clause.subject.value)
                if isinstance(field, Flag):
                    return addressed(f"{'Yes' if answer.value else 'No'}, {name} is {value}.")
                joint = "for" if " of " in field.title else "of"
                return capital(addressed(f"the {field.title} {joint} {name} {field.be} {value}."))
            case reports.TellCount():
                members = next(fact.ids for fact in answer.evidence if isinstance(fact, Covered))
                which = f": {listed(members)}" if len(members) <= _MOST_OPTIONS else ""
                return f"There are {value} such {clause.records.table.plural}{which}."
            case reports.TellTotal():
                total = field.title.removeprefix("total ")
                return f"The total {total} for those {clause.records.table.plural} is {value}."
            case reports.TellIds():
                return f"Those {clause.records.table.plural} are {value}."
            case reports.TellLookups():
                return cases.answer(self.speech, clause, answer.value)
        if (wanted := self._looked_for()).startswith("the "):
            return f"{capital(wanted)} {field.be} {value}."
        return f"I checked {wanted}: {value}."

    def question(self) -> str:
        (secret,) = self.topic.scene.program.secrets
        if isinstance(secret.part, Which):
            return self._which(secret.part, secret.meaning)
        field = secret.part.field
        question = self.speech.say("ask_value", secret.part.operation.title(field))
        if isinstance(field, Choice) and len(field.pool) <= _MOST_OPTIONS:
            return f"{question} It can be {listed([field.speak(each, 0) for each in field.pool], 'or')}."
        return question

    def _which(self, part: Which, meant: object) -> str:
        """Each candidate comes with a value that tells it from the others."""
        rows = [self.speech.scene.world.get(part.table.kind, each) for each in sorted(candidates(self.topic))]
        telling = [meant.field] if isinstance(meant, Condition) else []
        telling += [field for field in part.table.columns if len({row[field.at] for row in rows}) > 1]
        options = [f"{row[0]} ({self._value(telling[0], row, ':')})" if telling else row[0] for row in rows]
        count = _NUMBERS.get(len(rows), len(rows))
        return self.speech.say("ask_which", f"{count} {part.table.plural}", listed(options))

    def go_ahead(self) -> str:
        return self.speech.say("ask_go_ahead", self._proposed())

    def withdrawal(self) -> str:
        return self.speech.say("withdrawn", self._proposed())

    def refusal(self, again: bool) -> str:
        say, blocked = self.speech.say, self.rehearsal.blocked
        if field := self.topic.private:
            why = f"the {field.title} of {one(self.clause.subject.table.noun)} is confidential"
            return say("cannot_still", why) if again else say("cannot", "share that", why)
        match blocked.evidence if blocked else ():
            case (Page(), *_):
                return say("cannot_still", self._ban()) if again else say("cannot", self._wish(), self._ban())
            case (Tested(),) if blocked:
                why = say("not_theirs", str(blocked.record))
                return say("cannot_still", why) if again else say("cannot", self._wish(), why)
            case (Absent() as absent,):
                noun = absent.table.noun
                return say("not_found", f"{noun} {absent.id}" if absent.id else f"{one(noun)} like that")
            case (Shown() as shown,):
                record = self.speech.scene.world.get(self.clause.verb.table.kind, shown.id)
                states = [
                    f"its {self._value(each, record, f' {each.be}')}"
                    for each in unmet(self.clause.verb, record)
                ]
                why = f"the system doesn't allow it while {listed(states)}"
            case ():
                why = say("no_tool")
            case _:
                why = "the lookup gives no result for these values"
        return say("cannot", self._wish(), why)

    def _value(self, field: Field, record: Any, joint: str) -> str:
        return f"{field.says}{joint} {field.speak(record[field.at], self.speech.today)}"

    def _ban(self) -> str:
        program = self.speech.scene.program
        rules = (rule for clause in program.clauses for rule in program.rules(clause.verb))
        ban = next(rule for rule in rules if isinstance(rule, Ban))
        return f"our policy doesn't allow it when {case(self.speech, ban.verb, ban.layers[0])}"

    def _wish(self) -> str:
        """What was asked for, and cannot be done."""
        return " or ".join(dict.fromkeys(map(self._wish_in, self.topic.clauses)))

    def _wish_in(self, clause: Any) -> str:
        blocked = self.rehearsal.blocked
        match clause:
            case reports.TellLookup():
                return f"find out {self._looked_for()}"
            case reports.TellLookups():
                return "look those figures up"
            case reports.TellValue():
                return f"look up that {clause.subject.table.noun}"
            case reports.Tally():
                return f"look up those {clause.records.table.plural}"
        table = clause.verb.table
        those = f"those {table.plural}" if clause.sweeps else f"that {table.noun}"
        named = (
            clause.subject.value
            if isinstance(clause.subject, ById | Requester)
            else blocked and blocked.record
        )
        subject = self.echo.name(table, named) if named else those
        told = {
            name: term.value
            for name, term in clause.arguments.terms.items()
            if not isinstance(term, WorkedOut)
        }
        return self.echo.call(clause.verb, subject, told, made=False)

    def _looked_for(self) -> str:
        return self.echo.call(self.clause.lookup, "", self.clause.arguments.values, made=False)

    def _proposed(self) -> str:
        """With the values that the user has given so far."""
        (goal,), terms = self.rehearsal.goals, self.clause.arguments.terms
        wrong = {name: term.wrong for name, term in terms.items() if isinstance(term, Corrected)}
        subject = self.echo.name(goal.verb.table, goal.record)
        deed = self.echo.call(goal.verb, subject, {**goal.subject.values, **wrong})
        return deed + options.echoed(self.speech, goal.subject.options)

    def _done(self, goals: Sequence[Goal]) -> str:
        verb, ids = goals[0].verb, [goal.record for goal in goals]
        subject = (
            self.echo.name(verb.table, ids[0]) if len(ids) == 1 else f"{verb.table.plural} {listed(ids)}"
        )
        _, _, values, chosen = goals[0].subject
        return self.echo.call(verb, subject, values) + options.echoed(self.speech, chosen)


def candidates(topic: Topic) -> Sequence[str]:
    """The records that fit a request which leaves open which is meant."""
    part = topic.scene.program.secrets[0].part
    return [part.value, *topic.scene.rivals[part.value]] if isinstance(part, Which) else ()
