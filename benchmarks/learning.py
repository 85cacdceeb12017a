"""A pretrained model's tokens a second, with and without what a run does to be faster.

It takes 5 to 15 minutes on one thread: `OMP_NUM_THREADS=1 python -m benchmarks.learning`.
"""

import tempfile
import time
from contextlib import nullcontext
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from trl import SFTConfig, SFTTrainer

from benchmarks.measure import table
from tool_envs import suite
from tool_envs.data import demo_rows, to_dataset
from tool_envs.data.demos import demonstrations
from tool_envs.evaluation.tokens import Codec
from tool_envs.models import load_model
from tool_envs.models.rendering import render
from tool_envs.speed import only_where_there_is_a_loss
from tool_envs.speed.prefixes import PrefixCache
from tool_envs.training.lesson import by_like_length

MODEL, DOMAIN = "HuggingFaceTB/SmolLM2-135M-Instruct", "hotel"
ROWS, BATCH, GROUP, REPLY_TOKENS = 12, 4, 4, 40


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


def rollouts(model: Any, tokenizer: Any) -> list[list[object]]:
    """A group samples replies of a fixed length, and gets the reference's results. Only replies count as tokens."""
    (demo,) = demonstrations(suite(DOMAIN, max_tools=6), 1, difficulty="easy")
    messages, codec = demo["messages"], Codec(model, tokenizer)
    opening = messages[: [message["role"] for message in messages].index("assistant")]
    prompt = tokenizer.encode(render(tokenizer, opening, tools=demo["tools"], add_generation_prompt=True))
    results = [codec._results([message]) for message in messages if message["role"] == "tool"]
    options = {"do_sample": True, "min_new_tokens": REPLY_TOKENS, "max_new_tokens": REPLY_TOKENS}
    print(f"The prompt has {len(prompt)} tokens, and the group takes {len(results) + 1} turns.")

    def rate(generate: Any) -> float:
        torch.manual_seed(0)
        ids, start = torch.tensor([prompt] * GROUP), time.process_time()
        for result in [[], *results]:
            ids = torch.cat([ids, torch.tensor([result] * GROUP, dtype=ids.dtype)], dim=1)
            ids = generate(input_ids=ids, attention_mask=torch.ones_like(ids), **options)
        return GROUP * REPLY_TOKENS * (len(results) + 1) / (time.process_time() - start)

    model.eval()
    return [
        ["Rollouts, as TRL does it", rate(model.generate)],
        ["With a cache that the group and its turns share", rate(PrefixCache(model).generate)],
    ]


if __name__ == "__main__":
    base, tokenizer = load_model(MODEL)
    model = get_peft_model(base, LoraConfig(r=32, target_modules="all-linear", task_type="CAUSAL_LM"))
    measured = rollouts(model, tokenizer) + warm_start(model, tokenizer)
    print(table(["Work", "Tokens a CPU-second"], [[name, f"{rate:.1f}"] for name, rate in measured]))
