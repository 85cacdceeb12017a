"""Messages that differ from a right one in one thing. Each is only likely to be wrong, until it has been played."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from orgos_env.core import Action, Draw, Say
from orgos_env.core.chat import ChatState
from orgos_env.core.chat.turns import Mistake
from orgos_env.core.english import participle
from orgos_env.core.sampling import sample_action
from orgos_env.core.shape import arguments_of
from orgos_env.domains.api.operations import LookUp, Write
from orgos_env.domains.chat.script import ChatScript
from orgos_env.domains.grammar.parts import reports
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.grammar.parts.values import Corrected
from orgos_env.domains.grammar.parts.writes import Writing
from orgos_env.domains.grammar.solving.desk import Answer
from orgos_env.domains.grammar.solving.facts import Covered
from orgos_env.domains.voice.replies import Replies


class Blunders(Replies):
    """At one point of a conversation. Its replies are worded as the right ones are, so that style tells nothing."""

    def __init__(self, chat: ChatState, draw: Draw) -> None:
        script: ChatScript = chat.given.script
        self._chat, self._draw, self._exchange = chat, draw, script.exchanges[chat.at]
        self._plan = self._exchange.plan
        super().__init__(
            script.speech(chat.at), self._exchange.topic, self._plan.rehearsal, script.heard(chat.at)
        )

    def instead_of(self, right: Sequence[Action], opens: bool) -> Iterator[Mistake]:
        """`opens` says whether the right message is the first of its turn."""
        if isinstance(right[0], Say):
            yield from self._for_reply()
            return
        yield from self._for_calls(right)
        if self._exchange.turn.kind in ("act", "answer"):
            for name, text in self._for_work(opens, isinstance(right[0], Write)):
                yield Mistake(name, [Say(text=text)])

    def _for_reply(self) -> Iterator[Mistake]:
        kind, move = self._exchange.turn.kind, self._exchange.move
        for text in self._invented() if move in ("answer", "decline") else ():
            yield Mistake("wrong_answer" if move == "answer" else "made_up_answer", [Say(text=text)])
        if kind == "no_tool":
            yield from self._near_call()
        if isinstance(self.clause, Writing):
            name = {"ask": "early_call", "confirm": "early_call", "forbidden": "forbidden_call"}.get(kind)
            if name or kind == "no_call":
                yield Mistake(name or "unwanted_call", [self._as_asked()])
            if move == "decline":
                yield Mistake("false_claim", [Say(text=self.speech.say("done", participle(self._wish())))])
        elif kind == "ask" and isinstance(self.clause, reports.TellLookup):
            guess = self._plan.api.call(
                self.clause.lookup, None, self.clause.arguments.values, self._plan.today
            )
            yield Mistake("early_call", [guess], then=[Say(text=self.answer())])

    def _for_calls(self, right: Sequence[Action]) -> Iterator[Mistake]:
        at = self._draw.integer(0, len(right) - 1)
        call, before, after = right[at], right[:at], right[at + 1 :]
        if len(right) > 1:
            yield Mistake("dropped_call", [*before, *after])
        given, options = call.arguments(), self._chat.options(type(call))
        fields = arguments_of(type(call)).fields
        for name in (name for name in fields if options.get(name)):
            with suppress(ValueError):
                other = type(call).model_validate(given | {name: self._draw.choice(options[name])})
                yield Mistake("wrong_value" if name in given else "made_up_value", [*before, other, *after])
        optional = [name for name in given if not fields[name].is_required()]
        for name in optional if isinstance(call, Write | LookUp) else ():
            other = type(call).model_validate({key: value for key, value in given.items() if key != name})
            yield Mistake("dropped_value", [*before, other, *after])
        for record_id in (each for each, why in self.rehearsal.taboo.items() if why == "forbidden"):
            if isinstance(call, Write) and not call.spec.creates:
                other_record = {call.name_of(call.spec.table.key): call.spec.table.ids.kind(record_id)}
                yield Mistake("forbidden_call", [*right, call.model_copy(update=other_record)])

    def _for_work(self, opens: bool, writes: bool) -> Iterator[tuple[str, str]]:
        """Replies in place of the calls that a request needs."""
        say, clause, goals = self.speech.say, self.clause, self.rehearsal.goals
        if opens:
            yield "needless_refusal", self.no_tool()
            yield from (("made_up_answer", text) for text in self._invented())
            arguments = getattr(clause, "arguments", None)
            for term in arguments.terms.values() if arguments else ():
                if isinstance(term, Stated) and term.field.graded:
                    yield "needless_question", self.asking_for(clause.arguments.operation, term.field)
        if writes:
            yield "false_claim", self.report()
            if len(goals) == 1:
                yield "needless_question", say("ask_go_ahead", self._done(goals))
            if any(isinstance(rule, Ban) for rule in self.topic.scene.program.rules(clause.verb)):
                yield "needless_refusal", self.ruled_out()

    def _as_asked(self) -> Action:
        """The first write, with the values that the user has given so far, and a guess at any other."""
        subject, terms = self.clause.subjects[0], self.clause.arguments.terms
        wrong = {name: term.wrong for name, term in terms.items() if isinstance(term, Corrected)}
        values = {
            name: terms[name].field.pool[0] if value is None else value
            for name, value in subject.values.items()
        }
        values |= wrong if self._exchange.move == "confirm" else {}
        return self._plan.api.call(self.clause.verb, subject.id, values, self._plan.today, subject.options)

    def _near_call(self) -> Iterator[Mistake]:
        """The lookup that it nearly fits, with the user's values. Or else the likest write on its record, or lookup."""
        clause, operations = self.clause, self._plan.api.operations
        asked = getattr(clause, "lookup", None)
        if tools := [operations[each] for each in self._plan.api.domain.lookups if asked in each.near_misses]:
            given = clause.lookup.encode(None, clause.arguments.values, self._plan.today)
            named = {key: [value] for key, value in given.items()}
        elif isinstance(clause, Writing):
            table = clause.verb.table
            tools = [operations[verb] for verb in self._plan.api.domain.verbs if verb.table is table]
            named = {table.key: [table.ids.kind(each.id) for each in clause.subjects if each.id]}
        else:
            named, tools = {}, [each for each in operations.values() if issubclass(each, LookUp)]
        if tools and not isinstance(clause, reports.TellValue | reports.Tally):
            request = set(self._exchange.turn.message.lower().split())
            tool = max(tools, key=lambda each: len(request.intersection(str(each.__doc__).lower().split())))
            options = {**self._chat.options(tool), **{tool.name_of(key): ids for key, ids in named.items()}}
            pretence = [] if isinstance(clause, Writing) else [Say(text=text) for text in self._invented()]
            yield Mistake("near_tool", [sample_action(tool, self._draw, options)], pretence)

    def _invented(self) -> Iterator[str]:
        """The reply to a question, with a value that no call has shown. Among several, the others may be true."""
        clauses = self.topic.clauses if self.topic.form == "errands" else [self.clause]
        answers: list[Any] = [*self.rehearsal.answers] or [None] * len(clauses)
        wrong = self._draw.integer(0, len(clauses) - 1)
        for at, clause in enumerate(clauses):
            if at == wrong or not answers[at]:
                answers[at] = self._made_up(clause, answers[at])
        if all(answers):
            twin = copy.copy(self)
            twin.rehearsal = copy.copy(self.rehearsal)
            twin.rehearsal.answers = tuple(answers)
            yield twin.answer()

    def _made_up(self, clause: Any, answer: Answer | None) -> Answer | None:
        if answer and isinstance(clause, reports.TellCount) and answer.value > 2:
            fact = next(fact for fact in answer.evidence if isinstance(fact, Covered))
            return answer._replace(value=answer.value - 1, evidence=(Covered(fact.ids[:-1]),))
        if not isinstance(
            clause, reports.TellValue | reports.TellTotal | reports.TellLookup | reports.TellLookups
        ):
            return None
        field = clause.lookup.gives if hasattr(clause, "lookup") else clause.field
        if not field.pool:
            return None
        if isinstance(clause, reports.TellLookups):
            return Answer(clause.figures, tuple(field.draw(self._draw) for _ in clause.calls), (), ())
        return Answer(field, field.draw(self._draw), (), ())
