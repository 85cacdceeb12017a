"""`orgos data`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from orgos_env.core.result import echo
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.cli import options
from tool_envs.cli.terminal import progress, say
from tool_envs.data import demo_rows, dpo_rows, grpo_rows, pair_rows, sft_rows, write_rows
from tool_envs.data.demos import HOLD_BACK_SHARE
from tool_envs.data.prompts import prompt_rows
from tool_envs.data.variety import VARIED
from tool_envs.errors import UsageError
from tool_envs.records.files import expand
from tool_envs.records.tables import check_out
from tool_envs.tools import Factory, suite

app = typer.Typer(help="Write training data as JSON Lines or parquet.", rich_markup_mode=None)

Out = Annotated[Path, typer.Option(parser=expand, help="A file that ends in .jsonl or .parquet.")]
Count = Annotated[int, typer.Option(min=1, help="The number of rows.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace --out if it exists.")]

_EXPORTS: dict[str, Any] = {"sft": sft_rows, "dpo": dpo_rows, "rows": grpo_rows}
_GOES_WITH = {"min_score": "sft", "min_gap": "dpo", "max_length": "dpo", "pass_rate": "rows"}


def _share(text: str) -> Any:
    return typer.Option(min=0, max=1, help=text)


@app.command()
def demos(
    out: Out,
    count: Count = 1000,
    envs: Annotated[list[str] | None, options.ENV] = None,
    tasks: options.Tasks = None,
    difficulties: Annotated[list[str] | None, options.DIFFICULTY] = None,
    split: options.Split = DEFAULT_SPLIT,
    seed: options.Seed = 0,
    styles: options.Styles = 1,
    max_tools: options.MaxTools = None,
    chat: options.Chat = False,
    tools: Annotated[
        int | None, typer.Option(min=0, help="Show the tools that a row needs and up to this many others.")
    ] = None,
    no_tool_share: Annotated[
        float | None, _share("Tickets that no tool shown can serve, answered in words.")
    ] = None,
    parallel_share: Annotated[
        float, _share("Tickets that send independent calls in one message.")
    ] = VARIED.parallel_share,
    other_prompt_share: Annotated[
        float, _share("Tickets with another system prompt than ours, or none.")
    ] = VARIED.other_prompt_share,
    hold_back_share: Annotated[
        float, _share("A chat's turns that may ask, confirm or decline.")
    ] = HOLD_BACK_SHARE,
    allow: options.Allow = None,
    overwrite: Overwrite = False,
) -> None:
    """Write solved episodes for SFTTrainer.

    By default they are the suite's, in the mix that suits a model which can already call tools. For tickets that is
    --difficulty direct --tools 3 --no-tool-share 0.15, and for chats --difficulty direct --difficulty easy
    --max-tools 6. Any other --env is at medium, with all its tools. Repeat --env or --difficulty for equal shares.
    """
    check_out(out, overwrite=overwrite)
    if (envs := envs or ["suite"]) in (["suite"], ["suite.chat"]):
        if chat or envs == ["suite.chat"]:
            difficulties, max_tools = difficulties or ["direct", "easy"], max_tools or 6
        else:
            difficulties, tools = difficulties or ["direct"], 3 if tools is None else tools
            no_tool_share = 0.15 if no_tool_share is None else no_tool_share
    rows = demo_rows(
        _simulators(envs, styles, max_tools, chat),
        count,
        tasks=tasks,
        difficulty=difficulties or DEFAULT_DIFFICULTY,
        split=split,
        seed=seed,
        tools=tools,
        no_tool_share=no_tool_share or 0.0,
        parallel_share=parallel_share,
        other_prompt_share=other_prompt_share,
        hold_back_share=hold_back_share,
        allow=allow or (),
    )
    _write(rows, out, overwrite, count)


@app.command()
def prompts(
    out: Out,
    count: Count = 1000,
    envs: Annotated[list[str] | None, options.ENV] = None,
    tasks: options.Tasks = None,
    difficulties: Annotated[list[str] | None, options.DIFFICULTY] = None,
    split: options.Split = DEFAULT_SPLIT,
    seed: options.Seed = 0,
    styles: options.Styles = 1,
    max_tools: options.MaxTools = None,
    chat: options.Chat = False,
    overwrite: Overwrite = False,
) -> None:
    """Write the rows of make_dataset, for GRPOTrainer or a recipe's dataset. A chat's row is one turn."""
    check_out(out, overwrite=overwrite)
    factories, difficulty = _simulators(envs, styles, max_tools, chat), difficulties or DEFAULT_DIFFICULTY
    rows = prompt_rows(factories, count, tasks=tasks, difficulty=difficulty, split=split, seed=seed)
    _write(rows, out, overwrite, count)


@app.command()
def pairs(
    out: Out,
    count: Count = 1000,
    envs: Annotated[list[str] | None, options.ENV] = None,
    difficulties: Annotated[list[str] | None, options.DIFFICULTY] = None,
    split: options.Split = DEFAULT_SPLIT,
    seed: options.Seed = 0,
    styles: options.Styles = 1,
    max_tools: options.MaxTools = None,
    chat: options.Chat = True,
    allow: options.Allow = None,
    overwrite: Overwrite = False,
) -> None:
    """Write pairs for DPOTrainer: a right message of a chat, and one that differs from it by a mistake.

    They are always from conversations, by default the suite's at medium.
    """
    check_out(out, overwrite=overwrite)
    factories, difficulty = _simulators(envs, styles, max_tools, chat), difficulties or DEFAULT_DIFFICULTY
    rows = pair_rows(factories, count, difficulty=difficulty, split=split, seed=seed, allow=allow or ())
    _write(rows, out, overwrite, count)
    say("Train with DPOConfig(max_length=None). Its default drops or cuts pairs of over 1,024 tokens.")


@app.command()
def export(
    evaluations: Annotated[
        list[Path], typer.Argument(parser=expand, help="Evaluation folders, or files of episodes.")
    ],
    form: Annotated[
        Literal["sft", "dpo", "rows"],
        typer.Option("--as", help="sft: good episodes. dpo: better and worse tries. rows: prompts for GRPO."),
    ],
    out: Out,
    min_score: Annotated[float | None, _share("sft: the lowest score to keep. By default 1.")] = None,
    min_gap: Annotated[float | None, _share("dpo: the least difference in score. By default 0.1.")] = None,
    max_length: Annotated[
        int | None,
        typer.Option(min=0, help="dpo: show fewer tools to fit this many tokens. By default 1024. 0: all."),
    ] = None,
    pass_rate: Annotated[
        str | None, typer.Option(metavar="LOW:HIGH", help="rows: the share of successes. By default 0.1:0.9.")
    ] = None,
    allow: options.Allow = None,
    envs: Annotated[
        list[str] | None, typer.Option("--env", help="A simulator of your own that was played. Repeatable.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Turn an evaluation's episodes into training data."""
    check_out(out, overwrite=overwrite)
    bounds = None if pass_rate is None else _bounds(pass_rate)
    given = {"min_score": min_score, "min_gap": min_gap, "max_length": max_length, "pass_rate": bounds}
    chosen = {option: value for option, value in given.items() if value is not None}
    for option in chosen:
        if _GOES_WITH[option] != form:
            raise UsageError(f"--{option.replace('_', '-')} goes with --as {_GOES_WITH[option]}.")
    _write(_EXPORTS[form](evaluations, env=envs or None, allow=allow or (), **chosen), out, overwrite)


def _simulators(envs: list[str] | None, styles: int, max_tools: int | None, chat: bool) -> dict[str, Factory]:
    return suite(envs or ("suite" if chat else "orgos"), styles=styles, max_tools=max_tools, chat=chat)


def _bounds(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        raise UsageError(f"--pass-rate takes two bounds, as in 0.1:0.9, not {echo(text)}.") from None
    return low, high


def _write(rows: Iterable[Any], out: Path, overwrite: bool, count: int | None = None) -> None:
    with progress("Writing") as tick:
        written = write_rows(rows, out, count=count, overwrite=overwrite, progress=tick)
    say(f"Wrote {written:,} row{'s' * (written != 1)} to {out}")
