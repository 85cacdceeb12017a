"""Amounts that follow from the outcome that is wanted."""

from contextlib import suppress
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.aims.aim import Aim, allows, forbid, given
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Slot, Value
from orgos_env.domains.grammar.parts.layers import set_depth
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.parts.stated import new_value
from orgos_env.domains.grammar.parts.writes import Act, Sweep
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.domain import Prohibition, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day, Money
from orgos_env.domains.model.senses import BY_SO_MUCH, LOWERS, RAISES, REPORTS, SETTLED
from orgos_env.domains.model.table import Facet
from orgos_env.domains.model.wording import WHY, Wording

_DRAWS = 5


def _discretionary(verb: Verb) -> list[Field]:
    """The amounts that someone decides, and does not just report: those that the handbook could set."""
    fields = [] if REPORTS.search(verb.name) else [each.field for each in verb.standards]
    return [each for each in fields if each.ranked and not isinstance(each, Day)]


def _limit(ban: Ban | Prohibition, field: Field) -> Condition | None:
    """Its one test of an argument, if the nearest value that passes is the limit itself."""
    argument = Facet(field, given=True)
    tests = [each for layer in ban.layers for each in layer if argument in each.facets]
    if len(tests) != 1 or tests[0] not in ban.layers[0] or tests[0].facet != argument:
        return None
    return tests[0] if tests[0].test in ("above", "below") and not tests[0].other else None


def _limiting(verb: Verb, field: Field) -> list[Prohibition]:
    """A new record's figure is not to be understated for the sake of a limit, but its price may have a floor."""
    tests = ("below",) * isinstance(field, Money) if verb.creates else ("above", "below")
    return [each for each in verb.prohibitions if (limit := _limit(each, field)) and limit.test in tests]


def _in_the_way(slot: Slot) -> list[Prohibition]:
    """No ceiling stands in the way of a cut, and no floor in that of a rise. Nobody haggles over a fine."""
    verb: Any = slot.operation
    why, _, text = (slot.story.ask.wording.text if slot.story.ask else "").rpartition(WHY)
    if SETTLED.search(f"{verb.does} {why} {text}"):
        return []
    behind = "above" if LOWERS.search(text) else "below" if RAISES.search(text) else None
    limits = ((each, _limit(each, slot.field)) for each in _limiting(verb, slot.field))
    return [each for each, limit in limits if limit and limit.test != behind]


class Nearest(Aim, Value):
    """The `value` that is asked for, or else the handbook's `ceiling` or floor, for one record or `several`."""

    name = "as near as allowed"
    within = (Act, Sweep)

    verb: Verb
    field: Field
    ceiling: bool
    several: bool
    value: Any

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return verb not in scene.verbs and any(_limiting(verb, each) for each in _discretionary(verb))

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        verb: Any = slot.operation
        if cls not in scene.wanted or slot.field not in _discretionary(verb):
            return False
        # Whoever gives several records one setting wants them alike.
        may_differ = len(slot.subjects) == 1 or verb.adds_to(slot.field)
        return may_differ and bool(_in_the_way(slot))

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        verb: Any = slot.operation
        prohibition = scene.draw.choice(_in_the_way(slot))
        limit: Any = _limit(prohibition, slot.field)
        ceiling = limit.test == "above"
        value = (max if ceiling else min)(new_value(scene, slot) for _ in range(_DRAWS))
        first, *others = (given(each, slot.field, value) for each in slot.subjects)
        ban = forbid(scene, verb, first, [prohibition])
        layers, bound = ban.layers, _limit(ban, slot.field)
        if bound and not (verb.creates or verb.adds_to(slot.field)):
            # As near as allowed must still be a move in the direction that was asked for.
            scene.settle(first, Condition(slot.field, "below" if ceiling else "above", bound.value))
        for depth, subject in zip(range(2, len(layers) + 1), others, strict=False):
            with suppress(Misfit):  # An exception may test what they all share.
                set_depth(scene, subject, layers, depth)
        return cls(verb, slot.field, ceiling, bool(others), value)

    def solve(self, desk: Desk, subject: Any = None) -> Calls[Any]:
        bans = [page.rule for page in (yield from desk.pages(self.verb)) if isinstance(page.rule, Ban)]
        limits = [limit.value for ban in bans if (limit := _limit(ban, self.field))]
        for value in (self.value, *limits):
            if (yield from allows(desk, self.verb, given(subject, self.field, value))):
                return value if value == self.value else desk.worked_out(self.field, value)
        return self.value


def _takes_a_target(verb: Verb, wording: Wording) -> bool:
    """Whether it ends in "by so much", for which "to so much" can stand. Nobody fines a club up to a total."""
    ending = BY_SO_MUCH.search(wording.text)
    return bool(verb.adds and ending and ending[1] == verb.adds.name)


class Shortfall(Aim, Value):
    """What must be added for a field to come to the `target`."""

    name = "up to a target"
    within = (Act, Sweep)
    inline = False

    field: Field
    total: Field
    target: int
    value: Any

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        if verb.table not in scene.domain.visible or not any(map(verb.adds_to, _discretionary(verb))):
            return False
        asks = [ask.wording for each in verb.occasions for ask in (*each.staff, *each.sweep)]
        return any(_takes_a_target(verb, each) for each in asks or verb.says)

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        verb: Any = slot.operation
        if cls not in scene.wanted or not verb.adds_to(slot.field):
            return False
        wordings = [slot.story.ask.wording] if slot.story.ask else verb.says
        return all(_takes_a_target(verb, each) for each in wordings)

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        verb: Any = slot.operation
        total, value = verb.adds, new_value(scene, slot)
        first, *others = slot.subjects
        present = scene.facet(first, Facet(total))
        if present is None or (target := total.rounded(present + value)) <= present:
            raise Misfit
        if isinstance(total, Day) and target <= 0:
            raise Misfit  # Nobody extends anything to a day that has come.
        for subject in others:
            near = (max(target - 2 * value, total.pool[0]), target - 1)
            scene.settle(subject, Condition(total, "between", near))
        return cls(slot.field, total, target, target - present)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        record: Any = subject
        desk.rely(*(yield from desk.grounds(record, Facet(self.total))))
        lacking = self.target - (yield from desk.facet(record, Facet(self.total)))
        if lacking <= 0:
            raise Misfit
        return desk.worked_out(self.field, lacking)
