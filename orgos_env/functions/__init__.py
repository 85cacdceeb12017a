"""A simulator made from plain functions."""

from orgos_env.functions.env import from_functions
from orgos_env.functions.problem import Problem

__all__ = ["Problem", "from_functions"]
