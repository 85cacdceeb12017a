"""From solved episodes to demonstrations: which tools are shown, and what is said."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from orgos_env.core import Draw, EpisodeKey
from tool_envs.chat import Message, said, with_system_prompt
from tool_envs.data.parallel import in_turns
from tool_envs.data.recoveries import with_recoveries
from tool_envs.data.reply import apology, first, only_speaks
from tool_envs.data.solution import SolvedEpisode
from tool_envs.data.system_prompts import SystemPrompts
from tool_envs.data.variety import Variety
from tool_envs.data.withholding import bystanders
from tool_envs.records import Row
from tool_envs.rows import key_columns
from tool_envs.tools import Factory, simulator_of, tool_schemas


class Setting(NamedTuple):
    """What the rows of a bundle share.

    Attributes:
        in_words: Whether the tool that takes the answer is hidden, so that the last reply alone gives it.
        first_reply: Whether the rows end after their first calls.
    """

    shown: Sequence[str]
    system_prompt: str
    in_words: bool
    first_reply: bool


class Demonstrator:
    """Writes the rows of one simulator."""

    def __init__(self, factory: Factory, variety: Variety) -> None:
        self._tools, self._variety = factory(), variety
        self._schemas = {schema["function"]["name"]: schema for schema in tool_schemas(self._tools)}
        self._prompts = SystemPrompts(self._tools)
        catalog = simulator_of(self._tools).catalog
        if simulator_of(self._tools).chat:
            variety.check_chat()
        self._speaking = {name for name in catalog if only_speaks(catalog[name])}

    def solve(self, key: EpisodeKey) -> SolvedEpisode | None:
        """`None` if the reference solution is not worth imitating."""
        careless = Draw("careless", *key).chance(self._variety.careless)
        solution = SolvedEpisode(self._tools, key, careless=careless)
        return solution if self._is_worthy(solution) else None

    def solve_alike(self, key: EpisodeKey) -> list[SolvedEpisode]:
        """A bundle's conversations, if the task can draw several under one system prompt."""
        states = simulator_of(self._tools).tasks[key.task].build_alike(key, self._variety.requests)
        return [*filter(self._is_worthy, (SolvedEpisode(self._tools, key, state=each) for each in states))]

    def _is_worthy(self, solution: SolvedEpisode) -> bool:
        return not self._variety.flawless or bool(solution.actions and solution.score >= 1)

    def setting(self, solution: SolvedEpisode, refused: bool, draw: Draw) -> Setting | None:
        """One in which the request is served, or else refused. `None` if there is no such setting."""
        variety = self._variety
        first_reply = draw.chance(variety.first_reply_share)
        # A refusal makes no call, so it never shows the tool that takes the answer. If every other row did,
        # a model would learn to refuse whenever that tool is missing.
        in_words = refused or first_reply or (variety.no_tool_share > 0 and draw.chance(0.5))
        if not solution.work:
            in_words = first_reply = False
        names = [name for name in self._schemas if not (in_words and name in self._speaking)]
        if variety.tools is None:
            size = len(names)
        else:
            wanted = self._prompts.required.union(solution.needed).intersection(names)
            # A refusal has as many, or the number of tools would give it away.
            size = len(wanted) + draw.integer(0, variety.tools // 2 if first_reply else variety.tools)
            names = sorted(draw.shuffled(names), key=lambda name: name not in wanted)
        shown = [*islice(bystanders(solution, names) if refused else names, size)]
        if refused and not shown:
            return None
        prompt = self._prompts.beside(shown, first_reply or draw.chance(variety.other_prompt_share), draw)
        return Setting(
            shown if variety.tools is None else draw.shuffled(shown), prompt, in_words, first_reply
        )

    def serves(self, solution: SolvedEpisode, setting: Setting) -> bool:
        missing = set(solution.needed).difference(setting.shown)
        return not missing or (setting.in_words and bool(solution.work) and missing <= self._speaking)

    def served(self, solution: SolvedEpisode, setting: Setting, draw: Draw) -> Row:
        calls = solution.calls_with(setting.shown)
        parallel = draw.chance(self._variety.parallel_share)
        serial = solution.messages[: 2 * calls]
        turns = in_turns(solution.start, solution.trace[:calls], serial) if parallel else serial
        if setting.first_reply:
            return self._row(solution, setting, turns[:1])
        reply = solution.reply(calls, draw.choice if self._variety.phrases else first)
        return self._row(solution, setting, [*turns, reply])

    def conversation(self, solution: SolvedEpisode, draw: Draw) -> Row:
        """A whole chat, with all the tools. Its system prompt holds the policy, and so is always kept."""
        setting = Setting([*self._schemas], solution.opening[0]["content"], in_words=True, first_reply=False)
        share = self._variety.recovery_share
        turns = with_recoveries(solution, setting.shown, share, draw) if share else solution.completion
        row = self._row(solution, setting, turns)
        return row | {"turns": [turn.kind for turn in solution.start.chat.turns]}

    def refused(self, solution: SolvedEpisode, setting: Setting, draw: Draw) -> Row:
        reply = apology(type(solution.work[-1]), draw.choice if self._variety.phrases else first)
        return self._row(solution, setting, [said(reply)])

    def _row(self, solution: SolvedEpisode, setting: Setting, turns: list[Message]) -> Row:
        return {
            "messages": with_system_prompt(solution.opening, setting.system_prompt) + turns,
            "tools": [self._schemas[name] for name in setting.shown],
            **key_columns(solution.start.key, solution.start.simulator),
        }
