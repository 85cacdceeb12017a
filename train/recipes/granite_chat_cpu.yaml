# A real tool caller on one CPU core, in conversation: GRPO with LoRA on single turns of every training domain's
# chats, from the released weights. It is evaluated on whole conversations.
format: 1
env: suite
max_tools: 6
chat: true
model: ibm-granite/granite-4.0-350m
cpu_bf16: true
lora: {r: 16, lora_alpha: 32}
max_turn_tokens: 192 # One message may hold several calls.
curriculum:
  - difficulty: easy
grpo:
  max_steps: 16
  learning_rate: 6.0e-5
  warmup_steps: 1
  temperature: 0.7 # At 1, so small a model is seldom right, and most groups have no signal.
  num_generations: 6
  per_device_train_batch_size: 6 # A batch is one group, so that its rollouts share their prefixes.
  gradient_accumulation_steps: 4
  max_tool_calling_iterations: 6
  save_steps: 2
eval: {env: held_out, total: 48, temperature: 0, batch_size: 12}
