# Three OrgOS workflows with LoRA, for one 40 to 80 GB GPU. A starting point: its rates are not tuned.
format: 1
env: orgos
tasks: [bug_fix, onboarding, churn_risk]
tools: tasks
model: Qwen/Qwen3-4B-Instruct-2507
lora: {r: 16, lora_alpha: 16}
curriculum:
  - {share: 0.3, difficulty: easy}
  - {share: 0.7, difficulty: {medium: 0.6, hard: 0.4}}
warm_start:
  episodes: 200
  sft: {learning_rate: 2.0e-4, per_device_train_batch_size: 2, gradient_accumulation_steps: 4}
grpo:
  max_steps: 200
  learning_rate: 1.0e-5
  num_generations: 8
  per_device_train_batch_size: 2
  gradient_accumulation_steps: 8
  steps_per_generation: 4 # One group is generated at a time, which bounds the memory.
  save_steps: 25
eval: {episodes: 50, every: 50}
