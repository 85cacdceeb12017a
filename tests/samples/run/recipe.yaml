format: 1
env:
  orgos: 1.0
tasks:
- ticket_triage
tools: tasks
model: tiny-model
backend: transformers
load_in_4bit: false
lora: null
max_turn_tokens: null
seed: 0
dataset_size: null
curriculum:
- share: 1
  difficulty:
    medium: 1.0
warm_start:
  episodes: 16
  careless: 0.7
  stop_at_loss: null
  sft:
    learning_rate: 1.0e-05
grpo:
  max_steps: 4
  per_device_train_batch_size: 4
  num_generations: 4
  learning_rate: 1.0e-05
  beta: 0.01
  save_steps: 4
eval:
  episodes: 3
  trials: 1
  every: 2
  difficulty: null
  temperature: 1
  batch_size: 16
