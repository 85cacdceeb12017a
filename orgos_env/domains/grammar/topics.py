"""What a conversation is made of: a request, with the one or two turns that it takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from orgos_env.core.chat import Kind
from orgos_env.domains.grammar import errands
from orgos_env.domains.grammar.aims.amounts import Nearest, Shortfall
from orgos_env.domains.grammar.aims.capacity import Earliest
from orgos_env.domains.grammar.aims.choosing import draw_aim
from orgos_env.domains.grammar.aims.shortlist import Fallback, Shortlist
from orgos_env.domains.grammar.clauses import with_clause
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Export, Scene, weighted
from orgos_env.domains.grammar.part import Clause, Obstacle, Pick, Slot
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.customers import Claimed
from orgos_env.domains.grammar.parts.groups import ByIds
from orgos_env.domains.grammar.parts.layers import is_caught
from orgos_env.domains.grammar.parts.obstacles import (
    Forbidden,
    Missing,
    NoResult,
    NotTheirs,
    Unready,
    Unserved,
)
from orgos_env.domains.grammar.parts.picks import EARLIER_TURN, ById, Earlier, Which
from orgos_env.domains.grammar.parts.reports import TellLookup, TellLookups, TellValue, other_cases, variable
from orgos_env.domains.grammar.parts.rules import Ban, FirstStep
from orgos_env.domains.grammar.parts.stated import Stated, new_value
from orgos_env.domains.grammar.parts.values import Asked, Corrected
from orgos_env.domains.grammar.parts.writes import Act, Sweep
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.model.domain import Lookup, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Money
from orgos_env.domains.model.senses import INTERNAL, PRICE
from orgos_env.domains.model.table import Link, Table

Form = Literal["request", "errands", "amendment", "variation", "repeat", "thanks", "remark", "date"]

# Each form of request is to be declined about as often as any other, so that it tells nothing.
_RECALL_SHARE, _SWEEP_SHARE, _QUESTION_SHARE, _LOOKUP_SHARE = 0.35, 0.24, 0.35, 0.55
_COMBINED_SHARE, _UNSERVED_COMBINED_SHARE = 0.65, 0.5
_PRIVATE_SHARE, _NEAR_MISS_SHARE, _READ_ONLY_QUESTION_SHARE = 0.55, 0.7, 0.85
_UNSERVED_SEVERAL = 2.5  # No rule forbids a request for several writes, so more of them must lack a tool.
_TWICE_SHARE, _TWO_VERB_SHARE, _AMENDMENT_SHARE, _RULED_SHARE = 0.14, 0.03, 0.3, 0.25
_ERRAND_SHARES: dict[Kind, float] = {"act": 0.15, "answer": 0.2, "no_tool": 0.35}
_PUSH_BACK_SHARE, _BANNED_ON_REPLY_SHARE, _NOT_THEIRS_SHARE = 0.25, 0.7, 0.5
_BY_ID_SHARE = 0.6  # Below `medium`, several calls often need no search first, and so can be made at once.
_AIMED_SHARE = 0.6
# Of the other aims, one may need a question, and one more calls than a turn has.
_AIMS = (Earliest, Fallback, Nearest, Shortfall, Shortlist)


@dataclass(eq=False)
class Topic:
    """
    Attributes:
        kinds: Of its turns.
        follows: Whether its first turn builds on the topic before.
        private: The field that it asks for, and that the policy keeps back.
        change: In a variation, the value that goes and the one that comes.
    """

    scene: Scene
    kinds: tuple[Kind, ...]
    form: Form = "request"
    follows: bool = False
    private: Field | None = None
    change: Sequence[Stated] = ()

    @property
    def clauses(self) -> list[Any]:
        """As they were asked for."""
        return [each.clause if isinstance(each, Unserved) else each for each in self.scene.program.clauses]

    @property
    def clause(self) -> Any:
        return next(iter(self.clauses), None)

    @property
    def asks_at_once(self) -> bool:
        """Whether it has several questions, which different tools answer."""
        return self.form == "errands" and self.kinds == ("answer",)


class TopicWriter:
    """Draws one topic on a scene. `room` is how many turns are left."""

    def __init__(self, scene: Scene, before: Topic | None, room: int) -> None:
        self.scene, self.before, self.room, self.draw = scene, before, room, scene.draw

    def act(self) -> Topic:
        before = self.before
        if before and before.kinds[-1] == "act" and _amendable(before) and self.draw.chance(_AMENDMENT_SHARE):
            return self._amendment(before.clause)
        if self._has_errands("act"):
            return self._errands("act", errands.writes(self.scene))
        aimed = self.scene.level.aims and self.draw.chance(_AIMED_SHARE)
        if aimed and (recipe := draw_aim(self.scene, aims=_AIMS)):
            self._add(*recipe)
            return self._topic("act")
        rules = [Ban, Ban, *self.scene.in_mix([FirstStep])]
        ruled = [self.draw.choice(rules)] * self.draw.chance(_RULED_SHARE)
        if self.draw.chance(_TWO_VERB_SHARE):
            self._add(Act, ruled)
            self._add(Act)
        else:
            self._write(ruled)
        return self._topic("act")

    def answer(self) -> Topic:
        if self._has_errands("answer"):
            return self._errands("answer", errands.questions(self.scene))
        self._question(_COMBINED_SHARE)
        return self._topic("answer")

    def variation(self) -> Topic:
        """The lookups of the topic before, again with one value changed."""
        before: Any = self.before
        scene, clause = self.scene, before.clause
        field = scene.among(changeable(before))
        (new,) = other_cases(scene, clause.arguments, field, 1)
        again = replace(clause, arguments=clause.arguments.stating(new))
        scene.shapes += (frozenset([clause.name]),)
        scene.program = scene.program.adding(again, refers_back=False)
        old = Stated(field, clause.arguments.values[field.name])
        return Topic(scene, ("answer",), "variation", follows=True, change=(old, new))

    def ask(self) -> Topic:
        missing = self.draw.choice([Which, Asked, Asked])
        reports = self.draw.chance(_QUESTION_SHARE) or not self.scene.domain.requestable
        clause = self._add((TellValue if missing is Which else TellLookup) if reports else Act, [missing])
        if reports or self.room < 2 or not self.draw.chance(_BANNED_ON_REPLY_SHARE):
            return self._topic("ask", "answer" if reports else "act")
        self._block(Forbidden)
        if not _turns_on_reply(self.scene, clause):
            raise Misfit
        return self._topic("ask", "forbidden")

    def confirm(self) -> Topic:
        changes = self.room > 1 and self.draw.chance(0.25)
        self._add(Act, [Corrected] if changes else self._recall())
        if (Corrected.name in self.scene.parts) != changes:
            raise Misfit
        return self._topic("confirm", "act" if changes or self.draw.chance(0.7) else "no_call")

    def forbidden(self) -> Topic:
        kinds: list[Kind] = ["forbidden"] * (1 + self.draw.chance(_PUSH_BACK_SHARE))
        if self.scene.customer and self.draw.chance(_NOT_THEIRS_SHARE):
            self._add(TellValue if self.draw.chance(_QUESTION_SHARE) else Act, [Claimed])
            self._block(NotTheirs)
            return self._topic(*kinds)
        if not self.scene.customer and self.draw.chance(_PRIVATE_SHARE):
            clause = self._add(TellValue, self._recall())
            if not may_be_private(clause.subject.table, clause.field):
                raise Misfit
            self._forgo()
            return replace(self._topic(*kinds), private=clause.field)
        self._add(Act, self._recall())
        self._block(Forbidden)
        return self._topic(*kinds)

    def no_tool(self) -> Topic:
        """An ordinary request, drawn for the tools that are not on offer, or one that a lookup nearly fits."""
        domain = self.scene.domain
        verbs = [each for each in domain.withheld if isinstance(each, Verb)]
        lookups = [each for each in domain.withheld if isinstance(each, Lookup)]
        near = [each for lookup in domain.lookups for each in lookup.near_misses]
        if near and (not lookups or self.draw.chance(_NEAR_MISS_SHARE)):
            lookups = near
        reached = {*domain.visible, *(verb.table for verb in domain.verbs)}
        hidden = [table for table in domain.tables if table not in reached]
        question_share = _QUESTION_SHARE if domain.requestable else _READ_ONLY_QUESTION_SHARE
        asks = bool(hidden or lookups) and self.draw.chance(question_share)
        if asks:
            self.scene = replace(self.scene, domain=replace(domain, visible=hidden, lookups=lookups))
        if is_several := self._has_errands("no_tool"):
            if not asks:
                self.scene = replace(self.scene, domain=replace(domain, verbs=verbs, visible=domain.tables))
            offered = (errands.questions if asks else errands.writes)(self.scene)
            self.scene = errands.added(self.scene, offered)
        elif asks:
            self._question(_UNSERVED_COMBINED_SHARE)
        else:
            verb = self.scene.among(verbs if domain.withheld else domain.impossible)
            visible = [*dict.fromkeys([*domain.visible, verb.table])]
            self.scene = replace(self.scene, domain=replace(domain, verbs=[verb], visible=visible))
            self._write(several=_UNSERVED_SEVERAL)
        if any(page.verb not in domain.verbs for page in self.scene.program.pages):
            raise Misfit  # The policy has no rule for a tool that is not there.
        self.scene.domain = domain
        self._forgo()
        return Topic(self.scene, ("no_tool",), "errands") if is_several else self._topic("no_tool")

    def no_call(self) -> Topic:
        last = self.before and self.before.kinds[-1]
        if last == "answer" and self.draw.chance(0.5):
            return Topic(self.scene, ("no_call",), "repeat", follows=True)
        if last in ("act", "answer"):
            return Topic(self.scene, ("no_call",), "thanks", follows=True)
        if last:
            raise Misfit
        return Topic(self.scene, ("no_call",), self.draw.choice(("remark", "date")))

    def trouble(self) -> Topic:
        obstacle = self.draw.choice([Missing, Missing, Unready, Unready, NoResult, None, None])
        if obstacle is None:
            self._add(Act)
            self.scene.level = replace(self.scene.level, faults=1)
        else:
            asks = obstacle is Missing and self.draw.chance(_QUESTION_SHARE)
            self._add(TellLookup if obstacle is NoResult else TellValue if asks else Act)
            self._block(obstacle)
        return self._topic("trouble")

    def _topic(self, *kinds: Kind) -> Topic:
        recalls = any(Earlier.name in shape for shape in self.scene.shapes[:1])
        topic = Topic(self.scene, kinds[: self.room], follows=recalls)
        if len(topic.clauses) > 1:  # A sentence about how to do it might be meant for either.
            for clause in topic.clauses:
                clause.arguments.options = {}
        return topic

    def _write(self, wanted: Sequence[Any] = (), several: float = 1) -> None:
        """`several` multiplies the chance that it is for more than one record."""
        by_id = not self.scene.level.reaches("medium") and self.draw.chance(_BY_ID_SHARE)
        if self.draw.chance(several * _TWICE_SHARE):
            self._twice(wanted, [ById] * by_id)
        elif self.draw.chance(several * _SWEEP_SHARE):
            self._add(Sweep, [*wanted, *[ByIds] * by_id])
        else:
            self._add(Act, [*wanted, *self._recall()])

    def _twice(self, rules: Sequence[Any], picks: Sequence[Any]) -> None:
        """Two requests for one verb, each with its own record and values."""
        first, domain = self._add(Act, [*rules, *picks]), self.scene.domain
        self.scene.domain = replace(domain, verbs=[first.verb])
        self._add(Act, picks)
        self.scene.domain = domain

    def _has_errands(self, kind: Kind) -> bool:
        return not self.scene.customer and self.draw.chance(_ERRAND_SHARES[kind])

    def _errands(self, kind: Kind, offered: Sequence[errands.Errand]) -> Topic:
        self.scene = errands.added(self.scene, offered)
        return Topic(self.scene, (kind,), "errands")

    def _question(self, combined_share: float) -> None:
        scene = self.scene
        if TellLookup.has_material(scene) and (not scene.domain.visible or self.draw.chance(_LOOKUP_SHARE)):
            combines = TellLookups.has_material(scene) and self.draw.chance(combined_share)
            self._add(TellLookups if combines else TellLookup)
        elif wanted := self._recall():
            self._add(TellValue, wanted)
        else:
            kinds = [kind for kind in scene.in_mix(Clause.kinds) if kind.task == "answer" and kind.reports]
            kinds = [kind for kind in kinds if kind not in (TellLookup, TellLookups)]
            self._add(weighted(self.draw, kinds, lambda kind: scene.level.weights[kind.name]))

    def _recall(self) -> list[Any]:
        """By chance, let the request speak of the record that the one before was about."""
        if self.scene.customer or not (
            self.before and (export := _export(self.before)) and self.draw.chance(_RECALL_SHARE)
        ):
            return []
        self.scene.exports = (export,)
        return [Earlier]

    def _add(self, host: type[Clause], wanted: Sequence[Any] = ()) -> Any:
        self.scene = with_clause(self.scene, host, wanted)
        return self.scene.program.clauses[-1]

    def _block(self, obstacle: type[Obstacle]) -> None:
        (clause,) = self.scene.program.clauses
        if not obstacle.fits(self.scene, clause):
            raise Misfit
        blocked = obstacle.plant(scene := self.scene, clause)
        scene.program, scene.blocked = scene.program.replacing(clause, blocked), 0

    def _forgo(self) -> None:
        scene = self.scene
        scene.blocked = 0
        for clause in scene.program.clauses:
            scene.program = scene.program.replacing(clause, Unserved(clause))

    def _amendment(self, clause: Any) -> Topic:
        """The same write again, with another value."""
        scene = self.scene
        (name,) = clause.arguments.graded()
        verb, record_id = clause.verb, clause.subject.value
        slot = Slot(
            verb, verb.takes[name], False, [Subject(verb.table, record_id, {})], story=clause.arguments.story
        )
        terms = clause.arguments.terms | {name: Stated(slot.field, new_value(scene, slot))}
        again = Act(verb, ById(verb.table, record_id), Arguments(verb, verb.says[0], terms), consults=True)
        scene.program = scene.program.adding(again, refers_back=False)
        return Topic(scene, ("act",), "amendment", follows=True)


def may_be_private(table: Table, field: Field) -> bool:
    """Whether a policy could keep a field back: it is not for outsiders, and no other reply has need of it."""
    return _is_sensitive(table, field) and field.graded and not field.listed and not isinstance(field, Link)


def _is_sensitive(table: Table, field: Field) -> bool:
    """Pay, balances, costs and what tells of someone are. A price that the business quotes is not."""
    if table.owner or field.spec.type in ("email", "person"):
        return True
    if isinstance(field, Money) and INTERNAL.search(field.says):
        return True
    return bool(table.customer) and not (isinstance(field, Money) and PRICE.search(field.says))


def changeable(topic: Topic) -> list[Field]:
    """The arguments that a variation on a topic may change."""
    clause, is_plain_question = topic.clause, topic.kinds == ("answer",) and topic.form == "request"
    if not (is_plain_question and isinstance(clause, TellLookup | TellLookups)) or clause.arguments.options:
        return []
    varied = [cases[0].field for cases in getattr(clause, "cases", ())]
    return [field for field in variable(clause.arguments) if field not in varied]


def _amendable(topic: Topic) -> bool:
    clause = topic.clause
    if len(topic.scene.program.clauses) > 1 or not isinstance(clause, Act) or clause.verb.creates:
        return False
    fields = [clause.verb.takes[name] for name in clause.arguments.spoken()]
    return (
        len(fields) == len(clause.arguments.graded()) == 1
        and fields[0].ranked
        and not clause.verb.adds
        and not clause.arguments.options
    )


def _export(topic: Topic) -> Export | None:
    """The record that "that stay" would mean after a topic."""
    scene, clause = topic.scene, topic.clause
    if len(scene.program.clauses) != 1 or topic.kinds[-1] not in ("act", "answer"):
        return None
    subject = getattr(clause, "subject", None)
    if isinstance(subject, Pick) and scene.mentions.count(subject.table) <= 1:
        return Export(EARLIER_TURN, subject.table, subject.value, False, subject.revealed())
    return next(
        (each._replace(step=EARLIER_TURN) for each in scene.exports if each.made and not each.step), None
    )


def _turns_on_reply(scene: Scene, clause: Act) -> bool:
    """Whether the ban can be seen to apply only once the user has replied. Or else to decline at once is right too."""
    (secret,), (subject,) = scene.program.secrets, clause.subjects
    ban = next(rule for rule in scene.program.rules(clause.verb) if isinstance(rule, Ban))
    if isinstance(secret.part, Pick) and secret.part is clause.subject:
        twins = [subject._replace(id=twin) for twin in scene.rivals[secret.part.value]]
        return not all(is_caught(scene, twin, ban.layers) for twin in twins)
    tested = [facet.start for each in ban.layers[0] for facet in each.facets if facet.given]
    return isinstance(secret.part, Asked) and secret.part.field in tested
