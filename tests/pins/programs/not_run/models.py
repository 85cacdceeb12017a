from tool_envs.models import load_model

model, tokenizer = load_model("google/gemma-3-4b-it")
