# A pretrained model through the whole pipeline on a CPU. It proves the path, and is far too short to measure GRPO.
format: 1
env: orgos
tasks: [ticket_triage]
tools: [list_accounts, list_tickets, acknowledge_ticket, set_urgency]
model: HuggingFaceTB/SmolLM2-135M-Instruct
lora: {r: 16, lora_alpha: 32}
max_turn_tokens: 64
curriculum:
  - difficulty: easy
warm_start:
  episodes: 48
  sft: {learning_rate: 1.0e-3, per_device_train_batch_size: 1, logging_steps: 5}
grpo:
  max_steps: 4
  learning_rate: 2.0e-5
  num_generations: 4
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 4
  max_tool_calling_iterations: 6
eval: {episodes: 8}
