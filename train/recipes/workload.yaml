# Workload with LoRA, for one 40 to 80 GB GPU. A starting point: its rates are not tuned.
format: 1
env: workload
model: Qwen/Qwen3-4B-Instruct-2507
lora: {r: 16, lora_alpha: 16}
curriculum:
  - {share: 0.4, difficulty: easy}
  - {share: 0.6, difficulty: {easy: 0.3, medium: 0.7}}
warm_start:
  episodes: 200
  sft: {learning_rate: 2.0e-4, per_device_train_batch_size: 1, gradient_accumulation_steps: 8}
grpo:
  max_steps: 200
  learning_rate: 1.0e-5
  num_generations: 8
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 16
  steps_per_generation: 8 # One group is generated at a time, which bounds the memory.
  save_steps: 25
eval: {episodes: 100, every: 50}
