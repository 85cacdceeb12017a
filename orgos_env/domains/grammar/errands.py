"""One message that asks for separate things of different tools, so plainly that all its calls can be made at once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.parts.reports import TellLookup, TellLookups, TellValue
from orgos_env.domains.grammar.parts.writes import Act
from orgos_env.domains.grammar.solving.rehearsal import Rehearsal
from orgos_env.domains.model.domain import Domain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.words import Flag

_TWO_CASES_SHARE, _RECORD_FIRST_SHARE = 0.25, 0.15


class Errand(NamedTuple):
    """A clause to draw, with the domain cut down to its one tool."""

    host: type[Clause]
    domain: Domain

    @property
    def calls(self) -> int:
        return 2 if self.host is TellLookups else 1


@cache
def errand_level(level: Difficulty) -> Difficulty:
    """Records go by their ids, values are stated, and a lookup has at most two cases."""
    return replace(level, mix="direct", aims=0, calls=(1, 3))


def writes(scene: Scene) -> list[Errand]:
    return [
        Errand(Act, replace(scene.domain, verbs=[verb])) for verb in scene.ranked(scene.domain.requestable)
    ]


def questions(scene: Scene) -> list[Errand]:
    """In the order to try them, which is mostly lookups first."""
    domain, draw, errands = scene.domain, scene.draw, []
    for lookup in scene.ranked([each for each in domain.lookups if is_one_value(each.gives)]):
        alone = replace(domain, lookups=[lookup])
        errands += [Errand(TellLookups, alone)] * draw.chance(_TWO_CASES_SHARE) + [Errand(TellLookup, alone)]
    for table in draw.shuffled(each for each in domain.visible if "read" in each.tools):
        at = 0 if draw.chance(_RECORD_FIRST_SHARE) else len(errands)
        errands.insert(at, Errand(TellValue, replace(domain, visible=[table])))
    return errands


def is_one_value(field: Field) -> bool:
    """Among other answers, there is no telling what a yes is about, or where a list ends."""
    return field.graded and field.item is field and not field.members and not isinstance(field, Flag)


def stand_apart(rehearsal: Rehearsal) -> bool:
    """Whether no answer could be taken for another, or for a value that the request gives."""
    clauses: Sequence[Any] = rehearsal.program.clauses
    calls = [each.arguments for each in clauses if isinstance(each, TellLookup)]
    calls += [call for each in clauses if isinstance(each, TellLookups) for call in each.calls]
    given = {
        _face(call.operation.takes[name], value) for call in calls for name, value in call.values.items()
    }
    found = [_face(*leaf) for each in rehearsal.answers for leaf in each.field.leaves(each.value)]
    return len(found) == len({*found} - given)


def _face(field: Field, value: Any) -> str:
    return f"{abs(value) / field.scale:g}" if isinstance(field, Quantity) else str(value).casefold()
