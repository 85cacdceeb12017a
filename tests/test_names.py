"""One name for each idea."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
SAME_IDEA = {
    *("App", "Case", "Desk", "Scene", "Workflow"),  # OrgOS's subclass the engine's.
    *("Given", "Level", "Wording", "Difficulty", "Plan", "Ledger"),  # Each kind of simulator has its own.
    *("World", "Change", "Operation", "Write", "Rule", "Sweep"),  # Likewise.
    *("AskRequester", "DeclineRequest"),  # A class names its tool, which several kinds of simulator offer.
    "OrgOSEnv",  # verifiers has an environment class of its own.
}


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in [*ROOT.glob("orgos_env/**/*.py"), *ROOT.glob("tool_envs/**/*.py")]:
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(str(path.relative_to(ROOT)))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1 and name not in SAME_IDEA} == {}
