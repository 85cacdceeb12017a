from tool_envs import evaluate, make_dataset, read_episodes

evaluate("idle", "orgos", episodes=3, seed=1, out="evals/idle")
played = [episode.seed for episode in read_episodes("evals/idle") if episode.task == "ticket_triage"]
assert played == list(make_dataset("orgos", 3, tasks=["ticket_triage"], split="test", seed=1)["seed"])

from tool_envs import evaluate


def looks_once(messages, schemas):
    if messages[-1]["role"] == "tool":
        return "Done."
    call = {"type": "function", "function": {"name": "list_tickets", "arguments": {"state": "new"}}}
    return {"role": "assistant", "content": "", "tool_calls": [call]}


summary = evaluate(looks_once, "orgos", episodes=10, tasks=["ticket_triage"], out="evals/mine")
print(summary.mean_score, summary.mean_score_interval, summary.unmet_goals)

import json
from pathlib import Path

from tool_envs import OrgOSTools, call_tool

record = json.loads(Path("evals/mine/episodes.jsonl").read_text().splitlines()[0])
tools = OrgOSTools()
tools.reset(**record)
for message in record["messages"]:
    for call in message.get("tool_calls", []):
        call_tool(tools, **call["function"])
assert tools.grade.score == record["score"]
