"""The recipe: what a run does, read from YAML and checked before anything loads."""

from tool_envs.training.recipe.keys import check_keys
from tool_envs.training.recipe.loading import DEFAULT_RECIPE, load_recipe, parse_setting
from tool_envs.training.recipe.schema import TINY, Evaluation, Recipe, Stage, WarmStart
from tool_envs.training.recipe.text import parse_yaml

__all__ = [
    "DEFAULT_RECIPE",
    "TINY",
    "Evaluation",
    "Recipe",
    "Stage",
    "WarmStart",
    "check_keys",
    "load_recipe",
    "parse_setting",
    "parse_yaml",
]
