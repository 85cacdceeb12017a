from tool_envs.evaluation import HFPolicy, OpenAIPolicy

evaluate(HFPolicy(trainer.model, trainer.processing_class), "orgos", episodes=50)
evaluate(OpenAIPolicy("MODEL", base_url="http://localhost:8000/v1"), "orgos", episodes=50, concurrency=8)
