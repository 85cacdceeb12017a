import json
from typing import Annotated, Literal

import pytest
from pydantic import Field
from transformers.utils import get_json_schema

from orgos_env.core import Action
from tests.support.lockers import LockerTools
from tool_envs import FACTORIES, tool_schemas
from tool_envs.tools import tool, tool_names
from tool_envs.tools.method import action_schema


class WithHandWrittenTool(LockerTools):
    def add(self, a: int, b: int) -> str:
        """Add two numbers.

        Args:
            a: One.
            b: The other.
        """
        return str(a + b)


@pytest.mark.parametrize(
    "factory", [*FACTORIES.values(), LockerTools, LockerTools.configure(tools=["leave"]), WithHandWrittenTool]
)
def test_schemas_are_those_of_transformers_down_to_the_order_of_keys(factory):
    tools = factory()
    theirs = [get_json_schema(getattr(tools, name)) for name in tool_names(factory)]
    assert json.dumps(tool_schemas(factory), indent=0) == json.dumps(theirs, indent=0)


def test_an_optional_argument_is_nullable_and_not_required():
    parameters = tool_schemas(LockerTools)[0]["function"]["parameters"]
    assert parameters["required"] == ["name"]
    assert parameters["properties"]["size"] == {
        "type": "string",
        "enum": ["small", "large"],
        "nullable": True,
        "description": "Its size: small or large.",
    }


def test_a_list_is_an_array_as_in_transformers():
    class Plan(Action):
        """Plan."""

        days: list[Literal["Mon", "Tue"]] = Field(description="When.")
        sizes: list[Annotated[int, Field(ge=1)]] | None = Field(None, description="How many.")

    schema = action_schema(Plan)
    assert schema["function"]["parameters"]["properties"]["days"]["items"] == {
        "type": "string",
        "enum": ["Mon", "Tue"],
    }
    assert json.dumps(schema) == json.dumps(get_json_schema(tool(Plan)))


def test_an_object_without_members_is_refused():
    class Nest(Action):
        """Nest."""

        inner: Action = Field(description="Another action.")

    with pytest.raises(TypeError, match="cannot be of type"):
        action_schema(Nest)
