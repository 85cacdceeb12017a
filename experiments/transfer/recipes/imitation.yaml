# The arm with all the training domains. The other arms change only env, and OrgOS's also the styles and difficulty.
format: 1
env: suite
styles: 3
model: HuggingFaceTB/SmolLM2-135M-Instruct
lora: {r: 32, lora_alpha: 64}
max_turn_tokens: 256
curriculum:
  - difficulty: {direct: 0.7, easy: 0.3}
warm_start:
  tokens: 1000000
  tools: 2
  no_tool_share: 0.2
  sft:
    learning_rate: 5.0e-4
    warmup_steps: 0.03
    per_device_train_batch_size: 1
    gradient_accumulation_steps: 4
    save_steps: 20
grpo: {max_steps: 0}
# Only a sign of life. The experiment scores every model on the same episodes afterwards.
eval: {total: 4, batch_size: 4}
