"""OrgOS's roles, and its kind of app."""

from enum import StrEnum

from orgos_env.engine import Operation
from orgos_env.engine.authoring import app


class Role(StrEnum):
    SUPPORT = "support"
    ENGINEER = "engineer"
    MANAGER = "manager"


class App(app.App):
    """One of the company's tools. A manager may use all its operations, and other roles those in `grants`."""

    def __post_init__(self) -> None:
        if not set(self.grants) <= set(Role):
            raise ValueError(f"{self.name} can grant only its own operations, to {', '.join(Role)}.")
        super().__post_init__()

    def forbidden(self, role: str) -> list[type[Operation]]:
        return [] if role == Role.MANAGER else super().forbidden(role)
