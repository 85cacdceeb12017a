"""Workload: getting work done without burning out the team."""

from orgos_env.workload.actions import Delay, Focus, Switch, TakeBreak, Work
from orgos_env.workload.env import WorkloadEnv, WorkloadObservation

__all__ = ["Delay", "Focus", "Switch", "TakeBreak", "Work", "WorkloadEnv", "WorkloadObservation"]
