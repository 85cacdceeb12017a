"""A warm start's tokens a second, with and without what a run does to be faster.

It takes about 10 minutes on one thread: `OMP_NUM_THREADS=1 python -m benchmarks.learning`.
"""

import tempfile
import time
from contextlib import nullcontext
from typing import Any

from peft import LoraConfig, get_peft_model
from trl import SFTConfig, SFTTrainer

from benchmarks.measure import table
from tool_envs.data import demo_rows, to_dataset
from tool_envs.models import load_model
from tool_envs.speed import only_where_there_is_a_loss
from tool_envs.training.lesson import by_like_length

MODEL, DOMAIN = "HuggingFaceTB/SmolLM2-135M-Instruct", "hotel"
ROWS, BATCH = 12, 4


def warm_start(model: Any, tokenizer: Any) -> list[list[object]]:
    """The forward and backward passes over the same demonstrations. Padding does not count as tokens."""
    demos = demo_rows(DOMAIN, ROWS, difficulty={"direct": 0.7, "easy": 0.3}, tools=2, no_tool_share=0.2)
    with tempfile.TemporaryDirectory() as folder:
        config = SFTConfig(folder, use_cpu=True, bf16=False, max_length=None, assistant_only_loss=True)
        trainer = SFTTrainer(model, config, train_dataset=to_dataset(demos), processing_class=tokenizer)
    rows = list(trainer.train_dataset)
    lengths = [len(row["input_ids"]) for row in rows]

    def rate(order: list[int], context: Any) -> float:
        start = time.process_time()
        with context():
            for at in range(0, ROWS, BATCH):
                batch = trainer.data_collator([rows[row] for row in order[at : at + BATCH]])
                trainer.compute_loss(model.train(), batch).backward()
        return sum(lengths) / (time.process_time() - start)

    as_drawn, alike = list(range(ROWS)), by_like_length(lengths, BATCH, seed=0)
    return [
        ["Warm start, as TRL does it", rate(as_drawn, nullcontext)],
        ["With logits only where there is a loss", rate(as_drawn, only_where_there_is_a_loss)],
        ["And with batches of like length", rate(alike, only_where_there_is_a_loss)],
    ]


if __name__ == "__main__":
    base, tokenizer = load_model(MODEL)
    model = get_peft_model(base, LoraConfig(r=32, target_modules="all-linear", task_type="CAUSAL_LM"))
    measured = warm_start(model, tokenizer)
    print(table(["Work", "Tokens a CPU-second"], [[name, f"{rate:.1f}"] for name, rate in measured]))
