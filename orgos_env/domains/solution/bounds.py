"""How much play without thought may earn. It follows from how few valid calls a domain has."""

from math import inf, prod
from statistics import fmean
from typing import get_args

from orgos_env.core import Bounds
from orgos_env.domains.api.common import Outcome
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.composing import NO_TOOL_SHARE
from orgos_env.domains.model.domain import Domain, Lookup, Operation, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import PAGE, Link

_LEAST_SUCCESS, _LEAST_SCORE = 0.01, 0.05
_MANY = 100
_MARGIN = 2  # The estimates take every operation and value to be equally likely, which they are not quite.


def _ways(field: Field, ids: float) -> float:
    """One value fewer than it has, since a request never asks for what a record holds already."""
    return ids if isinstance(field, Link) else max(len(set(field.pool[:_MANY])) - 1, 1)


def _luck(operation: Operation, level: Difficulty, ids: float) -> float:
    """The chance that a call with arbitrary arguments does what a request for this operation needs."""
    fields = [each for each in operation.required.values() if each.graded]
    if isinstance(operation, Lookup) and operation.gives.graded:
        fields.append(operation.gives)  # Its value must be reported too.
    subjects = ids if isinstance(operation, Verb) and not operation.creates else 1
    return 1 / (subjects * prod(_ways(field, ids) for field in fields))


def bounds(domain: Domain, level: Difficulty) -> Bounds:
    """A fixed script's ids are of no use, but random calls take theirs from the briefing and from lists."""
    verbs, lookups = domain.requestable, domain.lookups
    ids = 1 if level.plain else min([PAGE, *(table.rows for table in domain.tables)])
    # The first write has to be the right one, but a wrong lookup does no harm.
    random = fmean([_luck(each, level, ids) for each in verbs] or [0]) / (len(verbs) + 1)
    random += fmean([_luck(each, level, ids) for each in lookups] or [0]) / 4
    script = max([0, *(_luck(each, level, inf) for each in (*verbs, *lookups))])
    if domain.visible and not level.plain and level.clauses[0] == 1:
        # It may list a table, and guess a count.
        script += 1 / (_MARGIN * len(domain.visible) * level.tallied[1]) / level.rung**2
    replay = _MARGIN * script / max(len(verbs) + len(lookups), 1)
    # Always declining is right wherever no tool fits. A replay does that at times, and random play by one outcome.
    no_tool = level.blocked * NO_TOOL_SHARE
    replay += no_tool * level.blocked
    random += no_tool / len(get_args(Outcome))
    script += no_tool
    return Bounds(
        one_answer_score=max(no_tool, _LEAST_SCORE),
        replay_score=max(replay, _LEAST_SCORE),
        replay_success=max(replay, _LEAST_SUCCESS),
        random_score=max(_MARGIN * random, _LEAST_SCORE),
        random_success=max(_MARGIN * random, _LEAST_SUCCESS),
        script_success=min(max(script, 2 * _LEAST_SUCCESS), 1),
    )
