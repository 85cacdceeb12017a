# GRPO on single turns of every training domain's chats, from the released weights.
format: 1
env: suite
max_tools: 6
chat: true
model: ibm-granite/granite-4.0-350m
cpu_bf16: true
lora: {r: 16, lora_alpha: 32}
max_turn_tokens: 320
curriculum:
  - difficulty: easy
grpo:
  max_steps: 60
  learning_rate: 6.0e-5 # At 2.0e-4, one update can make the model call tools without end.
  warmup_steps: 1
  temperature: 0.7
  num_generations: 6
  per_device_train_batch_size: 6
  gradient_accumulation_steps: 4
  max_tool_calling_iterations: 6
  save_steps: 10
# Only a sign of life. The experiment scores every model on the same conversations afterwards.
eval: {total: 1, temperature: 0}
