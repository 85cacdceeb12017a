from tool_envs.evaluation import OpenAIPolicy, evaluate

policy = OpenAIPolicy("MODEL", temperature=None, extra_body={"seed": 0}, headers={"X-Team": "evals"})
summary = evaluate(policy, "orgos", episodes=50, concurrency=8, prices={"input": 1.25, "output": 10})
print(summary.mean_score, summary.usage.cost)
