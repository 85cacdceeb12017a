# The default run: a tiny model learns one OrgOS task from scratch, on a CPU, in minutes.
# Its rates suit only that model. For a pretrained one, start from a recipe in train/recipes.
format: 1
env: orgos
tasks: [ticket_triage]
model: tiny
seed: 0
curriculum:
  - difficulty: medium
warm_start:
  episodes: 8000
  # On purpose, the demonstrator often ignores the schema hint, is refused and gives up. That leaves GRPO
  # something to learn from the reward alone.
  careless: 0.7
  stop_at_loss: 0.02
  sft:
    per_device_train_batch_size: 16
    learning_rate: 3.0e-3
    adam_beta2: 0.95
    weight_decay: 0.1
    warmup_steps: 20
    logging_steps: 25
    eval_steps: 50
    save_steps: 100
grpo:
  max_steps: 60
  per_device_train_batch_size: 32
  num_generations: 8
  learning_rate: 3.0e-4
  lr_scheduler_type: constant
  max_tool_calling_iterations: 5
  save_steps: 20
eval:
  episodes: 200
  every: 20
  batch_size: 100
