"""`orgos check` on a list of tools."""

import textwrap

from orgos_env.core import Draw, Episode, Simulator
from orgos_env.core.result import to_text
from orgos_env.core.simulator import DEFAULT_SPLIT
from tool_envs.cli.audit import run_and_print
from tool_envs.cli.terminal import say, some, table
from tool_envs.errors import user_options
from tool_envs.tools.lists import list_classes, list_path, read_tool_list, side_path

_WIDTH, _MOST_AUDITED = 100, 5


def check_tool_list(file: str, samples: int, episodes: int, seed: int) -> None:
    tools, sets = read_tool_list(file), list_classes(file)
    side, total = side_path(list_path(file)), len(tools.tools) + len(tools.left_out)
    say(f"{tools.name}: tasks for {len(tools.tools)} of {total} tools, in {len(sets)} sets of alike tools.")
    say(
        f"The side file is {side}." if side.exists() else f"Values and wordings of your own can go in {side}."
    )
    if tools.left_out:
        say()
        table(["left out", "why"], tools.left_out)
    if guessed := [f"{tool.name}.{name}" for tool in tools.tools for name in tool.guessed]:
        say(f"\nThese arguments get code names until the side file has `values` for them: {some(guessed)}.")
    shuffled = Draw("check", seed).shuffled(sets)
    for at, level in enumerate(sets[0].simulator.difficulties):
        for number in range(seed, seed + samples):
            _print_sample(shuffled[(at * samples + number) % len(sets)].simulator, level, number)
    if episodes:
        say()
        audited = shuffled[:_MOST_AUDITED]
        run_and_print(
            {each: [*each.simulator.tasks] for each in audited},
            None,
            DEFAULT_SPLIT,
            seed,
            episodes,
            strict=True,
        )
        if len(sets) > _MOST_AUDITED:
            say(f"That was {_MOST_AUDITED} of the sets. `orgos audit --env` takes them all.")


def _print_sample(simulator: Simulator, level: str, seed: int) -> None:
    """Each message of the user's, with the calls that it asks for."""
    with user_options():
        episode = Episode(simulator, simulator.key(seed, None, level))
    say(f"\n--env {simulator.name} --difficulty {level} --seed {seed}")
    steps = iter(episode.fork().play(episode.reference()).trace)
    for turn in episode.chat.turns:
        say(
            textwrap.fill(
                f"  [{turn.kind}] {turn.message}", _WIDTH, subsequent_indent="  ", break_on_hyphens=False
            )
        )
        for action, _, _ in steps:
            if not action or simulator.catalog.get(action.operation) is not type(action):
                break
            say(f"    > {action.operation} {to_text(action.arguments())}")
