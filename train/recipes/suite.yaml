# Every training domain with LoRA, evaluated on the held-out ones, for one 80 GB GPU.
# A starting point: it has never been run, and its rates are not tuned.
format: 1
env: [suite, suite.chat] # Every ticket is won with a call, so it takes chats to teach when to make none.
model: Qwen/Qwen3-4B-Instruct-2507
lora: {r: 32, lora_alpha: 32}
curriculum:
  - {share: 0.3, difficulty: {easy: 0.6, medium: 0.4}}
  - {share: 0.7, difficulty: {medium: 0.6, hard: 0.4}}
warm_start:
  episodes: 800
  sft: {learning_rate: 2.0e-4, per_device_train_batch_size: 1, gradient_accumulation_steps: 8}
grpo:
  max_steps: 400
  learning_rate: 1.0e-5
  num_generations: 8
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 64
  steps_per_generation: 8 # One group is generated at a time, which bounds the memory.
  save_steps: 25
eval: {env: [held_out, held_out.chat], episodes: 3, every: 100} # Episodes count for each task of each domain.
