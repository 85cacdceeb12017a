# SFT on chats: the quickstart, for longer. On one core with bf16, it and GRPO should each take under two hours.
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
  tokens: 1300000
  requests: 8
  recovery_share: 0.2
  decision_weight: 4
  wording_weight: 0.2
  strength: 0.66
  sft:
    learning_rate: 4.0e-4
    warmup_steps: 0.05
    per_device_train_batch_size: 1
    activation_checkpointing: true
    save_steps: 20
grpo: {max_steps: 0}
# Only a sign of life. The experiment scores every model on the same conversations afterwards.
eval: {total: 1, temperature: 0}
