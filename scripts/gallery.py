"""The entries of docs/gallery.md, and the samples of docs/domains.md and the README."""

import textwrap
from itertools import islice

from orgos_env.core import Episode, Say, Simulator
from orgos_env.core.result import to_text
from orgos_env.domains import COMMON_TOOLS, domain_env, list_domains
from tool_envs.tools.domains import request_of

_WIDTH = 110
_SHOWN_TURNS = (["ask", "act", "forbidden"], ["ask", "act", "answer"])


def _quoted(simulator: Simulator, task: str, level: str) -> str:
    lines = request_of(simulator, 0, task, level).splitlines()
    return "\n".join(["```text", *(textwrap.fill(line, _WIDTH) for line in lines), "```"])


def requests(name: str) -> str:
    """One at each difficulty."""
    simulator = domain_env(name).simulator
    cells = zip(("act", "answer", "sweep", "policy", "clarify", "chain"), simulator.difficulties, strict=True)
    return "\n\n".join(
        f"<details><summary><code>{task}</code> at <code>{level}</code>, in <code>{name}</code></summary>\n\n"
        f"{_quoted(simulator, task, level)}\n\n</details>"
        for task, level in cells
    )


def transcript() -> str:
    """The shortest of the hotel's first chats in which the agent must ask, act, and then decline or answer."""
    simulator = domain_env("hotel.chat").simulator
    episodes = (Episode(simulator, simulator.key(seed, None, "easy")) for seed in range(600))
    fitting = (each for each in episodes if [turn.kind for turn in each.chat.turns] in _SHOWN_TURNS)
    episode = min((each.play(each.reference()) for each in fitting), key=lambda each: len(each.render()))
    messages = (turn.message for turn in episode.chat.turns)
    lines = [("System", episode.chat.system_prompt), ("User", next(messages))]
    for action, result, _ in episode.trace:
        if isinstance(action, Say):
            lines += [("Agent", action.text), *(("User", message) for message in islice(messages, 1))]
        elif action:
            result = result if len(result) < _WIDTH - 8 else f"{result[: _WIDTH - 11]}..."
            lines += [("Call", f"{action.operation} {to_text(action.arguments())}"), ("Result", result)]
    return "\n".join(["```text", *(_labelled(*line) for line in lines), "```"])


def _labelled(speaker: str, text: str) -> str:
    lines = [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, _WIDTH - 8)]
    return f"{speaker:8}" + f"\n{'':8}".join(lines)


def entry(name: str, position: int) -> str:
    env_class = domain_env(name)
    simulator = env_class.simulator
    tools = [f"`{tool}`" for tool in simulator.catalog if tool not in COMMON_TOOLS]
    tasks = list(simulator.tasks.values())
    turn = position % len(tasks)
    level = "medium" if any(task.offers("medium") for task in tasks) else "direct"
    task = next(task.name for task in (*tasks[turn:], *tasks[:turn]) if task.offers(level))
    return (
        f"<details><summary><code>{name}</code>: {env_class.about}</summary>\n\n"
        f"{', '.join(tools)}\n\n"
        f"`orgos play --env {name} --task {task} --difficulty {level}`\n\n"
        f"{_quoted(simulator, task, level)}\n\n</details>"
    )


def gallery(*, held_out: bool) -> str:
    names = list_domains(held_out)
    tools = sum(len(domain_env(name).simulator.catalog) - len(COMMON_TOOLS) for name in names)
    opening = f"{len(names)} domains, with {tools:,} tools of their own."
    return "\n\n".join([opening, *(entry(name, position) for position, name in enumerate(names))])
