"""Change what an episode pays: python examples/reshaped_reward.py

Pass the factory to `GRPOTrainer` as `environment_factory`, and TRL trains on that reward.
"""

from collections.abc import Callable

from orgos_env import Grade, reference_actions
from tool_envs import OrgOSTools, call_tool, harm_averse_reward, success_reward


def careful_reward(grade: Grade) -> float:
    """The score, less 0.05 for each call that was refused."""
    return grade.score - 0.05 * sum(grade.errors.values())


def play_sloppily(factory: Callable[[], OrgOSTools]) -> float:
    """Make one bad call, and then do the work up to its first effect."""
    tools = factory()
    tools.reset(seed=7, task="bug_fix")
    call_tool(tools, "get_ticket", {"ticket_number": "ZD-0"})
    for action in reference_actions(tools.env):
        call_tool(tools, action.operation, action.arguments())
        if tools.grade.progress:
            break
    return tools.get_reward()


if __name__ == "__main__":
    print(f"score: {play_sloppily(OrgOSTools):.3f}")
    for reward in (careful_reward, harm_averse_reward, success_reward):
        print(f"{reward.__name__}: {play_sloppily(OrgOSTools.configure(reward=reward)):.3f}")
