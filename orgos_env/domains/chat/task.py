"""The one task of a domain's chat, and its reference solution."""

from collections.abc import Collection, Mapping
from itertools import groupby

from orgos_env.core import Calls, Draw, EpisodeKey, Say, Steps, Task
from orgos_env.domains.api.deriving import Api
from orgos_env.domains.chat.expecting import expected
from orgos_env.domains.chat.script import ChatScript
from orgos_env.domains.chat.state import ChatGiven, DomainChatState
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.conversing import converse, topic_level
from orgos_env.domains.grammar.program import Page, Secret, Subject
from orgos_env.domains.grammar.solving.desk import Skipped
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.solution.wire import Given, Wire


class ChatTask(Task):
    """Talk with a colleague, and do what can be done."""

    name = "conversation"

    def __init__(self, api: Api, difficulties: Mapping[str, Difficulty]) -> None:
        self._api, self._difficulties = api, difficulties

    def build(self, key: EpisodeKey) -> DomainChatState:
        return self.build_alike(key, 1)[0]

    def build_alike(self, key: EpisodeKey, count: int) -> list[DomainChatState]:
        domain, level = self._api.domain, self._difficulties[key.difficulty]
        draw, scripts = Draw(*key), list[ChatScript]()
        for outline in converse(domain, level, draw, key.split == "transfer", count):
            scripts.append(ChatScript(self._api, outline, draw, like=scripts[0] if scripts else None))
        return [DomainChatState(script, topic_level(level).step_limit) for script in scripts]

    def solve(self, given: ChatGiven) -> Steps:
        script = given.script
        for _, turns in groupby(
            range(given.first, len(script.exchanges)), lambda at: script.exchanges[at].topic
        ):
            yield from _TopicWire(script, [*turns]).solve()

    def operations(self, difficulty: str) -> Collection[str]:
        return [*self._api.catalog]


class _TopicWire(Wire):
    """It has the policy from the prompt, and stops to reply wherever a turn ends."""

    def __init__(self, script: ChatScript, turns: list[int]) -> None:
        program = script.exchanges[turns[0]].plan.scene.program
        super().__init__(Given(script.api, program, script.today))
        self._script, self._turns = script, turns

    @property
    def _kind(self) -> str:
        return self._script.exchanges[self._turns[0]].turn.kind

    def solve(self) -> Steps:
        if self._kind != "no_call":
            for step in range(len(self.program.clauses)):
                yield from self.run(step)
        while self._turns:
            yield from self._reply()

    def _reply(self) -> Steps:
        yield Say(text=expected(self._script, self._turns.pop(0)).example)

    def _ask(self, name: str) -> Calls[Secret]:
        if self._kind == "ask":
            yield from self._reply()
        return self.program.secrets[0]

    def _write(self, verb: Verb, subject: Subject, first: object) -> Calls[str]:
        if self._kind == "confirm":
            yield from self._reply()
        if self._kind == "no_call":
            raise Skipped
        return (yield from super()._write(verb, subject, first))

    def _search(self, verb: Verb) -> Calls[list[Page]]:
        return [page for page in self.program.pages if page.verb is verb]
        yield

    def _read_page(self, page: Page) -> Calls[None]:
        yield from ()
