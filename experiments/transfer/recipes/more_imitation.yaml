# The control for GRPO. The experiment starts it from the adapter of the longer arm, and sets its tokens.
# It dwells on what that arm gets wrong in held-out domains: closing a request, and holding back.
format: 1
env: suite
model: HuggingFaceTB/SmolLM2-135M-Instruct
lora: {r: 16, lora_alpha: 64}
cpu_bf16: true
max_turn_tokens: 160
curriculum:
  - difficulty: {direct: 0.9, easy: 0.1}
warm_start:
  tokens: 40000
  requests: 14
  tools: 8
  no_tool_share: 0.4
  first_reply_share: 0.6
  sft:
    learning_rate: 2.5e-4
    warmup_steps: 0.05
    per_device_train_batch_size: 1
    gradient_accumulation_steps: 1
    save_steps: 25
grpo: {max_steps: 0}
# Only a sign of life. The experiment scores every model on the same episodes afterwards.
eval: {total: 1}
