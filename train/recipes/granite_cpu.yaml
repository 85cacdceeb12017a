# The README's block, for a real tool caller on one CPU core: GRPO with LoRA on single turns of every training domain's
# chats, from the released weights. It takes about an hour, and is evaluated on whole conversations.
format: 1
env: suite
max_tools: 6
chat: true
model: ibm-granite/granite-4.0-350m
cpu_bf16: true
lora: {r: 16, lora_alpha: 32}
max_turn_tokens: 256
curriculum:
  - difficulty: [direct, easy]
grpo:
  max_steps: 200
  learning_rate: 5.0e-6 # At twice this, the model starts to drop optional arguments that the user gave.
  num_generations: 4
  per_device_train_batch_size: 4 # A batch is one group, so that its rollouts share their prefixes.
  save_steps: 10
eval: {env: held_out, total: 48, temperature: 0, batch_size: 12}
