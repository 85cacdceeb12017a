"""Simulators for training and testing agents that use tools."""

from typing import TYPE_CHECKING

import gymnasium

from orgos_env.core import Action, Finish, Grade, Say, reference_actions
from orgos_env.enterprise import OrgOSEnv
from orgos_env.trial_audit import TrialAuditEnv
from orgos_env.workload import WorkloadEnv

if TYPE_CHECKING:
    from orgos_env.functions import Problem, User, from_functions
else:

    def __getattr__(name: str) -> object:
        """Load `functions` on first use, which keeps the import quick."""
        if name not in ("Problem", "User", "from_functions"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from orgos_env import functions

        return getattr(functions, name)


__all__ = [
    "Action",
    "Finish",
    "Grade",
    "OrgOSEnv",
    "Problem",
    "Say",
    "TrialAuditEnv",
    "User",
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
