"""The training pipeline: baseline, warm start, GRPO, and a held-out evaluation of each."""
