# The control: SFT on the same chats. Set `tokens` so that it trains for as long as GRPO. The table has both times.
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
warm_start:
  tokens: 500000
  requests: 8
  recovery_share: 0.2
  decision_weight: 4
  wording_weight: 0.2
  strength: 0.65
  sft:
    learning_rate: 4.0e-4
    warmup_steps: 0.05
    per_device_train_batch_size: 1
    activation_checkpointing: true
    save_steps: 10
grpo: {max_steps: 0}
# Only a sign of life. The experiment scores every model on the same conversations afterwards.
eval: {total: 1, temperature: 0}
