"""Ways to turn a grade into a reward, for `configure(reward=...)`."""

from orgos_env.core import Grade


def default_reward(grade: Grade) -> float:
    """The score, less a small penalty for harm and false claims."""
    return grade.reward


def success_reward(grade: Grade) -> float:
    """1 for a success, and 0 for anything else."""
    return float(grade.success)


def harm_averse_reward(grade: Grade) -> float:
    """The score if nothing was harmed. Otherwise far below 0, whatever else was done.

    One damaged record or violation gives -0.5, two give -0.75, and so on towards -1.
    """
    return 0.5**grade.harm - 1 if grade.harm else grade.score
