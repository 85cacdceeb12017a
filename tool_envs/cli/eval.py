"""`orgos eval`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from tool_envs.cli import model_options, options
from tool_envs.cli.benchmark import score_benchmark
from tool_envs.cli.scores import print_summary
from tool_envs.cli.terminal import progress, say, some
from tool_envs.errors import UsageError
from tool_envs.evaluation import bfcl, evaluate
from tool_envs.evaluation.folder import check_free
from tool_envs.evaluation.named import NAMES, as_policy
from tool_envs.evaluation.plan import make_plan
from tool_envs.evaluation.rollout import CallProtocol
from tool_envs.evaluation.trained import run_offer, with_run_model
from tool_envs.records.benchmark import Benchmark, Half
from tool_envs.records.files import expand
from tool_envs.sampling import tasks_of
from tool_envs.statistics import check_prices
from tool_envs.tools import Factory, suite, tool_class
from tool_envs.tools.sets import with_tools

_REQUESTS_AT_ONCE = 4
_FOR_BENCHMARKS = ("half", "share")
_FOR_EPISODES = (
    *("episodes", "env", "chat", "styles", "max_tools", "tasks", "tools", "difficulties", "split", "seed"),
    *("rows", "trials", "protocol", "system_prompt", "price_input", "price_output", "price_cached"),
)


def evaluate_policy(
    context: typer.Context,
    policy: Annotated[str, typer.Option(help=f"{NAMES}.")],
    episodes: options.EpisodesOption = 20,
    out: Annotated[
        Path | None, typer.Option(parser=expand, help="The folder for the episodes and their summary.")
    ] = None,
    env: options.Env = "orgos",
    chat: options.Chat = False,
    styles: options.Styles = 1,
    max_tools: options.MaxTools = None,
    tasks: options.Tasks = None,
    tools: Annotated[
        list[str] | None,
        typer.Option(help="all, tasks for those that the tasks need, or a name. Repeatable."),
    ] = None,
    difficulties: Annotated[list[str] | None, options.DIFFICULTY] = None,
    split: options.Split = "test",
    seed: options.Seed = 0,
    rows: Annotated[
        Path | None, typer.Option(parser=expand, help="Play the episodes that this file's rows name.")
    ] = None,
    trials: Annotated[int, typer.Option(min=1, help="Samples of each episode.")] = 1,
    resume: Annotated[bool, typer.Option("--resume", help="Complete the evaluation in --out.")] = False,
    protocol: Annotated[
        CallProtocol, typer.Option(help="json suits a model without tool calling.")
    ] = "tools",
    temperature: Annotated[float, typer.Option(min=0, help="0 takes the likeliest token.")] = 1.0,
    max_new_tokens: Annotated[int | None, typer.Option(min=1, help="The most tokens in one reply.")] = None,
    concurrency: Annotated[
        int | None, typer.Option(min=1, help="Episodes at once. By default 64 for hf: and 4 for openai:.")
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(help="openai: the server, as in http://HOST:PORT/v1.")
    ] = None,
    api_key_env: model_options.KeyVariable = None,
    timeout: Annotated[
        float, typer.Option(max=86400, help="openai: the most seconds for a request.")
    ] = 120.0,
    retries: Annotated[int, typer.Option(min=0, help="openai: repeats of a failed request.")] = 4,
    system_prompt: Annotated[str | None, typer.Option(help="In place of the default. '' for none.")] = None,
    chat_template_kwargs: model_options.TemplateKwargs = None,
    no_temperature: model_options.NoTemperature = False,
    top_p: model_options.TopP = None,
    reasoning_effort: model_options.ReasoningEffort = None,
    extra_body: model_options.ExtraBody = None,
    headers: model_options.Headers = None,
    price_input: Annotated[float | None, typer.Option(help="The price of a million prompt tokens.")] = None,
    price_output: Annotated[float | None, typer.Option(help="The price of a million reply tokens.")] = None,
    price_cached: Annotated[float | None, typer.Option(help="The price of a million cached tokens.")] = None,
    cpu_bf16: Annotated[
        bool, typer.Option("--cpu-bf16", help="hf: use bf16 on a CPU that has AVX-512 BF16.")
    ] = False,
    benchmark: Annotated[
        Benchmark | None, typer.Option(help="Score an outside benchmark's items, in place of episodes.")
    ] = None,
    half: Annotated[
        Half, typer.Option(help="The benchmark's even items, to choose settings on, or its odd ones.")
    ] = "development",
    share: Annotated[
        float, typer.Option(help="Of each category of that half. It is part of any larger share.")
    ] = 1.0,
) -> None:
    """Score a policy, with 95% intervals.

    By default it plays every task of orgos, or with --chat of the suite, at medium. Repeat --difficulty to play
    --episodes of each. It offers all the tools, but a model that a run saved gets those that it had there.

    With --benchmark, the default temperature is 0, and the default cap on a reply of hf: is 512 tokens.
    """
    _refuse_misplaced(context, benchmark)
    if not 0 < share <= 1:
        raise UsageError(f"--share must be above 0 and at most 1, not {share}.")
    policy = with_run_model(policy)
    if benchmark and options.is_default(context, "temperature"):
        temperature = 0
    if benchmark and policy.startswith("hf:"):
        max_new_tokens = max_new_tokens or bfcl.REPLY_TOKENS
    settings: dict[str, Any] = {"temperature": temperature, "max_new_tokens": max_new_tokens}
    if chat_template_kwargs is not None:
        settings["chat_template_kwargs"] = chat_template_kwargs
    served = {
        "base_url": base_url or None,
        "top_p": top_p,
        "reasoning_effort": reasoning_effort,
        "extra_body": extra_body,
    }
    flags = {"header": headers or None, "no_temperature": no_temperature or None, "api_key_env": api_key_env}
    if policy.startswith("openai:"):
        settings |= served | {
            "timeout": timeout,
            "retries": retries,
            "api_key": model_options.key_in(api_key_env),
            "headers": model_options.header_dict(headers),
        }
        if no_temperature:
            settings["temperature"] = None
    elif misplaced := _given(served | flags):
        raise UsageError(f"--{min(misplaced).replace('_', '-')} goes with --policy openai:MODEL.")
    elif concurrency:
        settings["batch_size"] = concurrency
    model_options.tune_torch()
    if benchmark:
        bfcl.load_bfcl()
        if out:
            bfcl.check_free(out, resume=resume)
        player = as_policy(policy, cpu_bf16=cpu_bf16, **settings)
        score_benchmark(player, half, share, out, resume, concurrency or _REQUESTS_AT_ONCE)
        return

    selection: dict[str, Any] = {
        "episodes": rows or episodes,
        "trials": trials,
        "tasks": tasks,
        "difficulty": difficulties or DEFAULT_DIFFICULTY,
        "split": split,
        "seed": seed,
    }
    env = options.chosen_env(context, env, chat)
    # Loading a model can take minutes, so these mistakes are found first.
    offer = None if tools else run_offer(policy)
    max_tools = max_tools or (offer.max_tools(suite(env, styles=styles)) if offer else None)
    factories = _offering(suite(env, styles=styles, max_tools=max_tools, chat=chat), tools or ["all"], tasks)
    plan = make_plan(factories, **selection)
    if offer and offer.tools.keys() & plan.factories.keys():
        factories = offer.factories(plan)
        say(f"The tools and the system prompt are those of {offer.run}. --tools chooses others.", error=True)
    if out:
        check_free(out, resume=resume)
    prices = _given({"input": price_input, "output": price_output, "cached": price_cached})
    if prices:
        check_prices(prices)

    player = as_policy(policy, cpu_bf16=cpu_bf16, **settings)
    with progress("Evaluating") as tick:
        summary = evaluate(
            player,
            factories,
            **selection,
            concurrency=concurrency or _REQUESTS_AT_ONCE,
            out=out,
            protocol=protocol,
            resume=resume,
            progress=tick,
            system_prompt=system_prompt,
            prices=prices or None,
        )
    again = " Play them again with --resume." if out else ""
    if not summary.episodes:
        raise UsageError(
            f"The policy failed in all {summary.policy_errors} trials, so none has a score.{again}"
        )
    print_summary(summary)
    if summary.policy_errors:
        failed = f"{summary.policy_errors} of {len(plan)}"
        say(f"The policy failed in {failed} trials, which the figures leave out.{again}")
        say(f"With those counted as 0, the mean score is {summary.mean_score_with_errors_as_zero:.3f}.")
    if plan.left_out:
        say(f"Left out, since they offer none of these tasks and difficulties: {some(plan.left_out)}.")
    if out:
        say(f"Saved in {out}")


def _refuse_misplaced(context: typer.Context, benchmark: Benchmark | None) -> None:
    misplaced = _FOR_EPISODES if benchmark else _FOR_BENCHMARKS
    for option in context.command.params:
        if option.name in misplaced and not options.is_default(context, option.name):
            raise UsageError(f"{option.opts[0]} {'does not go' if benchmark else 'goes'} with --benchmark.")
    if context.params["resume"] and not context.params["out"]:
        raise UsageError("--resume needs --out, the folder of the evaluation to complete.")


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _offering(factories: dict[str, Factory], tools: list[str], tasks: list[str] | None) -> list[Factory]:
    """The simulators with the tools that a recipe's `tools` would give them."""
    if tools == ["all"]:
        return list(factories.values())
    if tools == ["tasks"]:
        chosen = zip(factories.values(), tasks_of(factories, tasks), strict=True)
        return [tool_class(each).configure(tasks=own) for each, own in chosen]
    return with_tools(factories.values(), tools)
