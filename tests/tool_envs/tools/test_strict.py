import json
from typing import Literal

import jsonschema
import pytest
from pydantic import Field

from orgos_env.core import Action, Catalog
from tests.support.lockers import LockerTools
from tests.support.plays import SIMULATORS, in_strict_form
from tool_envs import FACTORIES, call_tool, factory, tool_schemas
from tool_envs.chat import open_episode
from tool_envs.sampling import episode_keys
from tool_envs.tools.method import action_schema
from tool_envs.tools.strict import strict_schema

KEYWORDS = {"type", "description", "enum", "items", "anyOf", "properties", "required", "additionalProperties"}


class WithHandWrittenTool(LockerTools):
    def tag(self, tags: dict[str, int], times: int = 2, note: str | None = "none yet") -> str:
        """Tag a parcel.

        Args:
            tags: Counts by name.
            times: How often.
            note: A note.
        """
        return json.dumps([tags, times, note])


def assert_strict(schema):
    assert schema.keys() <= KEYWORDS
    if "object" in schema.get("type", ""):
        assert schema["additionalProperties"] is False
        assert schema["required"] == list(schema["properties"])
    if "array" in schema.get("type", ""):
        assert_strict(schema["items"])
    for part in [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]:
        assert_strict(part)


@pytest.mark.parametrize(
    "env",
    [
        *dict.fromkeys([*FACTORIES, *SIMULATORS]),
        "hotel.style3",
        "examples.shop:ShopEnv",
        LockerTools,
        WithHandWrittenTool,
    ],
)
def test_a_solution_in_strict_form_fits_the_schemas_and_gets_the_same_results(env):
    schemas = tool_schemas(env, strict=True)
    for schema in schemas:
        assert list(schema["function"]) == ["name", "description", "parameters", "strict"]
        assert_strict(schema["function"]["parameters"])
    validators = {
        each["function"]["name"]: jsonschema.Draft202012Validator(each["function"]["parameters"])
        for each in schemas
    }
    tools, form = factory(env)(), in_strict_form(schemas)
    for key in episode_keys(env, 13):
        open_episode(tools, key)
        solved = tools.env.episode.fork()
        for action, message, _ in solved.play(solved.reference()).trace:
            if action.operation != "finish":
                arguments = form(action.operation, action.arguments())
                validators[action.operation].validate(arguments)
                assert call_tool(tools, action.operation, json.dumps(arguments)) == message
        assert tools.grade.success


def test_a_hand_written_tool_takes_entries_and_null():
    tools = WithHandWrittenTool()
    tools.reset(seed=0)
    arguments = {"tags": [{"name": "fragile", "value": 1}], "times": None, "note": None}
    assert json.loads(call_tool(tools, "tag", arguments)) == [{"fragile": 1}, 2, None]


def test_objects_within_lists_and_objects_are_entries_too():
    class Pack(Action):
        """Pack."""

        boxes: list[dict[str, int]] = Field(description="The contents of each.")
        shelves: dict[str, dict[str, Literal["full", "empty"]]] | None = Field(None, description="By room.")

    parameters = strict_schema(action_schema(Pack))["function"]["parameters"]
    assert_strict(parameters)
    sent = {
        "boxes": [[{"name": "cups", "value": 2}], []],
        "shelves": [{"name": "hall", "value": [{"name": "top", "value": "full"}]}],
    }
    jsonschema.validate(sent, parameters)
    assert Catalog([Pack]).build("pack", sent) == Pack(
        boxes=[{"cups": 2}, {}], shelves={"hall": {"top": "full"}}
    )


@pytest.mark.parametrize(
    ("labels", "complaint"),
    [
        ([{"name": "a", "value": "1"}, {"name": "a", "value": "2"}], "is given twice"),
        ([{"name": ["a"], "value": "1"}], "must be a JSON object"),
        ([{"name": "a"}], "must be a JSON object"),
        ([{"name": "a", "value": "x" * 2001}], "is longer than"),
    ],
)
def test_bad_entries_are_the_agents_mistake(labels, complaint):
    tools = LockerTools()
    tools.reset(seed=0)
    assert complaint in json.loads(tools.find_parcel(name="guest", labels=labels))["message"]
