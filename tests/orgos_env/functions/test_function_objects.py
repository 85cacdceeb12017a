"""A parameter may hold objects: pydantic models, TypedDicts or dataclasses."""

import json
from dataclasses import dataclass
from datetime import date
from typing import Literal, NotRequired, TypedDict

import pytest
from pydantic import BaseModel, Field, create_model
from transformers.utils.chat_template_utils import render_jinja_template

import tool_envs
from orgos_env.audit import audit
from orgos_env.core import Draw
from tests.support.businesses.playing import offering, played, solved_by, started
from tool_envs import call_tool, tool_schemas


class ModelLine(BaseModel):
    sku: str
    quantity: int = Field(ge=1)
    wrap: Literal["none", "gift"] = "none"


class DictLine(TypedDict):
    sku: str
    quantity: int
    wrap: "NotRequired[Literal['none', 'gift']]"


@dataclass
class DataLine:
    sku: str
    quantity: int
    wrap: Literal["none", "gift"] = "none"


LINES = [{"sku": "S-71", "quantity": 2}, {"sku": "S-94", "quantity": 5, "wrap": "gift"}]


def warehouse(line, request="Order 2 of S-71, and then 5 of S-94 as a gift."):
    def order(state, lines: list[line]):
        """Place an order.

        Args:
            lines: What to send.
        """
        assert all(type(each) is (dict if line is DictLine else line) for each in lines)
        for each in lines:
            row = {"wrap": "none"} | (each if line is DictLine else vars(each))
            state["stock"][row["sku"]] -= row["quantity"]
            state["sent"].append(row)

    def solve(tools, given):
        tools.order([line(**each) for each in LINES])

    return solved_by(solve, [order], {"stock": {"S-71": 9, "S-94": 9, "S-15": 9}, "sent": []}, request)


@pytest.mark.parametrize("line", [ModelLine, DictLine, DataLine])
def test_a_list_of_objects_is_shown_sampled_and_graded(line):
    env_class = warehouse(line)
    (schema,) = tool_schemas(env_class)
    bound = {"minimum": 1} if line is ModelLine else {}
    default = {} if line is DictLine else {"default": "none"}
    assert schema["function"]["parameters"]["properties"]["lines"]["items"] == {
        "type": "object",
        "properties": {
            "sku": {"type": "string"},
            "quantity": {"type": "integer"} | bound,
            "wrap": {"type": "string", "enum": ["none", "gift"]} | default,
        },
        "required": ["sku", "quantity"],
    }
    episode = started(env_class)
    right = played(episode, ("order", {"lines": LINES}))
    assert right.grade().score == 1
    assert list(right.trace[0].action.references()) == ["S-71", "S-94"]
    for wrong in ({"sku": "S-15"}, {"quantity": 4}, {"wrap": "none"}):
        assert not played(episode, ("order", {"lines": [LINES[0], LINES[1] | wrong]})).grade().success
    drawn = [each for seed in range(9) for each in episode.random_action(Draw(seed)).lines]
    assert {each["sku"] for each in drawn} == {"S-71", "S-94", "S-15"}


def test_members_are_read_as_arguments_are_and_a_mistake_names_its_place():
    episode = started(warehouse(ModelLine))
    loose = [{"SKU": "S-71", "quantity": "2", "wrap": None}, json.dumps(LINES[1] | {"wrap": "Gift"})]
    assert played(episode, ("order", {"lines": loose})).grade().score == 1
    for wrong in ({"quantity": 0}, {"quantity": "many"}, {"colour": "red"}):
        message = episode.fork().call("order", {"lines": [LINES[0] | wrong]})["message"]
        assert f"'lines.0.{next(iter(wrong))}'" in message
    for quantity in (True, "9" * 30):
        assert "error" in episode.fork().call("order", {"lines": [LINES[0] | {"quantity": quantity}]})


def test_transformers_renders_the_whole_schema_and_the_method_still_works():
    tools = tool_envs.factory(warehouse(DictLine))()
    (shown,), _ = render_jinja_template([[]], tools=[tools.order], chat_template="{{ tools | tojson }}")
    assert shown == json.dumps(tool_schemas(tools))
    tools.reset(seed=0)
    twin = tools.fork()
    tools.order(lines=LINES)
    assert (tools.reward, twin.reward) == (1, 0)
    call_tool(twin, "order", json.dumps({"lines": LINES}))
    assert twin.reward == 1


def test_the_audit_sees_an_id_in_an_object_that_was_never_shown(monkeypatch):
    monkeypatch.setattr("orgos_env.audit.runner.fingerprints_elsewhere", lambda *_: {})
    monkeypatch.setattr("orgos_env.audit.cell.Cell.compare", lambda *_: None)
    report = audit(warehouse(ModelLine, "Order 2 of S-71, and 5 of the other as a gift."), episodes=1)
    assert any("sends 'S-94'" in each.problem for each in report.findings)


def taking(kind):
    def send(state, parcel: kind):
        """Send it.

        Args:
            parcel: Which.
        """
        return repr(parcel)

    return offering(send)


def test_objects_nest_to_any_depth_and_keep_their_own_types_and_defaults():
    stop = create_model("Stop", day=(date, ...), bays=(int | None, 3))
    episode = taking(create_model("Parcel", stops=(dict[str, list[stop]], ...)) | None)
    stops = {"north": [{"day": "2031-01-02"}, {"day": "2031-01-03", "bays": None}]}
    shown = episode.call("send", {"parcel": {"stops": stops}})["result"]
    assert "day=datetime.date(2031, 1, 2), bays=3" in shown
    assert "day=datetime.date(2031, 1, 3), bays=None" in shown
    assert "error" not in episode.step(episode.random_action(Draw(0), ["send"]))


class Tree(BaseModel):
    branches: list["Tree"]


@pytest.mark.parametrize(
    ("kind", "cause"),
    [(Tree, "hold itself"), (create_model("Box", size=(int, Field(alias="Size"))), "has an alias")],
)
def test_an_object_that_no_model_could_send_is_refused(kind, cause):
    with pytest.raises(TypeError, match=cause):
        taking(kind)
