# The default for a pretrained model on a tool list: a LoRA adapter learns demonstrations of it.
format: 1
lora: {r: 16, lora_alpha: 32}
cpu_bf16: true
max_turn_tokens: 320 # One message may hold several calls.
curriculum:
  - difficulty: easy
warm_start:
  tokens: 200000
  requests: 8 # Real schemas are far longer than a conversation.
  decision_weight: 8 # Whether to call at all is one token of a reply.
  strength: 0.6 # So that the model keeps more of what it could do with other tools.
  sft:
    learning_rate: 4.0e-4
    warmup_steps: 0.05
    per_device_train_batch_size: 1
    activation_checkpointing: true # Without it, a 350M model takes 18 GB for such bundles.
    save_steps: 10
grpo:
  max_steps: 0 # Raise it to go on with GRPO.
  learning_rate: 5.0e-5
  warmup_steps: 1
  temperature: 0.7
  num_generations: 6
  per_device_train_batch_size: 6 # A batch is one group, so that its rollouts share their prefixes.
  gradient_accumulation_steps: 4
  max_tool_calling_iterations: 4
  save_steps: 10
eval: {total: 48, temperature: 0, batch_size: 16}
