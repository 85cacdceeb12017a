"""All that decides the experiment, besides its recipes."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from tool_envs.records.benchmark import Half
from tool_envs.training import Recipe, load_recipe
from tool_envs.training.recipe import parse_setting

_RECIPES = Path(__file__).with_name("recipes")


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    half: Half = Field(
        "test", description="development leaves BFCL's test half unseen, for choosing settings"
    )
    tools: str | None = Field(
        None, description="a tool list, such as GitHub's, for the arm that trains on it"
    )
    requests: Path | None = Field(None, description="a file of requests for those tools: see written.py")
    conversations: PositiveInt = Field(200, description="held-out ones. The tool list gets half as many")
    bfcl_share: float = Field(1, gt=0, le=1, description="of each category")
    set: list[str] = Field([], description="KEY=VALUE, such as model=NAME, to override every recipe")

    def recipe(self, name: str, **changes: Any) -> Recipe:
        """An override of one way of training leaves the other's recipe alone."""
        other_way = "warm_start." if name == "grpo" else "grpo."
        given = {key: value for key, value in map(parse_setting, self.set) if not key.startswith(other_way)}
        # A recipe may name Granite's layers, so another model has an adapter on all of its own.
        if "model" in given:
            given = {"lora": {"r": 16, "lora_alpha": 32}} | given
        return load_recipe(_RECIPES / f"{name}.yaml", given | changes)
