"""The recipe: what a run does, read from YAML and checked before anything loads."""

from tool_envs.training.recipe.loading import DEFAULT_RECIPE, load_recipe, parse_setting
from tool_envs.training.recipe.schema import TINY, Recipe, WarmStart

__all__ = ["DEFAULT_RECIPE", "TINY", "Recipe", "WarmStart", "load_recipe", "parse_setting"]
