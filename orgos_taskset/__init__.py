"""What `vf-eval orgos-taskset` imports. verifiers finds a taskset only in a package at the top level."""

import os

from tool_envs.adapters.verifiers_taskset import OrgOSEnv, OrgOSHarness, OrgOSTaskset

__all__ = ["OrgOSEnv", "OrgOSHarness", "OrgOSTaskset"]

# verifiers uploads every run unless it is told not to, and this is the only switch within a taskset's reach.
os.environ.setdefault("PRIME_RUNS_MODE", "disabled")
