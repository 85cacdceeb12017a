# GRPO on the training domains. The experiment starts it from the adapter of the longer arm.
format: 1
env: suite
max_tools: 6
model: HuggingFaceTB/SmolLM2-135M-Instruct
lora: {r: 16, lora_alpha: 64}
cpu_bf16: true
max_turn_tokens: 160
curriculum:
  - difficulty: [direct, easy]
adaptive: true
grpo:
  max_steps: 4
  learning_rate: 3.0e-5
  num_generations: 4
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 4
  max_tool_calling_iterations: 5
  save_steps: 5
eval: {total: 1}
