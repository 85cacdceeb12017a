"""What a good agent writes back. It says nothing that the conversation and its calls have not shown."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from orgos_env.domains.grammar.condition import Condition
from orgos_env.domains.grammar.parts import reports
from orgos_env.domains.grammar.parts.picks import Which
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.parts.values import Corrected
from orgos_env.domains.grammar.program import Page
from orgos_env.domains.grammar.solving.facts import Absent, Covered, Shown
from orgos_env.domains.grammar.solving.rehearsal import Goal, Rehearsal
from orgos_env.domains.grammar.topics import Topic
from orgos_env.domains.model.domain import Link, Operation, Table, Verb
from orgos_env.domains.model.effects import unmet
from orgos_env.domains.model.english import capital, listed, one, participle
from orgos_env.domains.model.wording import NO_PREPOSITION, SUBJECT
from orgos_env.domains.model.words import Choice, Flag
from orgos_env.domains.voice import pages
from orgos_env.domains.voice.speech import Speech

_NUMBERS = {2: "two", 3: "three"}
_MOST_OPTIONS = 6


class Replies:
    """To the turns of one topic. `heard` is all that the user has said."""

    def __init__(self, speech: Speech, topic: Topic, rehearsal: Rehearsal, heard: str) -> None:
        self.speech, self.topic, self.rehearsal, self.heard = speech, topic, rehearsal, heard
        self.clause, self.world = topic.clause, speech.scene.world

    def report(self) -> str:
        goals = self.rehearsal.goals
        alike = groupby(
            goals, lambda goal: (goal.verb, goal.subject.values, goal.verb.creates and goal.record)
        )
        deeds = [participle(self._done([*group])) for _, group in alike]
        made = [f" The new {goal.verb.table.noun} is {goal.record}." for goal in goals if goal.verb.creates]
        text = self.speech.say(
            "done", "; ".join(deeds) if len(deeds) > 2 else ", and ".join(deeds)
        ) + "".join(made)
        if skipped := [each for each, why in self.rehearsal.taboo.items() if why == "forbidden"]:
            return (
                f"Done. {text.partition('Done. ')[2] or text} I left out {listed(skipped)}, as {self._ban()}."
            )
        return text

    def answer(self) -> str:
        answer: Any = self.rehearsal.answer
        clause, field = self.clause, answer.field
        value = self.speech.value(field, answer.value)
        members = next((fact.ids for fact in answer.evidence if isinstance(fact, Covered)), ())
        match clause:
            case reports.TellValue() if isinstance(field, Flag):
                name = self._name(clause.subject.table, clause.subject.value)
                return f"{'Yes' if answer.value else 'No'}, {name} is {value}."
            case reports.TellValue():
                name = self._name(clause.subject.table, clause.subject.value)
                return (
                    f"The {field.title} {'for' if ' of ' in field.title else 'of'} {name} {field.be} {value}."
                )
            case reports.TellCount():
                return f"There are {value}" + f": {listed(members)}" * (len(members) <= _MOST_OPTIONS) + "."
            case reports.TellTotal():
                return f"The total {field.title.removeprefix('total ')} for those {clause.records.table.plural} is {value}."
            case reports.TellIds():
                return f"Those {clause.records.table.plural} are {value}."
            case reports.TellLookups():
                return f"The {clause.way.replace('est', 'er') if len(clause.calls) == 2 else clause.way} is {value}."
        wanted = self._asked_for()
        return (
            f"{capital(wanted)} {field.be} {value}."
            if wanted.startswith("the ")
            else f"I checked {wanted}: {value}."
        )

    def question(self) -> str:
        (secret,) = self.topic.scene.program.secrets
        part = secret.part
        if not isinstance(part, Which):
            field = part.field
            question = self.speech.say("ask_value", part.operation.title(field))
            if isinstance(field, Choice) and len(field.pool) <= _MOST_OPTIONS:
                return f"{question} It can be {listed([field.speak(each, 0) for each in field.pool], 'or')}."
            return question
        records = [self.world.get(part.table.kind, each) for each in sorted(candidates(self.topic))]
        telling = [secret.meaning.field] if isinstance(secret.meaning, Condition) else []
        telling += [field for field in part.table.columns if len({row[field.at] for row in records}) > 1]
        options = [
            " ".join(
                [
                    row[0],
                    *(
                        f"({field.says}: {field.speak(row[field.at], self.speech.today)})"
                        for field in telling[:1]
                    ),
                ]
            )
            for row in records
        ]
        count = _NUMBERS.get(len(records), len(records))
        return self.speech.say("ask_which", f"{count} {part.table.plural}", listed(options))

    def go_ahead(self) -> str:
        (goal,) = self.rehearsal.goals
        return self.speech.say("ask_go_ahead", self._proposed(goal))

    def withdrawal(self) -> str:
        return self.speech.say("withdrawn", self._proposed(self.rehearsal.goals[0]))

    def refusal(self, again: bool) -> str:
        say, blocked = self.speech.say, self.rehearsal.blocked
        cause = blocked.evidence[0] if blocked and blocked.evidence else None
        if field := self.topic.private:
            why = f"the {field.title} of {one(self.clause.subject.table.noun)} is confidential"
            return say("cannot_still", why) if again else say("cannot", "share that", why)
        match cause:
            case Page():
                return say("cannot_still", self._ban()) if again else say("cannot", self._wish(), self._ban())
            case Absent():
                missing = (
                    f"{cause.table.noun} {cause.id}"
                    if cause.id
                    else f"{one(cause.table.noun)} that fits that"
                )
                return f"I couldn't find {missing}, so I've done nothing. Could you check the details?"
            case Shown():
                record = self.world.get(self.clause.verb.table.kind, cause.id)
                today, fields = self.speech.today, unmet(self.clause.verb, record)
                states = [
                    f"its {field.says} {field.be} {field.speak(record[field.at], today)}" for field in fields
                ]
                return say("cannot", self._wish(), f"the system refuses while {listed(states)}")
        return say(
            "cannot", self._wish(), "the lookup gives no result for these values" if cause else say("no_tool")
        )

    def _ban(self) -> str:
        rules = self.speech.scene.program.rules
        verbs = [clause.verb for clause in self.speech.scene.program.clauses if hasattr(clause, "verb")]
        ban = next(rule for verb in verbs for rule in rules(verb) if isinstance(rule, Ban))
        return f"our policy doesn't allow it for any {pages.records(self.speech, ban.verb, ban.layers[0])}"

    def _wish(self) -> str:
        """What was asked for, naming only the records that are known."""
        clause, blocked = self.clause, self.rehearsal.blocked
        if isinstance(clause, reports.TellLookup):
            return f"find out {self._asked_for()}"
        if isinstance(clause, reports.TellLookups):
            return "look those figures up"
        if isinstance(clause, reports.Reporting):
            return f"look up {(getattr(clause, 'subject', None) or clause.records).table.plural}"
        table = clause.verb.table
        those = f"those {table.plural}" if clause.sweeps else f"that {table.noun}"
        subject = self._name(table, blocked.record) if blocked and blocked.record else those
        return self._filled(clause.verb, subject, clause.arguments.values, known=False)

    def _asked_for(self) -> str:
        return self._filled(self.clause.lookup, "", self.clause.arguments.values, known=False)

    def _proposed(self, goal: Goal) -> str:
        """With the values that the user has given so far."""
        terms = self.clause.arguments.terms
        wrong = {name: term.wrong for name, term in terms.items() if isinstance(term, Corrected)}
        return self._filled(
            goal.verb, self._name(goal.verb.table, goal.record), {**goal.subject.values, **wrong}
        )

    def _done(self, goals: Sequence[Goal]) -> str:
        verb, ids = goals[0].verb, [goal.record for goal in goals]
        subject = self._name(verb.table, ids[0]) if len(ids) == 1 else f"{verb.table.plural} {listed(ids)}"
        return self._filled(verb, subject, goals[0].subject.values)

    def _filled(
        self, operation: Operation, subject: str, values: Mapping[str, Any], known: bool = True
    ) -> str:
        """In the user's wording, if that fits. Unless `known`, a record goes by the user's words."""
        takes = operation.takes
        present = {
            SUBJECT,
            *(name for name, value in values.items() if value is not None and takes[name].graded),
        }
        usable = [each for each in operation.says if not each.text.startswith("from ")] or operation.says
        asked = getattr(self.clause, "arguments", None)
        wording = max(usable, key=lambda each: (each.fixed <= present, asked and each is asked.wording, len(each.shown(present))))

        def word(name: str, before: str = "", after: str = "") -> str:
            if name == SUBJECT:
                return subject.partition(" ")[2] if _ends_with_noun(before, operation, subject) else subject
            field, value = takes[name], values.get(name)
            if isinstance(field, Link):
                return (
                    self._name(field.to, str(value))
                    if known or str(value) in self.heard
                    else f"that {field.to.noun}"
                )
            return (
                f"that {field.title}"
                if value is None
                else self.speech.value(field, value, before, after, False)
            )

        text = wording.fill(present | wording.fixed, word)
        unsaid = [name for name in values if name in present - wording.shown(present) and known]
        details = [f"{takes[name].says}: {word(name).replace(NO_PREPOSITION, '')}" for name in unsaid]
        return f"{text} ({', '.join(details)})" if details else text

    def _name(self, table: Table, record_id: str) -> str:
        record = self.rehearsal.world.find(record_id)
        label = record and table.label and table.label.speak(record[table.label.at], self.speech.today)
        if label and table.label and table.label.searchable and label in self.heard:
            return f"{label} ({record_id})"
        return f"{table.noun} {record_id}"


def _ends_with_noun(before: str, operation: Operation, subject: str) -> bool:
    return (
        isinstance(operation, Verb)
        and subject.startswith(noun := f"{operation.table.noun} ")
        and before.endswith(noun)
    )


def candidates(topic: Topic) -> Sequence[str]:
    """The records that fit a request which leaves open which is meant."""
    part = topic.scene.program.secrets[0].part
    return [part.value, *topic.scene.rivals[part.value]] if isinstance(part, Which) else ()
