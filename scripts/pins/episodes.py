"""Pins of episodes: which task a seed gives, what the agent sees, and how it is graded.

A pin's `world` is a digest of all that the agent sees, and its `scores` one of the grades. `released` is the
revision at which it was last released.
"""

import hashlib
import json
from contextlib import suppress
from itertools import product
from operator import methodcaller
from pathlib import Path
from typing import Any

from orgos_env import OrgOSEnv, TrialAuditEnv, WorkloadEnv, reference_actions
from orgos_env.core import Action, Draw, Episode, Simulator, SimulatorEnv
from orgos_env.domains import domain_env, list_domains

FOLDER = Path(__file__).parents[2] / "tests" / "pins" / "episodes"
_IN_FULL = ("hotel", "physics_lab", "hotel.chat", "physics_lab.chat", "hotel.tools6.part1.chat")
PINNED: tuple[type[SimulatorEnv[Any]], ...] = (
    OrgOSEnv,
    TrialAuditEnv,
    WorkloadEnv,
    *map(domain_env, _IN_FULL),
)
DOMAINS = "domains"
"""The file with one pin for each built-in domain. All of them share a revision."""
FIXED_WORLDS = {"orgos"}
"""The simulators whose released worlds stay as they are at every revision. Only their scores may change."""

Pins = dict[str, dict[str, Any]]

_SEEDS = "bare seeds"
_SPLITS = ("train", "test", "transfer")


def read(name: str) -> Pins:
    path = FOLDER / f"{name}.json"
    return json.loads(path.read_text()) if path.exists() else {}


def write(name: str, pins: Pins) -> None:
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(pin)}" for key, pin in pins.items())
    (FOLDER / f"{name}.json").write_text(f"{{\n{lines}\n}}\n")


def current(env_class: Any, old: Pins) -> Pins:
    """The pins as the code stands."""
    simulator = env_class.simulator
    pins: Pins = {_SEEDS: {"released": None, "world": [simulator.key(seed).task for seed in range(40)]}}
    for task in simulator.tasks:
        for difficulty in simulator.difficulties:
            with suppress(ValueError):  # A task need not be offered at every difficulty.
                pins[f"{task}/{difficulty}"] = {"env": env_class(task, difficulty)}
    for name, pin in pins.items():
        before = old.get(name, {})
        if env := pin.pop("env", None):
            # Stored calls keep a world's digest apart from the reference solution and from random play.
            script = before.get("script") if _is_fixed(simulator, before) else None
            pin |= {"released": None, **_play(env, script or _script(env))}
        pin["released"] = before.get("released")
    return pins


def of_domains(old: Pins) -> Pins:
    """One pin for each built-in domain, from the reference's play of a few episodes."""
    pins = {}
    for name in list_domains():
        simulator, seen, grades = domain_env(name).simulator, [], []
        for difficulty, seed in product(("direct", "medium"), range(3)):
            task = next(filter(methodcaller("offers", difficulty), simulator.tasks.values()), None)
            if task:
                episode = Episode(simulator, simulator.key(seed, task.name, difficulty, _SPLITS[seed]))
                episode.play(episode.reference())
                seen.append([episode.state.briefing, [step.message for step in episode.trace]])
                grades.append([episode.grade().score, episode.grade().goals])
        release = old.get(name, {}).get("released")
        pins[name] = {"released": release, "world": _digest(seen), "scores": _digest(grades)}
    return pins


def released(pins: Pins, simulator: Simulator) -> Pins:
    return {name: pin | {"released": simulator.revision} for name, pin in pins.items()}


def breaks(simulator: Simulator, old: Pins, new: Pins) -> list[str]:
    """The changes that the simulator's revision does not allow."""
    problems = []
    for name, pin in old.items():
        if pin["released"] is None:
            continue
        changed = [part for part in ("world", "scores") if pin.get(part) != new.get(name, {}).get(part)]
        if name not in new:
            problems.append(f"{simulator.name} has lost {name}, which was released.")
        elif "world" in changed and simulator.name in FIXED_WORLDS:
            problems.append(f"{simulator.name}, {name}: the world has changed, which no revision allows.")
        elif changed and simulator.revision <= pin["released"]:
            problems.append(f"{simulator.name}, {name}: {' and '.join(changed)} changed. Raise the revision.")
    return problems


def _is_fixed(simulator: Simulator, pin: dict[str, Any]) -> bool:
    revision = pin.get("released")
    return revision is not None and (simulator.name in FIXED_WORLDS or simulator.revision <= revision)


def _script(env: Any) -> dict[str, Any]:
    """The reference's calls, and random ones to follow the first half of them."""
    observation, _ = env.reset(seed=7)
    solution, draw = reference_actions(env), Draw("digest", 7)
    for action in solution[: len(solution) // 2]:
        env.step(action)
    strays: list[Action] = []
    while len(strays) < 6 and not env.episode.done:
        strays.append(env.episode.random_action(draw))
        env.step(strays[-1])
    calls = {"solution": solution, "strays": strays}
    texts = {
        key: [f"{each.operation} {json.dumps(each.arguments())}" for each in calls[key]] for key in calls
    }
    return {"fields": list(type(observation).model_fields), **texts}


def _play(env: Any, script: dict[str, Any]) -> dict[str, Any]:
    seen: list[Any] = [
        env.reset(seed=seed, options={"split": split})[0].briefing for split in _SPLITS for seed in range(3)
    ]
    grades: list[Any] = []
    solution = script["solution"]
    for calls in (solution, [*solution[: len(solution) // 2], "? {}", *script["strays"]]):
        env.reset(seed=7)
        for name, _, arguments in (call.partition(" ") for call in calls):
            if not env.episode.done:
                before = env.grade.score
                observation, _, *ended, info = env.step({"operation": name, "args": arguments})
                seen.append([[getattr(observation, field) for field in script["fields"]], ended])
                grades.append([info["score"] - before, info["success"], info["breakdown"]])
        grade = env.grade
        grades.append([grade.score, grade.goals, grade.violations, grade.damage, grade.errors])
    return {"world": _digest(seen), "scores": _digest(grades), "script": script}


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]
