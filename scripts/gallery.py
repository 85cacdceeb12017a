"""The entries of docs/gallery.md, and the samples of docs/domains.md and the README."""

import textwrap

from orgos_env.core import Episode, Simulator
from orgos_env.domains import COMMON_TOOLS, domain_env, list_domains
from tool_envs.tools.domains import request_of

_WIDTH = 110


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
    """The shortest of the hotel's first episodes in which two guests have the name that the request gives."""
    simulator = domain_env("hotel").simulator
    episodes = (Episode(simulator, simulator.key(seed, "clarify", "easy")) for seed in range(300))
    asking = (each.play(each.reference()) for each in episodes if "asking which" in each.state.tags)
    named = [each for each in asking if "the guest from" in each.trace[1].message]
    shortest = min(
        (each for each in named if "single write" in each.state.tags), key=lambda each: len(each.render())
    )
    calls = shortest.render().removeprefix(shortest.state.briefing).replace("},{", "},\n          {")
    request = request_of(simulator, shortest.key.seed, "clarify", "easy")
    return "\n".join(["```text", request, "", *filter(None, calls.splitlines()), "```"])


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
