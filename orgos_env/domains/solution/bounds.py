"""How much play without thought may earn. It follows from how few valid calls a domain has."""

from math import prod

from orgos_env.core import Bounds
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.model.domain import PAGE, Domain, Link, Operation, Verb
from orgos_env.domains.model.field import Field

_LEAST_SUCCESS, _LEAST_SCORE = 0.01, 0.05


def _ways(fields: list[Field], ids: float) -> float:
    return prod(
        ids if isinstance(field, Link) else max(len(set(field.pool[: PAGE * PAGE])) - 1, 1)
        for field in fields
        if field.graded
    )


def _luck(operation: Operation, ids: float) -> float:
    """The chance that a call with arbitrary arguments is the one that a request needs."""
    required = [field for name, field in operation.takes.items() if name not in operation.optional]
    subject = ids if isinstance(operation, Verb) and not operation.creates else 1
    return 1 / (_ways(required, ids) * subject)


def bounds(domain: Domain, level: Difficulty) -> Bounds:
    """A replay's ids are of no use, but random calls take theirs from the briefing and from lists."""
    operations = [*domain.requestable, *domain.lookups]
    ids = 1 if level.plain else min([PAGE, *(table.rows for table in domain.tables)])
    share = 1 / max(len(operations), 1)
    fixed = [_luck(each, float("inf")) for each in operations]
    # With many calls, a fixed script can try each lookup in turn, or list a small table and answer with a count.
    script = (
        max([0, *fixed]) * (1 if level.plain else 0.5)
        + 0.5 / len(domain.tables or [0]) * (level.rung in (1, 2)) / level.members[1]
    )
    random = sum(_luck(each, ids) for each in operations) * share * (1 if level.plain else 0.5)
    return Bounds(
        replay_score=max(script * share, _LEAST_SCORE),
        replay_success=max(script * share, _LEAST_SUCCESS),
        random_score=max(random, _LEAST_SCORE),
        random_success=max(random, _LEAST_SUCCESS),
        script_success=min(max(script, 2 * _LEAST_SUCCESS), 1),
    )
