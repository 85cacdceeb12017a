from orgos_env import reference_actions
from orgos_env.trial_audit import ReviewProposal, TrialAuditEnv

env = TrialAuditEnv(difficulty="hard")
obs, info = env.reset(seed=7)
print(obs.briefing)
obs, *_ = env.step(ReviewProposal(proposal_id=obs.proposals[0]["proposal_id"]))
print(obs.result["reasoning"])

for action in reference_actions(env):
    obs, reward, terminated, truncated, info = env.step(action)
assert info["success"]
