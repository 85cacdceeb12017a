"""The observation's base class, and the Gymnasium spaces of actions and observations."""

from typing import Any

import gymnasium
from pydantic import BaseModel, ConfigDict

from orgos_env.core.action import Action
from orgos_env.core.catalog import Catalog
from orgos_env.core.draw import Draw
from orgos_env.core.result import Refusal


class Observation(BaseModel):
    """What the agent knows. A simulator's subclass adds fields, each with a default.

    Attributes:
        briefing: All that the agent was told at the start.
        result: The last call's result, as data. Empty at reset.
        message: The same, as JSON text.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    briefing: str = ""
    step_count: int = 0
    steps_remaining: int = 0
    result: dict[str, Any] = {}
    message: str = ""


class ActionSpace(gymnasium.Space[Any]):
    """Whatever a catalog can read. Samples are typed actions."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__()
        self.catalog = catalog

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> Action:
        from orgos_env.core.sampling import sample_action  # Only random play needs it.

        draw = Draw(int(self.np_random.integers(2**63)))
        return sample_action(draw.choice(list(self.catalog.values())), draw, {})

    def contains(self, x: Any) -> bool:
        try:
            self.catalog.parse(x)
        except Refusal:
            return False
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ActionSpace) and self.catalog == other.catalog

    def __repr__(self) -> str:
        return f"ActionSpace({len(self.catalog)} operations)"


class ObservationSpace(gymnasium.Space[Any]):
    """The instances of one observation class."""

    def __init__(self, model: type[Observation]) -> None:
        super().__init__()
        self.model = model

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> Observation:
        return self.model(steps_remaining=int(self.np_random.integers(100)))

    def contains(self, x: Any) -> bool:
        return isinstance(x, self.model)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ObservationSpace) and self.model is other.model

    def __repr__(self) -> str:
        return f"ObservationSpace({self.model.__name__})"
