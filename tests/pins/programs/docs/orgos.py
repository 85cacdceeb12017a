import gymnasium as gym

import orgos_env
from orgos_env.enterprise import zendesk

env = gym.make("orgos_env/OrgOS-v0")
obs, info = env.reset(seed=7, options={"task": "bug_fix", "difficulty": "medium", "split": "train"})
print(obs.briefing)

obs, reward, terminated, truncated, info = env.step(zendesk.ListTickets(state="new"))
env.step({"app": "zendesk", "operation": "list_tickets", "args": {}})  # A dict, or its JSON text, works too.
twin = env.unwrapped.fork()  # An independent copy, in mid-episode.
obs, reward, terminated, truncated, info = env.step(orgos_env.Finish())
assert info["score"] == 0

for action in orgos_env.reference_actions(twin):
    obs, reward, terminated, truncated, info = twin.step(action)
assert info["success"]
