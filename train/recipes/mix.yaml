# All three simulators in one run, for one 40 to 80 GB GPU. A starting point: its rates are not tuned.
format: 1
env: {orgos: 2, trial_audit: 1, workload: 1}
tasks: [ticket_triage, bug_fix, onboarding, churn_risk] # A simulator with none of these plays all of its own.
model: Qwen/Qwen3-4B-Instruct-2507
lora: {r: 32, lora_alpha: 32}
curriculum:
  - {share: 0.3, difficulty: easy}
  - {share: 0.7, difficulty: medium}
warm_start:
  episodes: 400
  sft: {learning_rate: 2.0e-4, per_device_train_batch_size: 1, gradient_accumulation_steps: 8}
grpo:
  max_steps: 300
  learning_rate: 1.0e-5
  num_generations: 8
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 32
  steps_per_generation: 8 # One group is generated at a time, which bounds the memory.
  save_steps: 25
eval: {episodes: 30, every: 100}
