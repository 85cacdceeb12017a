# `make quickstart`: a real tool caller learns conversations on a CPU, and is scored on domains that it has not seen.
format: 1
env: suite
max_tools: 6
chat: true
model: ibm-granite/granite-4.0-350m
cpu_bf16: true
lora:
  r: 16
  lora_alpha: 32
  # The upper half, so that the backward pass can stop there. That about doubles the conversations in a minute.
  layers_to_transform: [14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27]
  target_modules: [q_proj, k_proj, v_proj, o_proj, input_linear, output_linear]
max_turn_tokens: 320 # One message may hold several calls.
curriculum:
  - difficulty: {direct: 1, easy: 1}
warm_start:
  tokens: 250000
  requests: 8 # The schemas and the policy are longer than a conversation, so several share them.
  recovery_share: 0.2
  decision_weight: 4 # Whether to call at all is one token of a reply.
  wording_weight: 0.2 # Our phrases would be three quarters of the loss.
  strength: 0.65 # At full strength, the model loses more of what it could do with other people's tools.
  sft:
    learning_rate: 4.0e-4
    warmup_steps: 0.05
    per_device_train_batch_size: 1
    save_steps: 20
grpo: {max_steps: 0}
eval: {env: held_out, difficulty: direct, total: 96, temperature: 0, batch_size: 24}
