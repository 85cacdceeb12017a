"""Training data: rows for GRPO and their limits, demonstrations, and what an evaluation's episodes can teach."""

from tool_envs.data.demos import demo_rows
from tool_envs.data.exports import dpo_rows, grpo_rows, sft_rows
from tool_envs.data.pairs import pair_rows
from tool_envs.records import read_rows, to_dataset, write_rows

__all__ = [
    "demo_rows",
    "dpo_rows",
    "grpo_rows",
    "pair_rows",
    "read_rows",
    "sft_rows",
    "to_dataset",
    "write_rows",
]
