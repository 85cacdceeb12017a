# Unsloth in 4 bits, sized for one 16 GB GPU. Needs the unsloth extra. A starting point: its rates are not tuned.
format: 1
env: orgos
tasks: [ticket_triage, bug_fix]
tools: tasks # Fewer schemas make a shorter prompt, and that is most of the memory.
model: unsloth/Qwen3-4B-Instruct-2507
backend: unsloth
load_in_4bit: true
lora: {r: 16, lora_alpha: 16}
max_turn_tokens: 192
curriculum:
  - {share: 0.3, difficulty: easy}
  - {share: 0.7, difficulty: medium}
warm_start:
  episodes: 100
  sft: {learning_rate: 2.0e-4, per_device_train_batch_size: 1, gradient_accumulation_steps: 4}
grpo:
  max_steps: 100
  learning_rate: 1.0e-5
  num_generations: 4
  per_device_train_batch_size: 4
  save_steps: 10
eval: {episodes: 25, batch_size: 4}
