"""All that decides the experiment, besides its recipes."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from orgos_env.core import Draw
from orgos_env.domains import list_domains
from tool_envs.errors import UsageError
from tool_envs.records import read_json, write_json
from tool_envs.training import Recipe, load_recipe
from tool_envs.training.recipe import parse_setting

_RECIPES = Path(__file__).with_name("recipes")


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    model: str = Field("HuggingFaceTB/SmolLM2-135M-Instruct", description="a hub name or a folder")
    seed: int = Field(
        0, ge=0, lt=2**30, description="of the training, the episodes and the choice of domains"
    )
    tokens: PositiveInt = Field(50_000, description="tokens in each of the arms that are compared")
    longer_tokens: PositiveInt | None = Field(None, description="in the longer arm, in place of the recipe's")
    grpo_steps: PositiveInt | None = Field(None, description="GRPO's steps, in place of the recipe's")
    episodes: PositiveInt = Field(40, description="held-out episodes at direct. The other tests have fewer")
    bfcl_share: float = Field(
        0.25, gt=0, le=1, description="of BFCL's items. The model that is kept takes all"
    )
    domains: PositiveInt | None = Field(None, description="only so many training domains, and held-out ones")
    own_prompt: str | None = Field(
        None, description="a file with the untuned model's prompt, and {tools} in it"
    )
    set: list[str] = Field([], description="KEY=VALUE, to override every recipe")

    def domain_names(self, *, held_out: bool) -> list[str]:
        """In a random order, so that the first ten are not those of one trade."""
        return Draw("transfer", self.seed).shuffled(list_domains(held_out=held_out))[: self.domains]

    def recipe(self, name: str, changes: dict[str, Any]) -> Recipe:
        common = {"model": self.model, "seed": self.seed} | dict(map(parse_setting, self.set))
        other_phase = "warm_start." if name == "grpo" else "grpo."
        common = {key: value for key, value in common.items() if not key.startswith(other_phase)}
        given = {key: value for key, value in changes.items() if value is not None}
        return load_recipe(_RECIPES / f"{name}.yaml", common | given)

    def claim(self, out: Path) -> None:
        """Refuse a folder that holds anything but this same experiment."""
        path = out / "experiment.json"
        if path.exists():
            earlier = read_json(path, Settings)
            for key, value in self:
                if (was := getattr(earlier, key)) != value:
                    raise UsageError(f"{out} was begun with {key} {was}, not {value}. Use another --out.")
        elif out.exists() and any(not entry.name.startswith(".") for entry in out.iterdir()):
            raise UsageError(f"{out} is not empty, and holds no experiment. Use another --out.")
        write_json(path, self)
