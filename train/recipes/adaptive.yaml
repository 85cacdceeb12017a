# The tiny model on four difficulties, with a curriculum that follows it. For a fixed mix: --set adaptive=false.
format: 1
env: orgos
tasks: [ticket_triage]
model: tiny
curriculum:
  - difficulty: [easy, medium, hard, expert]
adaptive: true
warm_start:
  episodes: 8000
  careless: 0.7
  sft: {learning_rate: 1.2e-3, adam_beta2: 0.98, warmup_steps: 20, logging_steps: 50, save_steps: 200}
grpo:
  max_steps: 60
  per_device_train_batch_size: 32
  num_generations: 8
  learning_rate: 2.0e-4
  scale_rewards: group # The rate above was tuned with TRL's scaling.
  max_tool_calling_iterations: 10
  save_steps: 20
eval: {episodes: 400, batch_size: 100}
