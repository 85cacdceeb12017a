# GRPO on single turns of every training domain's chats, from the released weights: the README's block, at twice its rate.
format: 1
env: suite
max_tools: 6
chat: true
model: ibm-granite/granite-4.0-350m
cpu_bf16: true
lora: {r: 16, lora_alpha: 32}
max_turn_tokens: 320
curriculum:
  - difficulty: [direct, easy]
grpo:
  max_steps: 200
  learning_rate: 1.0e-5
  num_generations: 4
  per_device_train_batch_size: 4
  save_steps: 10
# Only a sign of life. The experiment scores every model on the same conversations afterwards.
eval: {total: 1, temperature: 0}
