from peft import LoraConfig
from trl import GRPOConfig, GRPOTrainer

from tool_envs import make_dataset, rollout_limits, suite
from tool_envs.models import load_model

# This also gives the model a chat template that can call tools, if its own cannot.
model, tokenizer = load_model("Qwen/Qwen3-4B-Instruct-2507")
cpu = model.device.type == "cpu"
factories = suite(max_tools=6)
dataset = make_dataset(factories, 1024, difficulty="easy")
trainer = GRPOTrainer(
    model=model,
    processing_class=tokenizer,
    peft_config=LoraConfig(r=16, lora_alpha=32, target_modules="all-linear"),
    train_dataset=dataset,
    environment_factory=factories,
    args=GRPOConfig(
        max_steps=200,
        learning_rate=1e-5,
        num_generations=4,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=4,
        bf16=not cpu,
        use_cpu=cpu,
        chat_template_kwargs={"enable_thinking": False},
        generation_kwargs={"max_new_tokens": 256},  # For one reply. The limits below are for a rollout.
        **rollout_limits(dataset, tokenizer),
    ),
)
trainer.train()
