"""`orgos merge`."""

from pathlib import Path
from typing import Annotated

import typer

from tool_envs.cli.terminal import say
from tool_envs.records.files import expand


def merge(
    adapter: Annotated[Path, typer.Argument(parser=expand, help="A run's folder, or a LoRA adapter's.")],
    out: Annotated[Path, typer.Option(parser=expand, help="A new folder for the merged model.")],
) -> None:
    """Merge a LoRA adapter into its base model, which any server can then load with its tokenizer and template."""
    from tool_envs.models.merging import merge_adapter

    merge_adapter(adapter, out)
    say(f"Model: {out}")
