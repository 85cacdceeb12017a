"""A curriculum that follows the learner, for any `GRPOTrainer`."""

from tool_envs.training.curriculum.adaptive import AdaptiveCurriculum

__all__ = ["AdaptiveCurriculum"]
