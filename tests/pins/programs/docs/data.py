from datasets import load_dataset

from tool_envs.data import demo_rows, write_rows

rows = demo_rows("hotel", 50, difficulty="direct", tools=3, no_tool_share=0.15)
write_rows(rows, "demos.parquet")
demos = load_dataset("parquet", data_files="demos.parquet", split="train", cache_dir="cache")
assert demos.column_names[:2] == ["messages", "tools"]

from tool_envs import evaluate
from tool_envs.data import dpo_rows, grpo_rows, to_dataset

for policy in ("reference", "random"):
    evaluate(policy, "hotel", episodes=2, difficulty="easy", split="train", out=policy)
write_rows(dpo_rows(["reference", "random"]), "pairs.parquet")

dataset = to_dataset(grpo_rows(["reference", "random"]))  # for GRPOTrainer's train_dataset
assert evaluate("reference", episodes=dataset).mean_score == 1

import pickle

from tool_envs import OrgOSTools, make_dataset

tools = OrgOSTools()
tools.reset(seed=7, task="bug_fix")
tools.list_tickets()
for twin in (tools.fork(), pickle.loads(pickle.dumps(tools))):
    twin.list_issues()
    assert (len(twin.env.episode.trace), len(tools.env.episode.trace)) == (2, 1)

near_the_end = make_dataset("orgos", 4, head_start=-2)
assert near_the_end[0]["prompt"][-1]["role"] == "tool"
