# A real tool caller on one CPU core: GRPO with LoRA on every training domain, from the released weights.
format: 1
env: suite
max_tools: 6
model: ibm-granite/granite-4.0-350m
cpu_bf16: true
lora: {r: 16, lora_alpha: 32}
max_turn_tokens: 96
curriculum:
  - difficulty: direct
grpo:
  max_steps: 20
  learning_rate: 4.0e-5 # Few groups have a signal. At 2.0e-4, one of them makes the model call tools without end.
  warmup_steps: 1
  num_generations: 6
  per_device_train_batch_size: 6 # A batch is one group, so that its rollouts share their prefixes.
  gradient_accumulation_steps: 8
  max_tool_calling_iterations: 4
  save_steps: 2
eval: {env: held_out, total: 96, temperature: 0, batch_size: 12}
