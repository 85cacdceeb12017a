"""`orgos reword`."""

import shlex
from typing import Annotated

import typer

from tool_envs.cli import model_options, options
from tool_envs.cli.terminal import progress, say

_MOST_TOKENS = 4096


def reword(
    file: Annotated[str, typer.Argument(help="A tool list, or a domain file.")],
    model: Annotated[str, typer.Option(help="The model's name on the server.")],
    base_url: Annotated[
        str | None, typer.Option(help="An OpenAI-compatible server. By default, OpenAI's.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=50, help="Rewrites to ask for, of each request.")] = 5,
    seed: options.Seed = 0,
    concurrency: Annotated[int, typer.Option(min=1, max=64, help="Requests at once.")] = 4,
    max_new_tokens: Annotated[
        int, typer.Option(min=1, help="Tokens in a reply, with any thinking.")
    ] = _MOST_TOKENS,
    api_key_env: model_options.KeyVariable = None,
) -> None:
    """Have a model add wordings to a tool list's side file, or to a domain file. Each must keep every value."""
    from tool_envs import rewording
    from tool_envs.evaluation import OpenAIPolicy

    key = model_options.key_in(api_key_env)
    policy = OpenAIPolicy(model, base_url=base_url, api_key=key, max_new_tokens=max_new_tokens)
    with progress("Rewording") as tick:
        path, kept, asked = rewording.reword(file, policy, count, seed, concurrency, tick)
    if not kept:
        say(f"None of the {asked} rewrites kept every value, so nothing was written. Try a stronger model.")
        raise typer.Exit(1)
    say(f"Added {kept} of {asked} rewrites to {path}. Their values were checked, but not their sense.")
    say(f"Read them, then run: orgos check {shlex.quote(file)}")
