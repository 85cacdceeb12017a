"""Having a model add wordings to a TOML file. They are stored there as data, so a seed still means one episode."""

from tool_envs.rewording.run import Reworded, reword

__all__ = ["Reworded", "reword"]
