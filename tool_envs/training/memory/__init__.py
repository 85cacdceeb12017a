"""How much memory a run needs, worked out from the model's config before any weight is loaded."""

from tool_envs.training.memory.check import check_memory, on_device
from tool_envs.training.memory.peaks import Footprint, Lengths
from tool_envs.training.memory.shape import Shape, read_shape, shape_of

__all__ = ["Footprint", "Lengths", "Shape", "check_memory", "on_device", "read_shape", "shape_of"]
