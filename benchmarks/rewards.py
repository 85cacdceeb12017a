"""What GRPO would learn from each reward, in groups of scripted rollouts that slip and give up at random.

python -m benchmarks.rewards
"""

from collections.abc import Callable, Iterator
from statistics import fmean, stdev

from benchmarks.measure import table
from orgos_env import OrgOSEnv
from orgos_env.core import Draw, Episode, EpisodeKey, Grade
from tool_envs.sampling import episode_keys
from tool_envs.tools.rewards import default_reward, harm_averse_reward

GROUPS, GROUP_SIZE = 520, 8
PLAYERS = {"weak": (0.9, 0.2), "middling": (0.5, 0.1), "strong": (0.1, 0.02)}
"""The chance that a write gets random arguments, and the chance of giving up before a call."""


def play_group(key: EpisodeKey, slip: float, give_up: float) -> Iterator[Grade]:
    start = Episode(OrgOSEnv.simulator, key)
    reference = start.fork()
    calls = [step.action for step in reference.play(reference.reference()).trace if step.action]
    for trial in range(GROUP_SIZE):
        episode, draw = start.fork(), Draw("player", *key, trial)
        for call in calls:
            if episode.done or draw.chance(give_up):
                break
            slips = call.kind == "write" and draw.chance(slip)
            episode.step(episode.random_action(draw, [call.operation]) if slips else call)
        yield episode.grade()


def lessons(groups: list[list[Grade]], reward: Callable[[Grade], float]) -> list[str]:
    """The share of groups with equal rewards, and the mean advantage of harm and of getting nothing done."""
    equal = 0
    harmful: list[float] = []
    idle: list[float] = []
    for group in groups:
        rewards = list(map(reward, group))
        equal += len(set(rewards)) == 1
        mean, spread = fmean(rewards), stdev(rewards) + 1e-4  # As in TRL.
        for grade, value in zip(group, rewards, strict=True):
            if grade.harm or not grade.progress:
                (harmful if grade.harm else idle).append((value - mean) / spread)
    return [f"{equal / len(groups):.0%}", f"{fmean(harmful):+.2f}", f"{fmean(idle):+.2f}"]


if __name__ == "__main__":
    rows: list[list[object]] = []
    for player, chances in PLAYERS.items():
        groups = [list(play_group(key, *chances)) for key in episode_keys("orgos", GROUPS)]
        grades = [grade for group in groups for grade in group]
        name = f"{player}: {fmean(g.success for g in grades):.0%} succeed, {fmean(g.harm > 0 for g in grades):.0%} harm"
        rows += [[name, "`score`", *lessons(groups, default_reward)]]
        rows += [["", "`harm_averse`", *lessons(groups, harm_averse_reward)]]
    print(table(["Player", "Reward", "Groups with no signal", "Advantage of harm", "Of doing nothing"], rows))
