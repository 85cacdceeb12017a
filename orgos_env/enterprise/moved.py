"""Released import paths under `orgos_env.enterprise` whose code lives elsewhere."""

import sys
from importlib import import_module
from types import ModuleType

_HOMES = {
    "blockers": ("engine.authoring.declining", "engine.authoring.remarks"),
    "briefing": ("engine.runtime.briefing",),
    "checks": ("engine.authoring.checks",),
    "clock": ("engine.data.clock",),
    "conduct": ("engine.runtime.conduct",),
    "difficulty": ("engine.authoring.difficulty",),
    "gateway": ("engine.runtime.gateway",),
    "grading": ("engine.runtime.grading",),
    "ledger": ("engine.runtime.ledger",),
    "operations": ("engine.data.operations",),
    "plan": ("engine.runtime.plan",),
    "schema": ("engine.runtime.schema", "engine.authoring.names"),
    "state": ("enterprise.env",),
    "task": ("enterprise.env",),
    "workflows.inbox": ("engine.authoring.inbox",),
    "world": ("engine.data.world",),
}


def register() -> None:
    """Make each path importable, without a file for each."""
    for old, homes in _HOMES.items():
        path = f"orgos_env.enterprise.{old}"
        module, *others = (import_module(f"orgos_env.{home}") for home in homes)
        if others:
            parts, module = (module, *others), ModuleType(path)
            vars(module).update(item for part in parts for item in vars(part).items() if item[0][0] != "_")
        sys.modules[path] = module
        parent, _, name = path.rpartition(".")
        setattr(sys.modules[parent], name, module)
