import json
import pickle

import pytest

from orgos_env.core import Draw, Refusal
from orgos_env.core.exact import exact_action
from orgos_env.core.sampling import sample_action
from orgos_env.core.schemas.refs import SchemaError
from tests.support.exact import ARGUMENTS, ExactEnv, Order
from tool_envs import call_tool, factory, tool_schemas
from tool_envs.tools import tool_names

CATALOG = ExactEnv.simulator.catalog


def action_for(parameters):
    return exact_action({"type": "function", "function": {"name": "f", "parameters": parameters}})


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"from": "oslo"}, "'from': 'oslo' is not one of ['Oslo', 'Lima']."),
        ({"self": "true"}, "'self': 'true' is not of type 'boolean'."),
        ({"self": None}, "'self' is a required property."),
        ({"lines": [{"sku": "a-1"}]}, "'lines.0.sku': 'a-1' does not match"),
        ({"tip-rate": 0.31}, "greater than the maximum of 0.3."),
        ({"tip-rate": float("nan")}, "not valid in JSON"),
        (
            {"to": "Lima"},
            "'to' is not an argument. Call shop.place-Order(from, self, lines, kind, tip-rate).",
        ),
    ],
)
def test_a_call_that_the_schema_forbids_is_refused_and_never_put_right(change, problem):
    with pytest.raises(Refusal) as raised:
        CATALOG.build(Order.operation, ARGUMENTS | change)
    assert problem in raised.value.result["message"]


def test_null_leaves_an_argument_out_unless_it_is_one_of_its_values():
    action = CATALOG.build(Order.operation, ARGUMENTS | {"kind": None, "tip-rate": None})
    assert action.arguments() == {"from": "Oslo", "self": True, "lines": ARGUMENTS["lines"], "kind": None}
    assert action.kind == "write"


def test_a_call_in_a_syntax_without_types_gets_them_from_the_schema():
    texts = {name: value if name == "from" else json.dumps(value) for name, value in ARGUMENTS.items()}
    assert CATALOG.parse({"operation": Order.operation, "args": texts}).arguments() == ARGUMENTS


def test_it_pickles_names_its_references_and_can_be_drawn():
    action = Order.model_validate(ARGUMENTS)
    assert pickle.loads(pickle.dumps(action)) == action
    assert (list(action.references()), Order.choices) == (["A-1"], {"from": ("Oslo", "Lima")})
    drawn = sample_action(Order, Draw(0), {"lines.sku": ["B-2"]})
    assert drawn.arguments()["lines"][0]["sku"] == "B-2"


def test_the_forms_of_openapi_3_0_are_understood():
    rate = {"type": "number", "minimum": 5, "exclusiveMinimum": True, "nullable": True}
    schema = action_for({"properties": {"rate": rate}}).exact_schema
    assert [schema.problem({"rate": each}) is None for each in (5, 6, None)] == [False, True, True]


BOMB = {str(at): {"allOf": [{"$ref": f"#/$defs/{at + 1}"}] * 9} for at in range(9)} | {"9": {}}


@pytest.mark.parametrize(
    ("parameters", "problem"),
    [
        ({"properties": {"next": {"$ref": "#"}}}, "circular"),
        ({"$ref": "https://example.com/a.json"}, "a URL or another file"),
        ({"$ref": "other.json#/a"}, "a URL or another file"),
        ({"$ref": "#/nowhere"}, "points to nothing"),
        ({"$ref": "#/$defs/0", "$defs": BOMB}, "more than 5,000 parts"),
        ({"properties": {"a": {"type": "float"}}}, "not a valid JSON Schema"),
        ({"properties": {"a": {"pattern": "("}}}, "not a valid JSON Schema"),
        ({"type": "string"}, "not an object"),
    ],
)
def test_a_schema_that_cannot_be_used_is_refused_with_the_cause(parameters, problem):
    with pytest.raises(SchemaError, match=problem):
        action_for(parameters)


def test_a_tool_named_reset_is_offered_called_and_hidden_like_any_other():
    tools = factory(ExactEnv)()
    tools.reset(seed=0)
    assert call_tool(tools, "reset") == '{"ok":true}'
    assert tool_names(type(tools).configure(tools=[Order.operation])) == (Order.operation,)
    assert [each["function"]["strict"] for each in tool_schemas(tools, strict=True)] == [True, True]
