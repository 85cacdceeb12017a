format: 1
env:
  orgos: 1.0
tasks:
- ticket_triage
tools: tasks
reward: score
model: tiny
backend: transformers
load_in_4bit: false
lora: null
chat_template_kwargs: {}
max_turn_tokens: null
seed: 0
dataset_size: null
curriculum:
- share: 1
  difficulty:
    easy: 1.0
    medium: 1.0
    hard: 1.0
    expert: 1.0
adaptive: true
warm_start:
  episodes: 8000
  careless: 0.7
  stop_at_loss: null
  sft:
    learning_rate: 0.0012
    adam_beta2: 0.98
    warmup_steps: 20
    logging_steps: 50
    save_steps: 200
grpo:
  max_steps: 60
  per_device_train_batch_size: 32
  num_generations: 8
  learning_rate: 0.0002
  max_tool_calling_iterations: 10
  save_steps: 20
eval:
  episodes: 400
  trials: 1
  every: null
  difficulty: null
  temperature: 1
  batch_size: 100
