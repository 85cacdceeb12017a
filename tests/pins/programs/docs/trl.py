from tool_envs import make_dataset, suite

factories = suite(["hotel", "orgos"])
dataset = make_dataset(factories, 16, difficulty=["direct", "easy"])
assert set(dataset["environment"]) == set(factories)

import json

from tool_envs import OrgOSTools

tools = OrgOSTools()
briefing = tools.reset(seed=7, task="bug_fix", difficulty="medium")
print(tools.list_tickets())
assert json.loads(tools.get_ticket(ticket_number="ZD-0"))["error"] == "not_found"
assert tools.get_reward() == 0

from tool_envs import harm_averse_reward, make_dataset

factory = OrgOSTools.configure(tasks=["ticket_triage", "bug_fix"], reward=harm_averse_reward)
dataset = make_dataset(factory, 8)
assert set(dataset["task"]) == {"ticket_triage", "bug_fix"}

from tool_envs import rollout_limits

dataset = make_dataset({"orgos": 2, "trial_audit": 1}, 32, difficulty={"easy": 0.4, "medium": 0.6})
assert dataset.column_names == ["prompt", "seed", "task", "difficulty", "split", "environment"]
print(rollout_limits(dataset))

from tool_envs import make_demos

demos = make_demos(factory, 8)
assert demos.column_names == ["messages", "tools"]
assert demos[0]["messages"][-1] == {"role": "assistant", "content": "Done."}

from tool_envs import call_tool, tool_schemas

schemas = tool_schemas(factory)
tools = factory()
briefing = tools.reset(seed=7)
result = call_tool(tools, "list_tickets", '{"query": "login"}')
reward = tools.get_reward()

import gymnasium as gym

from tool_envs import action_prompt

env = gym.make("orgos_env/OrgOS-v0")
env.reset(seed=7)
prompt = action_prompt(env)
observation, reward, terminated, truncated, info = env.step('I will look. {"operation": "list_tickets"}')
assert "error" not in observation.result
