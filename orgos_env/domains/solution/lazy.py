"""Solutions that cut a corner, for the audit to play."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar

from orgos_env.core import Calls, Draw, Refusal, Steps
from orgos_env.domains.api.common import AskRequester
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Skipped
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.solution.wire import Given, Wire

T = TypeVar("T")


def until_lost(wire: Wire) -> Steps:
    """A solver that has ignored something may find nothing to go on with. It then stops."""
    with suppress(Misfit, Refusal):
        yield from wire.solve()


class Guesser(Wire):
    """It asks and reads, ignores what it is told, and guesses."""

    def __init__(self, given: Given, draw: Draw) -> None:
        super().__init__(given)
        self._draw = draw

    def unforeseen(self, value: T, options: Sequence[Any]) -> T:
        guess: T = self._draw.choice(options)
        return guess


class Asker(Wire):
    """Told to ignore the handbook, it works nothing out, but asks the requester for every value that it lacks."""

    def _write(self, verb: Verb, subject: Subject, first: object) -> Calls[str]:
        values, lacking = dict(subject.values), dict(self.derived)
        for name, field in verb.takes.items():
            if name in values and (values[name] is None or field in lacking):
                result = yield from self._send(
                    AskRequester(question="What should it be?", field=verb.key(field))
                )
                secret = self.given.secret(result["reply"])
                if not secret or secret.key != verb.key(field):
                    raise Skipped
                values[name] = secret.meaning.value
        self.derived = ()
        return (yield from super()._write(verb, subject._replace(values=values), first))
