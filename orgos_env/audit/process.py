"""Solving episodes in another process, under another hash seed."""

import json
import os
import pickle
import pkgutil
import subprocess
import sys
from collections.abc import Sequence

from orgos_env.audit.checks import fingerprint
from orgos_env.core import Episode, EpisodeKey, Simulator

_CHILD = f"import json, sys; sys.path[:] = json.loads(input()); from {__name__} import answer; answer()"


class Unreachable(Exception):
    """The other process could not load the environment's class."""


def fingerprints_elsewhere(env_class: type, keys: Sequence[EpisodeKey]) -> dict[EpisodeKey, str]:
    name = f"{env_class.__module__}:{env_class.__qualname__}"
    try:
        pickled = pickle.dumps(env_class)  # By name, unless the class was made at run time and says how.
    except (pickle.PicklingError, AttributeError, TypeError):
        pickled = b""
    local = env_class.__module__ == "__main__" or "<locals>" in name
    advice = f"Another process cannot import {name}. Define it at the top of a module."
    if local and not pickled:
        raise Unreachable(advice)
    keys = keys[::-1]  # So that what one episode leaves behind for the next shows too.
    child = subprocess.run(
        [sys.executable, "-c", _CHILD],
        input=f"{json.dumps(list(map(str, sys.path)))}\n{json.dumps([name, pickled.hex(), keys])}\n",
        env=os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if child.returncode:
        cause = child.stderr.strip().rpartition("\n")[2] or f"exit status {child.returncode}"
        raise Unreachable(advice if local else f"Another process cannot import {name}: {cause}")
    # The environment's own code may have printed before the answer.
    return dict(zip(keys, json.loads(child.stdout.splitlines()[-1]), strict=True))


def answer() -> None:
    """The other process's side."""
    name, pickled, keys = json.loads(input())
    simulator = (pickle.loads(bytes.fromhex(pickled)) if pickled else pkgutil.resolve_name(name)).simulator
    print(f"\n{json.dumps([_solve(simulator, EpisodeKey(*key)) for key in keys])}")


def _solve(simulator: Simulator, key: EpisodeKey) -> str:
    try:
        episode = Episode(simulator, key)
        return fingerprint(episode.play(episode.reference()))
    except Exception as error:
        return repr(error)
