# The control: SFT on the same chats, as in the quickstart. The table has its time beside GRPO's.
format: 1
env: suite
max_tools: 6
chat: true
model: ibm-granite/granite-4.0-350m
cpu_bf16: true
lora:
  r: 16
  lora_alpha: 32
  layers_to_transform: [14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27]
  target_modules: [q_proj, k_proj, v_proj, o_proj, input_linear, output_linear]
max_turn_tokens: 320
curriculum:
  - difficulty: {direct: 1, easy: 1}
warm_start:
  tokens: 250000
  requests: 8
  recovery_share: 0.2
  decision_weight: 8
  strength: 0.6
  sft:
    learning_rate: 4.0e-4
    warmup_steps: 0.05
    per_device_train_batch_size: 1
    save_steps: 20
grpo: {max_steps: 0}
# Only a sign of life. The experiment scores every model on the same conversations afterwards.
eval: {total: 1, temperature: 0}
