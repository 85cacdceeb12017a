"""Fill the generated parts of the pages under docs/ from the code."""

import re
from pathlib import Path

from orgos_env.core import Action, Episode, Simulator
from scripts import reference
from scripts.gallery import gallery, requests, transcript
from tool_envs import FACTORIES
from tool_envs.tools.method import call_form, describe

DOCS = Path(__file__).parents[1] / "docs"
SHOWN_CALLS = 14


def values(action: type[Action]) -> str:
    enumerated = {**action.choices, **getattr(action, "takes", {})}
    return "<br>".join(
        f"`{name}`: {', '.join(choices) or ('an id' if name.endswith('_id') else 'an email')}"
        for name, choices in enumerated.items()
    )


def operations(simulator: Simulator) -> str:
    lines = ["`?` marks an optional argument."]
    for app in dict.fromkeys(action.app for action in simulator.catalog.values()):
        lines += ["", f"| {app.title() if app else 'Operation'} | Does | Values |", "|---|---|---|"]
        lines += [
            f"| `{call_form(action)}` | {describe(action)[0]} | {values(action)} |"
            for action in simulator.catalog.values()
            if action.app == app
        ]
    return "\n".join(lines)


def sample(simulator: Simulator, task: str) -> str:
    episode = Episode(simulator, simulator.key(0, task))
    calls = len(episode.play(episode.reference()).trace)
    episode.trace = episode.trace[:SHOWN_CALLS]
    rest = f"\n\n... and {calls - SHOWN_CALLS} more calls" if calls > SHOWN_CALLS else ""
    summary = f"<summary><code>{task}</code>: {simulator.tasks[task].description}</summary>"
    return f"<details>{summary}\n\n```text\n{episode.render()}{rest}\n```\n\n</details>"


def samples(simulator: Simulator) -> str:
    opening = "Seed 0 at `medium`, played by the reference solution."
    return "\n\n".join([opening, *(sample(simulator, task) for task in simulator.tasks)])


def filled(path: Path, parts: dict[str, str]) -> str:
    return re.sub(
        r"(<!-- generated: (\w+) -->\n).*?(<!-- end generated -->)",
        lambda block: f"{block[1]}{parts[block[2]]}\n{block[3]}",
        path.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


def pages() -> dict[Path, str]:
    """Each page as it should be."""
    parts = {"gallery": {"suite": gallery(held_out=False), "held_out": gallery(held_out=True)}}
    parts["domains"] = {"requests": requests("hotel")}
    parts["reference"] = {
        "commands": reference.commands(),
        "recipe": reference.recipe_keys(),
        "functions": reference.functions(),
        "subclasses": reference.subclasses(),
        "traps": reference.traps(),
    }
    for name, tools in FACTORIES.items():
        simulator = tools.env_class.simulator
        parts[name] = {"operations": operations(simulator), "samples": samples(simulator)}
    paths = {DOCS / f"{name}.md": own for name, own in parts.items()}
    paths[DOCS.parent / "README.md"] = {"transcript": transcript()}
    return {path: filled(path, own) for path, own in paths.items()}


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
