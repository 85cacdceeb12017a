"""Train with TRL's own trainer: python examples/grpo_by_hand.py [MODEL [STEPS]]"""

import sys

import torch
from peft import LoraConfig
from trl import GRPOConfig, GRPOTrainer

from tool_envs import OrgOSTools, log_episodes, make_dataset, rollout_limits
from tool_envs.models import load_model


def main(name: str = "Qwen/Qwen3-4B-Instruct-2507", steps: int | str = 200) -> GRPOTrainer:
    model, tokenizer = load_model(name)
    factory = OrgOSTools.configure(tasks=["ticket_triage", "bug_fix"])
    dataset = make_dataset(factory, 256, difficulty={"easy": 0.3, "medium": 0.7})
    trainer = GRPOTrainer(
        model=model,
        processing_class=tokenizer,
        peft_config=LoraConfig(r=16, lora_alpha=32, target_modules="all-linear"),
        train_dataset=dataset,
        environment_factory=factory,
        reward_funcs=[log_episodes],
        args=GRPOConfig(
            "runs/grpo_by_hand",
            max_steps=int(steps),
            learning_rate=1e-5,
            scale_rewards="none",
            num_generations=4,
            per_device_train_batch_size=1,
            gradient_accumulation_steps=4,
            generation_kwargs={"max_new_tokens": 256},  # For one turn. The limits below are for a rollout.
            use_cpu=not torch.cuda.is_available(),
            bf16=model.dtype == torch.bfloat16,
            fp16=model.dtype == torch.float16,
            chat_template_kwargs={"enable_thinking": False},
            **rollout_limits(dataset, tokenizer),
        ),
    )
    trainer.train()
    return trainer


if __name__ == "__main__":
    main(*sys.argv[1:])
