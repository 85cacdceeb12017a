"""One message that asks for separate things of different tools, so plainly that all its calls can be made at once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.clauses import with_clause
from orgos_env.domains.grammar.condition import Hopeless, Misfit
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
_CALLS, _TRIES = (2, 2, 3, 3, 3, 4, 4), 3


class Errand(NamedTuple):
    """A clause to draw, with the domain cut down to its one tool."""

    host: type[Clause]
    domain: Domain

    @property
    def calls(self) -> int:
        return 2 if self.host is TellLookups else 1


@cache
def _errand_level(level: Difficulty) -> Difficulty:
    """Records go by their ids, values are stated, and a lookup has at most two cases."""
    return replace(level, mix="direct", aims=0, calls=(1, 3))


def writes(scene: Scene) -> list[Errand]:
    return [
        Errand(Act, replace(scene.domain, verbs=[verb])) for verb in scene.ranked(scene.domain.requestable)
    ]


def questions(scene: Scene) -> list[Errand]:
    """In the order to try them, which is mostly lookups first."""
    domain, draw, errands = scene.domain, scene.draw, []
    for lookup in scene.ranked([each for each in domain.lookups if _is_one_value(each.gives)]):
        alone = replace(domain, lookups=[lookup])
        errands += [Errand(TellLookups, alone)] * draw.chance(_TWO_CASES_SHARE) + [Errand(TellLookup, alone)]
    for table in draw.shuffled(each for each in domain.visible if "read" in each.tools):
        at = 0 if draw.chance(_RECORD_FIRST_SHARE) else len(errands)
        errands.insert(at, Errand(TellValue, replace(domain, visible=[table])))
    return errands


def added(scene: Scene, offered: Sequence[Errand]) -> Scene:
    """A fork of the scene with at least two of the errands, and at most one for each tool."""
    level, domain, taken = scene.level, scene.domain, list[Domain]()
    left = scene.draw.choice(_CALLS)
    scene.level = _errand_level(level)
    for errand in offered:
        fits = errand.domain not in taken and errand.calls + (not taken) <= left
        if fits and (longer := _with_errand(scene, errand)):
            scene, left = longer, left - errand.calls
            taken.append(errand.domain)
    if len(taken) < 2:
        raise Misfit
    scene.level, scene.domain = level, domain
    scene.program = scene.program._replace(at_once=True)
    return scene


def _with_errand(before: Scene, errand: Errand) -> Scene | None:
    before.domain = errand.domain
    for _ in range(_TRIES):
        with suppress(Misfit, Hopeless):
            scene = with_clause(before, errand.host)
            clause = scene.program.clauses[-1]
            if not isinstance(clause, TellValue):
                clause.arguments.options = {}  # They might be meant for the others too.
            elif not _is_one_value(clause.field):
                raise Misfit
            return scene
    return None


def _is_one_value(field: Field) -> bool:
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
