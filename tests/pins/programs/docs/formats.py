import json
from pathlib import Path

from tool_envs import evaluate, read_episodes

evaluate("random", "orgos", tasks=["ticket_triage"], episodes=3, out="evals/random")

for episode in read_episodes("evals/random/episodes.jsonl"):  # streamed, one line at a time
    print(episode.seed, episode.score, episode.unmet_goals)
print(json.loads(Path("evals/random/summary.json").read_text())["mean_score_interval"])
