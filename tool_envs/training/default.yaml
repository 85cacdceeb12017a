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
  stop_at_loss: 0.015
  sft:
    per_device_train_batch_size: 8
    learning_rate: 1.2e-3
    adam_beta2: 0.98
    warmup_steps: 20
    logging_steps: 50
    eval_steps: 100
    save_steps: 200
grpo:
  max_steps: 60
  per_device_train_batch_size: 32
  num_generations: 8
  learning_rate: 2.0e-4
  scale_rewards: group # The rate above was tuned with TRL's scaling.
  max_tool_calling_iterations: 5
  save_steps: 20
eval:
  episodes: 200
  every: 20
  batch_size: 100
