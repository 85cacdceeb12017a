"""OpenAI-style schemas, equal to those that TRL shows, and built without it."""

from tool_envs.errors import require
from tool_envs.tools.base import ToolEnv
from tool_envs.tools.lookup import EnvSpec, tool_class
from tool_envs.tools.method import Schema, action_of, action_schema, member_name
from tool_envs.tools.strict import strict_schema


def tool_schemas(factory: EnvSpec | ToolEnv, *, strict: bool = False) -> list[Schema]:
    """The schema of each tool, in the order in which TRL shows them to a model.

    `strict` gives the form that OpenAI's strict mode demands. The tools take calls in either form.
    """
    cls = tool_class(factory)
    schemas = [_method_schema(getattr(cls, member_name(name))) for name in cls._tool_names]
    return list(map(strict_schema, schemas)) if strict else schemas


def _method_schema(method: object) -> Schema:
    if action_type := action_of(method):
        return action_schema(action_type)
    written_by_hand: Schema = require("transformers.utils", "train").get_json_schema(method)
    return written_by_hand
