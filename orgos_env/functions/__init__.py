"""A simulator made from plain functions."""

from orgos_env.functions.env import from_functions
from orgos_env.functions.problem import Problem
from orgos_env.functions.user import User

__all__ = ["Problem", "User", "from_functions"]
