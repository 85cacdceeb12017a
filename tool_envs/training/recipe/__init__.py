"""The recipe: what a run does, read from YAML and checked before anything loads."""

from tool_envs.training.recipe.loading import DEFAULT_RECIPE, TOOL_LIST_RECIPE, load_recipe, parse_setting
from tool_envs.training.recipe.schema import TINY, Recipe, WarmStart

__all__ = [
    "DEFAULT_RECIPE",
    "TINY",
    "TOOL_LIST_RECIPE",
    "Recipe",
    "WarmStart",
    "load_recipe",
    "parse_setting",
]
