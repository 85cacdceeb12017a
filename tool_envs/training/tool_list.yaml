# The default for a pretrained model on a tool list: GRPO with LoRA on single turns, from the released weights.
format: 1
lora: {r: 16, lora_alpha: 32}
cpu_bf16: true
max_turn_tokens: 320 # One message may hold several calls.
curriculum:
  - difficulty: easy
grpo:
  max_steps: 100
  learning_rate: 1.0e-4
  warmup_steps: 1
  temperature: 0.7
  num_generations: 6
  per_device_train_batch_size: 6 # A batch is one group, so that its rollouts share their prefixes.
  gradient_accumulation_steps: 4
  max_tool_calling_iterations: 4
  save_steps: 10
eval: {total: 96, temperature: 0, batch_size: 8}
