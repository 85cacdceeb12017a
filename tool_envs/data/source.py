"""The stored episodes that may become training data."""

import copy
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeAlias

from orgos_env.core.identity import identity_of
from tool_envs.chat import Message, function_of, renderable
from tool_envs.data.prompts import reprompted, rows_of
from tool_envs.data.reserved import Reserve, is_held_out, spoiling
from tool_envs.errors import UsageError
from tool_envs.records import EpisodeRecord, Settings, layout, read_episodes, read_json
from tool_envs.records.files import expand, find, plain_name
from tool_envs.rows import Factories, key_columns
from tool_envs.sampling import EnvMix
from tool_envs.tools import Factory, Schema, simulator_of, tool_schemas

Paths: TypeAlias = Path | str | Iterable[Path | str]

_SENT = ("role", "content", "reasoning_content", "name", "tool_calls")


class Try:
    """A stored episode with a score, or one turn of it, and what its evaluation's settings add to it."""

    def __init__(self, record: EpisodeRecord, factory: Factory, options: dict[str, Any]) -> None:
        self.record, self.factory, self._options = record, factory, options
        self.columns = key_columns(record.key, simulator_of(factory))
        self.score, self.success = record.score or 0.0, bool(record.success)
        self.turn = self._start = 0
        # A chat may have ended before its last turn.
        self.turns = (
            list(record.turns[: record.verdicts[-1].turn + 1]) if record.turns and record.verdicts else []
        )

    def parts(self) -> Iterator["Try"]:
        """The episode, or each turn that a chat reached. A pass scores 1, halved by each needless question."""
        if not self.turns:
            yield self
        for verdict, following in zip_longest(verdicts := self.record.verdicts or (), verdicts[1:]):
            part = copy.copy(self)
            part.messages = self.messages[: following.start if following else None]
            part.turn, part._start = verdict.turn, verdict.start or 0
            asked = sum(message["role"] == "user" for message in part.messages[part._start + 1 :])
            part.score, part.success = verdict.passed * 0.5**asked, verdict.passed
            part.columns = self.columns | {"turn": verdict.turn, "kind": verdict.kind}
            yield part

    @property
    def opening(self) -> list[Message]:
        """The messages before its first reply. Without a reply there is nothing to learn, and so no opening."""
        replies = (at for at, each in enumerate(self.messages) if each.get("role") == "assistant")
        return self.messages[: next((at for at in replies if at >= self._start), 0)]

    @cached_property
    def messages(self) -> list[Message]:
        """In the form that chat templates take, without what only one server understands."""
        return [renderable(self._portable(message)) for message in self.record.messages]

    @property
    def tools(self) -> list[Schema]:
        """Those that the policy was shown."""
        names = self._options.get("tools", {}).get(self.record.env)
        return [each for each in tool_schemas(self.factory) if not names or each["function"]["name"] in names]

    @property
    def prompt(self) -> list[Message]:
        """As `make_dataset` gives it, with the system prompt that the policy had."""
        messages: list[Message] = rows_of(self.factory(), self.record.key)[self.turn]["prompt"]
        text = self._options.get("system_prompt", {}).get(self.record.env)
        return messages if text is None else reprompted(messages, text, bool(self.turns))

    def _portable(self, message: Message) -> Message:
        kept = {name: message[name] for name in _SENT if message.get(name) is not None}
        if calls := kept.pop("tool_calls", None):
            kept["tool_calls"] = [{"type": "function", "function": dict(function_of(call))} for call in calls]
            if self._options.get("protocol") == "json":
                kept["content"] = ""  # It is the same call, as text.
        return kept


def tries(paths: Paths, env: EnvMix | None, allow: Iterable[str]) -> Iterator[Try]:
    """Stream the scored episodes. Those that are meant for testing are left out, unless `allow` names them."""
    reserve = Reserve(allow)
    factories, barred, kept = Factories(env), Counter[frozenset[str]](), 0
    for path in [paths] if isinstance(paths, str | Path) else paths:
        options = _options(expand(path))
        for record in read_episodes(path):
            if record.score is None:
                continue
            factory = factories.of(record.env, record.identity)
            if names := reserve.bars(record.split, is_held_out(factory)):
                barred[frozenset(names)] += 1
                continue
            if change := record.identity.change_to(identity_of(simulator_of(factory))):
                raise UsageError(f"{path} was played on {change}. Give that one as env, or evaluate again.")
            kept += 1
            yield Try(record, factory, options)
    if barred:
        problem = f"{barred.total()} episodes are {spoiling(sorted(frozenset().union(*barred)))}"
        if not kept:
            raise UsageError(f"All {problem}")
        warnings.warn(f"Left out: {problem}", stacklevel=2)


def _options(path: Path) -> dict[str, Any]:
    folders = [path, *(layout.stage_folder(path, stage) for stage in layout.STAGES)]
    if plain_name(path) == layout.EPISODES:
        folders = [path.parent]
    found = (file for folder in folders if (file := find(folder / layout.SETTINGS)))
    return next((read_json(file, Settings).options for file in found), {})
