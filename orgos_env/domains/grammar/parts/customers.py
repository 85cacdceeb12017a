"""Which record, where a customer speaks: their own, or one that they call theirs."""

from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick
from orgos_env.domains.grammar.parts.picks import ById
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Blocked, Desk
from orgos_env.domains.grammar.solving.facts import Tested
from orgos_env.domains.model.condition import Condition


class Requester(Pick):
    """The customer who is speaking: "me"."""

    name = "the customer"
    linking = False

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return need.mine and not need.table.customer

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        record = scene.record(need.table, str(scene.customer))
        return cls(need.table, scene.hold(need.table, record, need.conditions)[0])


class Claimed(ById):
    """A record that a customer gives the id of. It must be checked that it is `theirs`."""

    name = "own record by id"

    theirs: Condition

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return need.mine and bool(need.table.customer) and not need.naming

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        path: Any = need.table.customer
        scene.mentions.append(need.table)
        self = cls(need.table, scene.take(need)[0], Condition(path[-1], "is", scene.customer, path[:-1]))
        scene.settle(Subject(need.table, self.value, {}), self.theirs)
        return self

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        if desk.heeds(self):
            own = Subject(self.table, self.value, {})
            theirs = yield from desk.test(own, self.theirs)
            grounds = yield from desk.grounds(own, self.theirs.facet, Tested)
            if not theirs:
                desk.avoid(self.value, "not_theirs")
                raise Blocked("forbidden", grounds, self.value)
            desk.rely(*grounds)
        return self.value
