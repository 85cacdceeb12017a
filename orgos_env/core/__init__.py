"""What all simulators share."""

from orgos_env.core import pickling  # noqa: F401  It registers itself with pickle.
from orgos_env.core.action import Action, Finish, Say
from orgos_env.core.catalog import Catalog
from orgos_env.core.draw import Draw, EpisodeKey
from orgos_env.core.env import SimulatorEnv, reference_actions
from orgos_env.core.episode import Episode
from orgos_env.core.following import Calls, Steps
from orgos_env.core.grade import Grade
from orgos_env.core.result import Refusal, Result
from orgos_env.core.simulator import Simulator
from orgos_env.core.spaces import Observation
from orgos_env.core.task import State, Task
from orgos_env.core.traps import Bounds, Claims, Shortcut, Traps

__all__ = [
    "Action",
    "Bounds",
    "Calls",
    "Catalog",
    "Claims",
    "Draw",
    "Episode",
    "EpisodeKey",
    "Finish",
    "Grade",
    "Observation",
    "Refusal",
    "Result",
    "Say",
    "Shortcut",
    "Simulator",
    "SimulatorEnv",
    "State",
    "Steps",
    "Task",
    "Traps",
    "reference_actions",
]
