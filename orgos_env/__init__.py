"""Simulators for training and testing agents that use tools."""

import gymnasium

from orgos_env.core import Action, Finish, Grade, reference_actions
from orgos_env.enterprise import OrgOSEnv
from orgos_env.functions import Problem, from_functions
from orgos_env.trial_audit import TrialAuditEnv
from orgos_env.workload import WorkloadEnv

__all__ = [
    "Action",
    "Finish",
    "Grade",
    "OrgOSEnv",
    "Problem",
    "TrialAuditEnv",
    "WorkloadEnv",
    "from_functions",
    "reference_actions",
]

for _env in (OrgOSEnv, TrialAuditEnv, WorkloadEnv):
    gymnasium.register(
        f"orgos_env/{_env.__name__.removesuffix('Env')}-v0",
        entry_point=f"orgos_env:{_env.__name__}",
        # After a first reset that raises, Gymnasium's passive checker breaks the next step.
        disable_env_checker=True,
    )
gymnasium.register(
    "orgos_env/Domain-v0", entry_point="orgos_env.domains.loading:make", disable_env_checker=True
)
