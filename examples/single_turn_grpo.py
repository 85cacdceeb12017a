"""GRPO on one JSON action, without tool calls: python examples/single_turn_grpo.py [MODEL [STEPS]]

Each prompt is a moment in an episode when one action can raise the score. Each reply is tried on a fork.
"""

import sys
from collections.abc import Iterator
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig
from trl import GRPOConfig, GRPOTrainer

from orgos_env import reference_actions
from tool_envs import OrgOSTools, action_prompt
from tool_envs.models import load_model

FACTORY = OrgOSTools.configure(tasks=["ticket_triage"])


def moments(episodes: int) -> Iterator[tuple[str, Any]]:
    """Follow reference solutions, and keep the prompt and a fork from before each action that earns reward."""
    tools = FACTORY()
    for seed in range(episodes):
        tools.reset(seed=seed)
        for action in reference_actions(tools.env):
            prompt, before = action_prompt(tools), tools.env.fork()
            _, reward, *_ = tools.env.step(action)
            if reward > 0:
                yield prompt, before


PROMPTS, ENVS = zip(*moments(64), strict=True)


def gain(completions: list[Any], moment: list[int], **other_columns: Any) -> list[float]:
    """The change in score. `step` takes the reply as it comes, even in prose or a code fence."""
    replies = [completion[0]["content"] for completion in completions]
    return [ENVS[index].fork().step(reply)[1] for index, reply in zip(moment, replies, strict=True)]


def main(name: str = "Qwen/Qwen3-4B-Instruct-2507", steps: int | str = 200) -> GRPOTrainer:
    model, tokenizer = load_model(name)
    rows = [{"prompt": [{"role": "user", "content": text}], "moment": i} for i, text in enumerate(PROMPTS)]
    trainer = GRPOTrainer(
        model=model,
        processing_class=tokenizer,
        peft_config=LoraConfig(r=16, lora_alpha=32, target_modules="all-linear"),
        train_dataset=Dataset.from_list(rows),
        reward_funcs=gain,
        args=GRPOConfig(
            "runs/single_turn_grpo",
            max_steps=int(steps),
            learning_rate=1e-5,
            num_generations=4,
            per_device_train_batch_size=1,
            gradient_accumulation_steps=4,
            max_completion_length=128,
            use_cpu=not torch.cuda.is_available(),
            bf16=model.dtype == torch.bfloat16,
            fp16=model.dtype == torch.float16,
            chat_template_kwargs={"enable_thinking": False},
        ),
    )
    trainer.train()
    return trainer


if __name__ == "__main__":
    main(*sys.argv[1:])
