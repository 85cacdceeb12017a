"""Simulators for training and testing agents that use tools."""

from orgos_env.core import Action, Finish, Grade, reference_actions

__all__ = ["Action", "Finish", "Grade", "reference_actions"]
