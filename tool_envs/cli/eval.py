"""`orgos eval`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from tool_envs.cli import options
from tool_envs.cli.scores import print_summary
from tool_envs.cli.terminal import progress, say
from tool_envs.errors import UsageError
from tool_envs.evaluation import evaluate
from tool_envs.evaluation.folder import refuse_used
from tool_envs.evaluation.named import NAMES, named_policy
from tool_envs.evaluation.plan import Plan
from tool_envs.evaluation.rollout import Protocol
from tool_envs.tools import EnvSpec, task_names, tool_class

_REQUESTS_AT_ONCE = 4


def evaluate_policy(
    policy: Annotated[str, typer.Option(help=f"{NAMES}.")],
    episodes: options.Episodes = 20,
    out: Annotated[Path | None, typer.Option(help="The folder for the episodes and their summary.")] = None,
    env: options.Env = "orgos",
    tasks: options.Tasks = None,
    tools: Annotated[
        list[str] | None,
        typer.Option(help="all (the default), tasks for those that the tasks need, or a name. Repeatable."),
    ] = None,
    difficulties: Annotated[list[str] | None, options.DIFFICULTY] = None,
    split: options.Split = "test",
    seed: options.Seed = 0,
    trials: Annotated[int, typer.Option(min=1, help="Samples of each episode.")] = 1,
    resume: Annotated[bool, typer.Option("--resume", help="Complete the evaluation in --out.")] = False,
    protocol: Annotated[Protocol, typer.Option(help="json suits a model without tool calling.")] = "tools",
    temperature: Annotated[float, typer.Option(min=0, help="0 takes the likeliest token.")] = 1.0,
    max_new_tokens: Annotated[int | None, typer.Option(min=1, help="The most tokens in one reply.")] = None,
    concurrency: Annotated[
        int | None, typer.Option(min=1, help="Episodes at once. By default 64 for hf: and 4 for openai:.")
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(help="openai: the server, as in http://HOST:PORT/v1.")
    ] = None,
    timeout: Annotated[float, typer.Option(max=86400, help="openai: seconds to wait for a reply.")] = 120.0,
    retries: Annotated[int, typer.Option(min=0, help="openai: repeats of a failed request.")] = 4,
) -> None:
    """Score a policy, with 95% intervals.

    By default it plays every task at medium. Repeat --difficulty to play --episodes of each.
    """
    selection: dict[str, Any] = {
        "episodes": episodes,
        "trials": trials,
        "tasks": tasks,
        "difficulty": difficulties or DEFAULT_DIFFICULTY,
        "split": split,
        "seed": seed,
    }
    # Loading a model can take minutes, so these mistakes are found first.
    factory = _offering(env, tools or ["all"], tasks)
    plan = Plan(factory, **selection)
    if out and not resume:
        refuse_used(out)

    settings: dict[str, Any] = {"temperature": temperature, "max_new_tokens": max_new_tokens}
    if policy.startswith("openai:"):
        settings |= {"base_url": base_url, "timeout": timeout, "retries": retries}
    elif base_url:
        raise UsageError("--base-url goes with --policy openai:MODEL.")
    elif concurrency:
        settings["batch_size"] = concurrency
    player = named_policy(policy, **settings)
    with progress("Evaluating") as tick:
        summary = evaluate(
            player,
            factory,
            **selection,
            concurrency=concurrency or _REQUESTS_AT_ONCE,
            out=out,
            protocol=protocol,
            resume=resume,
            progress=tick,
        )
    again = " Play them again with --resume." if out else ""
    if not summary.episodes:
        raise UsageError(
            f"The policy failed in all {summary.policy_errors} trials, so none has a score.{again}"
        )
    print_summary(summary)
    if summary.policy_errors:
        share = f"{summary.policy_errors} of {len(plan)}"
        say(f"The policy failed in {share} trials, which the figures leave out.{again}")
    if out:
        say(f"Saved in {out}")


def _offering(env: str, tools: list[str], tasks: list[str] | None) -> EnvSpec:
    """The simulator with the tools that a recipe's `tools` would give it."""
    if tools == ["all"]:
        return env
    if tools == ["tasks"]:
        return tool_class(env).configure(tasks=tasks or task_names(env))
    return tool_class(env).configure(tools=tools)
