"""How demonstrations differ from the reference solution's plain episodes."""

from dataclasses import dataclass, fields
from numbers import Integral

from tool_envs.errors import UsageError


@dataclass(frozen=True)
class Variety:
    """By default, nothing is varied. `demo_rows` and a recipe's `warm_start` describe the settings.

    Attributes:
        phrases: Whether the last reply's wording is drawn.
        flawless: Whether an episode is skipped if its reference solution scores below 1.
    """

    tools: int | None = None
    no_tool_share: float = 0.0
    parallel_share: float = 0.0
    other_prompt_share: float = 0.0
    first_reply_share: float = 0.0
    careless: float = 0.0
    requests: int = 1
    phrases: bool = False
    flawless: bool = False

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self) if field.type is float):
            if not 0 <= (share := getattr(self, name)) <= 1:
                raise UsageError(f"{name} is a share from 0 to 1, not {share!r}.")
        check_count("tools", self.tools)


def check_count(name: str, number: object) -> None:
    if number is not None and not (isinstance(number, Integral) and int(number) >= 0):
        raise UsageError(f"{name} must be a whole number from 0, not {number!r}.")


PLAIN = Variety()
VARIED = Variety(parallel_share=0.5, other_prompt_share=0.5, phrases=True, flawless=True)
