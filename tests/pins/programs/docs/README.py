import gymnasium as gym

import orgos_env

env = gym.make("orgos_env/Domain-v0", domain="hotel", difficulty="hard")  # Or "orgos_env/OrgOS-v0".
observation, info = env.reset(seed=7)
print(observation.briefing)
for action in orgos_env.reference_actions(env):
    observation, reward, terminated, truncated, info = env.step(action)
assert info["score"] == 1
