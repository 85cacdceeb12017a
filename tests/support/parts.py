"""Short requests, found by the part of the grammar that they show."""

from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from orgos_env.domains import DIFFICULTIES, domain_env
from orgos_env.domains.grammar.part import Part
from orgos_env.domains.grammar.parts.arguments import Arguments
from tests.support.domains import solved, started

RELEASED = Path(__file__).parents[1] / "samples" / "domain-1.toml"
"""A file with none of the later keys."""
_ONE = replace(
    DIFFICULTIES["hard"], clauses=(1, 1), calls=(2, 20), links=1, handbook=False, blocked=0, customers=0
)


@cache
def _env(domain):
    difficulties = {
        "direct": replace(DIFFICULTIES["direct"], blocked=0),
        "one": _ONE,
        "two": replace(_ONE, clauses=(2, 2)),
        "medium": replace(_ONE, mix="medium"),
        "customer": replace(_ONE, mix="medium", customers=1, blocked=0.4),
        "blocked": replace(_ONE, mix="medium", handbook=True, rules=0, blocked=1),
    }
    return type("Short", (domain_env(domain),), {"difficulties": difficulties})


def _parts(node):
    """A clause, and the parts right under it."""
    yield node
    for child in vars(node).values():
        if isinstance(child, Arguments):
            yield from child.terms.values()
        elif isinstance(child, Part):
            yield child


class Example:
    """An episode, the world as it starts, and what the reference does there."""

    def __init__(self, episode):
        self.episode, plan = episode, episode.state._plan
        self.scene, self.text, self.today = plan.scene, plan.text, plan.today
        self.clause, self.api, self.form = plan.scene.program.clauses[-1], plan.api, plan.form
        self.parts = [*_parts(self.clause), *(page.rule for page in plan.scene.program.pages)]

    @cached_property
    def trace(self):
        played = solved(self.episode)
        assert played.grade().score == 1
        return played.trace

    @property
    def calls(self):
        return [step.action for step in self.trace]

    @property
    def closing(self):
        return self.calls[-1]

    def calls_to(self, operation):
        return [call.arguments() for call in self.calls if isinstance(call, self.api.operations[operation])]

    @property
    def changed(self):
        """The ids that the clause's verb is called with."""
        return [call[self.clause.verb.table.key] for call in self.calls_to(self.clause.verb)]

    def sent(self, field):
        return field.decode(self.calls_to(self.clause.arguments.operation)[0][field.key], self.today)

    def value(self, table, record_id, field, via=()):
        for link in via:
            table, record_id = link.to, self.value(table, record_id, link)
        return self.scene.world.get(table.kind, record_id)[field.at]

    def holds(self, table, record_id, *conditions):
        return all(each.holds(self.value(table, record_id, each.field, each.via)) for each in conditions)

    def fitting(self, description):
        table, conditions = description.table, description.drawn()
        ids = self.scene.world.ids(table.kind)
        return [each for each in ids if all(self.holds(table, each, test) for test in conditions)]

    def read(self, reading):
        """The value that a reading names."""
        if reading.source:
            return self.value(reading.table, reading.source.value, reading.field)
        record_id = self.sent(reading.via) if reading.via else self.changed[0]
        return self.value(reading.table, record_id, reading.field)


@cache
def _example(domain, task, difficulty, seed):
    return Example(started(_env(domain), task, difficulty, seed))


def example(kind, task, difficulty="one", where=lambda part, found: True, domain="hotel"):
    """The first part of this kind, with its episode."""
    for seed in range(1000):
        found = _example(domain, task, difficulty, seed)
        for part in found.parts:
            if type(part) is kind and where(part, found):
                return part, found
    raise LookupError(f"No request has the part {kind.__name__}.")
