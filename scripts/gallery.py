"""The entries of docs/gallery.md."""

import textwrap

from orgos_env.domains import COMMON_TOOLS, domain_env, list_domains
from tool_envs.tools.domains import request_of

_WIDTH = 110


def entry(name: str, position: int) -> str:
    env_class = domain_env(name)
    simulator = env_class.simulator
    tools = [f"`{tool}`" for tool in simulator.catalog if tool not in COMMON_TOOLS]
    tasks = list(simulator.tasks.values())
    turn = position % len(tasks)
    level = "medium" if any(task.offers("medium") for task in tasks) else "direct"
    task = next(task.name for task in (*tasks[turn:], *tasks[:turn]) if task.offers(level))
    request = "\n".join(
        textwrap.fill(line, _WIDTH) for line in request_of(simulator, 0, task, level).splitlines()
    )
    return (
        f"<details><summary><code>{name}</code>: {env_class.about}</summary>\n\n"
        f"{', '.join(tools)}\n\n"
        f"`orgos play --env {name} --task {task} --difficulty {level}`\n\n"
        f"```text\n{request}\n```\n\n</details>"
    )


def gallery(*, held_out: bool) -> str:
    names = list_domains(held_out)
    tools = sum(len(domain_env(name).simulator.catalog) - len(COMMON_TOOLS) for name in names)
    opening = f"{len(names)} domains, with {tools:,} tools of their own."
    return "\n\n".join([opening, *(entry(name, position) for position, name in enumerate(names))])
