"""The same write on several records."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import Arguments
from orgos_env.domains.grammar.clauses.writing import choose_verb, consults, govern, mention_handbook
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.need import Need, ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Group, Part, group
from orgos_env.domains.grammar.rules.ban import Ban
from orgos_env.domains.grammar.solving.desk import Blocked, Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Verb


@dataclass(eq=False)
class Sweep(Clause):
    """With `skips`, the request or the briefing says to pass over what the handbook forbids, so that blocks nothing."""

    name = "sweep"
    weights = (0, 0, 1.2, 1.5, 2, 6)
    leads = "sweep"
    sweeps = True

    verb: Verb
    records: Group
    arguments: Arguments
    consults: bool
    ruled: bool
    skips: bool

    @classmethod
    def fits(cls, scene: Scene, reports: bool) -> bool:
        return super().fits(scene, reports) and (scene.step > 0 or not scene.followers)

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return kind.leads == "policy"

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        verb = choose_verb(scene, on_records=True)
        label = verb.table.label
        if (label and label.name in verb.takes) or any(
            field.spec.type == "email" for field in verb.takes.values()
        ):
            raise Misfit  # Nobody gives several records one name.
        records = group(scene, Need(verb.table, scene.level.links, ready_for(verb)))
        arguments = Arguments.draw(scene, verb, records.value)
        rules = govern(scene, verb, [arguments.drawn(verb.table, each) for each in records.value])
        banned = any(page.verb is verb and isinstance(page.rule, Ban) for page in scene.program.pages)
        skips = banned or scene.level.handbook
        return cls(verb, records, arguments, consults(scene, verb), bool(rules), skips)

    def words(self, speech: Speech) -> None:
        speech.order(self.arguments.words(speech, self.records))
        if self.skips and not speech.level.handbook:
            speech.add(
                speech.pick(
                    "Just skip any that the handbook rules out; that still counts as done.",
                    "I only mean the ones that the handbook allows.",
                    "If the handbook forbids it for some of them, leave those out: I'll count it as done all the same.",
                    "This goes only for those that the handbook permits.",
                )
            )
        elif self.ruled:
            mention_handbook(speech)

    def solve(self, desk: Desk) -> Calls[None]:
        ids, done = (yield from self.records.solve(desk)), 0
        basis = desk.basis
        for record_id in ids:
            desk.basis = basis  # No record waits for what only another relies on.
            subject = yield from self.arguments.solve(desk, self.verb.table, record_id)
            try:
                yield from desk.write(self.verb, subject, self.consults)
                done += 1
            except Blocked as blocked:
                if not desk.ignored and not (self.skips and blocked.reason == "forbidden"):
                    raise Misfit from None
        if not desk.ignored and (len(ids) < 2 or not done):
            raise Misfit
