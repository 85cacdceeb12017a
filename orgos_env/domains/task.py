"""The tasks: each is a label for the requests that one kind of part leads."""

from collections.abc import Collection, Mapping

from orgos_env.core import Action, Draw, EpisodeKey, Steps, Task
from orgos_env.domains.api.common import CloseRequest
from orgos_env.domains.api.deriving import Api
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.composing import compose
from orgos_env.domains.play.plan import Plan
from orgos_env.domains.solution.wire import Given, Wire
from orgos_env.domains.state import DomainState

TASKS = {
    "act": "Find a record and change it, or make one.",
    "answer": "Find something out and report it.",
    "sweep": "Do the same to every record that fits.",
    "policy": "Do work that a page of the handbook decides.",
    "clarify": "Do work for which the requester must be asked something.",
    "chain": "Do work that builds on an earlier step.",
}
# A task is on offer if so many requests come of so few attempts. An episode then has all the attempts it may need.
_PROOFS, _TRIAL_ATTEMPTS, _ATTEMPTS = 3, 40, 5000


class DomainTask(Task):
    def __init__(self, name: str, api: Api, difficulties: Mapping[str, Difficulty]) -> None:
        self.name, self.__doc__, self._api, self._difficulties = name, TASKS[name], api, difficulties
        self._offers: dict[str, bool] = {}

    def offers(self, difficulty: str) -> bool:
        if difficulty not in self._offers:
            self._offers[difficulty] = self._has_material(self._difficulties[difficulty])
        return self._offers[difficulty]

    def _has_material(self, level: Difficulty) -> bool:
        draw, left = Draw("trial", self.name), _TRIAL_ATTEMPTS
        for proof in range(_PROOFS):
            transfer = proof == _PROOFS - 1
            if transfer and level.reaches("hard"):  # It needs a reserved combination of parts, which is rare.
                left += _TRIAL_ATTEMPTS
            request, spent = compose(self._api.domain, level, self.name, draw, transfer, left, trial=True)
            if not request:
                return False
            left -= spent
        return True

    def build(self, key: EpisodeKey) -> DomainState:
        domain, level = self._api.domain, self._difficulties[key.difficulty]
        draw = Draw(domain.name, *key[1:])
        request, _ = compose(domain, level, self.name, draw, key.split == "transfer", _ATTEMPTS)
        if not request:
            raise RuntimeError(f"No request could be drawn for {key}.")
        return DomainState(Plan(self._api, request, draw), self.name)

    def solve(self, given: Given) -> Steps:
        return Wire(given).solve()

    def operations(self, difficulty: str) -> Collection[str]:
        api, level = self._api, self._difficulties[difficulty]
        if level.has_rules:
            return [*api.catalog]
        tools: list[type[Action]] = [
            *api.lists.values(),
            *api.reads.values(),
            *api.operations.values(),
            CloseRequest,
        ]
        return [tool.operation for tool in tools]
