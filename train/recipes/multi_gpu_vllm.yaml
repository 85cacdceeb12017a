# Every OrgOS workflow on several 80 GB GPUs, each generating with its own vLLM engine. Needs the vllm extra.
# Start it with train/launch.py. A starting point: its rates are not tuned.
format: 1
env: orgos
tools: all
model: Qwen/Qwen3-8B
lora: {r: 32, lora_alpha: 32}
curriculum:
  - {share: 0.2, difficulty: {easy: 0.5, medium: 0.5}}
  - {share: 0.4, difficulty: {medium: 0.6, hard: 0.4}}
  - {share: 0.4, difficulty: {medium: 0.2, hard: 0.5, expert: 0.3}}
warm_start:
  episodes: 1000
  sft: {learning_rate: 2.0e-4, per_device_train_batch_size: 1, gradient_accumulation_steps: 4}
grpo:
  max_steps: 500
  learning_rate: 1.0e-5
  num_generations: 8
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 16
  use_vllm: true
  vllm_mode: colocate
  vllm_gpu_memory_utilization: 0.35
  save_steps: 25
eval: {episodes: 20, every: 100, batch_size: 8}
