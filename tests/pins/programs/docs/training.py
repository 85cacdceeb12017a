from tool_envs.training import load_recipe, train

brief = {"warm_start.episodes": 16, "grpo.max_steps": 1, "eval.episodes": 4}
summary = train(load_recipe(overrides=brief), "runs/brief")
print(summary.stages["trained"].mean_score, summary.gain.mean_score_interval)
