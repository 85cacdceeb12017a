"""How demonstrations differ from the reference solution's plain episodes."""

from dataclasses import dataclass, fields

from tool_envs.errors import UsageError, check_count, check_share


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
    recovery_share: float = 0.0
    careless: float = 0.0
    requests: int = 1
    phrases: bool = False
    flawless: bool = False

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self) if field.type is float):
            check_share(name, getattr(self, name))
        check_count("tools", self.tools or 0)

    def check_chat(self) -> None:
        """Refuse the settings that would make a conversation's replies untrue, or cut them off."""
        if self.tools is not None:
            raise UsageError(
                "tools would hide what a chat asks about or declines. Use max_tools to show fewer."
            )
        if self.no_tool_share:
            raise UsageError("A chat has its own turns that no tool can serve. Drop no_tool_share.")
        if self.first_reply_share:
            raise UsageError("A chat's demonstration is a whole conversation. Drop first_reply_share.")


PLAIN = Variety()
VARIED = Variety(parallel_share=1.0, other_prompt_share=0.5, phrases=True, flawless=True)
