from tool_envs.training import load_recipe, train

brief = {"warm_start.episodes": 16, "grpo.max_steps": 1, "eval.episodes": 4}
summary = train(load_recipe(overrides=brief), "runs/brief")
print(summary.stages["trained"].mean_score, summary.gain.mean_score_interval)

from tool_envs import OrgOSTools, make_dataset
from tool_envs.training.curriculum import AdaptiveCurriculum

factory, levels = OrgOSTools.configure(tasks=["ticket_triage"]), ["easy", "medium", "hard"]
dataset = make_dataset(factory, 64, difficulty=levels)  # rollout_limits takes this one
curriculum = AdaptiveCurriculum(factory, levels)
parts = {  # GRPOTrainer(model, args=config, **parts)
    "train_dataset": curriculum.adapt(dataset),
    "environment_factory": curriculum.factories,
    "reward_funcs": [curriculum.observe],
    "callbacks": [curriculum],
}
