from orgos_env import reference_actions
from orgos_env.domains import domain_env

HotelEnv = domain_env("hotel")  # A built-in name, or the path of a .toml file.
env = HotelEnv(task="policy", difficulty="hard")
observation, _ = env.reset(seed=0)
print(observation.briefing)
for action in reference_actions(env):
    env.step(action)
assert env.grade.score == 1

from dataclasses import replace

from orgos_env.domains import DIFFICULTIES


class FlakyHotel(HotelEnv):
    difficulties = {"flaky": replace(DIFFICULTIES["medium"], faults=2, without={"correction"})}


FlakyHotel(difficulty="flaky").reset(seed=0)
