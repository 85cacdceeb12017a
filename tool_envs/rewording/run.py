"""Asking the model, and writing what is kept."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import tomlkit

from orgos_env.core.result import UNSHOWABLE, echo
from orgos_env.core.thinking import split_thinking
from tool_envs.errors import UsageError
from tool_envs.evaluation.threaded import PolicyError, ThreadedPolicy
from tool_envs.records import write_atomic
from tool_envs.records.files import expand
from tool_envs.rewording.sources import Rewrites, of_domain, of_tool_list
from tool_envs.tools.lists import is_tool_list

_LONGEST_REPLY = 600


class Reworded(NamedTuple):
    path: Path
    kept: int
    asked: int


def reword(
    file: str,
    policy: ThreadedPolicy,
    count: int,
    seed: int,
    at_once: int,
    progress: Callable[[int, int], None],
) -> Reworded:
    """What has been kept is written even if the run is cut short."""
    path, document, rewrites = _rewrites(file, count, seed)

    def ask(prompt: str) -> str:
        try:
            reply = policy.conversation()([{"role": "user", "content": prompt}], [])
        except PolicyError:
            return ""
        return "" if reply.cut else _one_line(reply.message.get("content") or "")

    kept, pool = 0, ThreadPoolExecutor(at_once)
    try:
        for done, reply in enumerate(pool.map(ask, [each.prompt for each in rewrites])):
            kept += bool(reply) and rewrites[done].keep(reply)
            progress(done + 1, len(rewrites))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        if kept:
            write_atomic(path, tomlkit.dumps(document))
    return Reworded(path, kept, len(rewrites))


def _rewrites(file: str, count: int, seed: int) -> Rewrites:
    if is_tool_list(file):
        return of_tool_list(file, count, seed)
    if file.lower().endswith(".toml"):
        return of_domain(expand(file), count)
    raise UsageError(f"{echo(file)} is neither a tool list nor a domain file. Give the path of one.")


def _one_line(reply: str) -> str:
    """It is empty if the model has said more than the wording."""
    text = split_thinking(reply)[1].strip()
    text = text[1:-1] if text.startswith('"') and text.endswith('"') and text.count('"') == 2 else text
    return "" if len(text) > _LONGEST_REPLY or UNSHOWABLE.search(text) else text
