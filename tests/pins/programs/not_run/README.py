from tool_envs import OrgOSTools, make_dataset, rollout_limits
from trl import GRPOConfig, GRPOTrainer

dataset = make_dataset("orgos", 256)
trainer = GRPOTrainer(
    model="Qwen/Qwen3-4B-Instruct-2507",
    train_dataset=dataset,
    environment_factory=OrgOSTools,
    args=GRPOConfig(**rollout_limits(dataset)),
)
trainer.train()
