import datetime as dt
import json
from collections import namedtuple
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from ipaddress import IPv4Address
from typing import Annotated, Literal, NewType

import numpy as np
import pandas as pd
import pytest
from pydantic import Field
from transformers.utils.chat_template_utils import render_jinja_template

import tool_envs
from orgos_env.core import Refusal
from tests.support.businesses import bank, clinic
from tests.support.businesses.playing import offering, played, shop_with, started

Size = IntEnum("Size", ["SMALL", "LARGE"])


def echoing(hint, *default):
    def echo(state, value):
        """Say what arrives.

        Args:
            value: Anything.
        """
        return repr(value)

    echo.__annotations__, echo.__defaults__ = {"value": hint}, default
    return offering(echo)


@pytest.mark.parametrize(
    ("hint", "sent", "received"),
    [
        (Size, "2", Size.LARGE),
        (clinic.Visit | None, "Vaccine", clinic.Visit.VACCINE),
        (Literal["a", "b", None], None, None),
        (str | None, None, None),
        (int | float, 2.5, 2.5),
        (int | float, 2, 2),
        (NewType("OrderId", str), 7, "7"),
        (str | None, "N/A", "N/A"),
        (str, " a\n", " a\n"),
        (list[int | None], [1, None], [1, None]),
        (dict[str, str | None], {"owner": None}, {"owner": None}),
        (Decimal, 12.1, Decimal("12.1")),
        (list[dt.date], ["2031-03-09"], [dt.date(2031, 3, 9)]),
        (dt.timedelta, "PT2H", dt.timedelta(hours=2)),
        (tuple[int, int], [1, "2"], (1, 2)),
        (frozenset[Size], [1], frozenset([Size.SMALL])),
        (dict[int, Decimal], {"4": "1.50"}, {4: Decimal("1.50")}),
    ],
)
def test_a_function_gets_its_arguments_in_its_own_types(hint, sent, received):
    assert echoing(hint).call("echo", {"value": sent}) == {"result": repr(received)}


@pytest.mark.parametrize(
    ("hint", "sent"),
    [
        (dt.date, "soon"),
        (Decimal, "NaN"),
        (Annotated[int, Field(gt=0)], 0),
        (tuple[int, int], [1]),
        (Size, 3),
    ],
)
def test_a_value_that_its_type_forbids_is_the_agents_mistake(hint, sent):
    assert echoing(hint).call("echo", {"value": sent})["error"] == "invalid_arguments"


def test_what_is_left_out_keeps_the_functions_default():
    assert echoing(tuple[Size, ...], (Size.LARGE,)).call("echo", {}) == {"result": repr((Size.LARGE,))}


def test_a_word_such_as_all_reaches_a_read_whose_default_is_another():
    episode = started(bank.BankEnv, "total")
    holder = episode.state.given.given["holder"]
    counts = [
        len(episode.call("accounts_of", {"holder": holder, "status": each})["result"]) for each in ("", "all")
    ]
    assert counts == [3, 4]


def test_a_parameter_may_have_any_name():
    def label(state, kind: str, app: str, arguments: int, copy: bool, json: str, operation: str = "add"):
        """Label.

        Args:
            kind: A.
            app: B.
            arguments: C.
            copy: D.
            json: E.
            operation: F.
        """
        return [kind, app, arguments, copy, json, operation]

    episode = offering(label)
    sent = {"kind": "read", "app": "mail", "arguments": 1, "copy": True, "json": "j", "operation": "drop"}
    assert episode.step({"operation": "label", "args": sent}) == {"result": list(sent.values())}
    action = episode.trace[-1].action
    assert list(action.arguments()) == list(type(action).model_fields) == list(sent)
    assert (action.operation, action.kind, action.arguments()) == ("label", "write", sent)
    assert episode.step(action) == {"result": list(sent.values())}


@dataclass
class Node:
    name: str
    parent: object = None
    _secret: int = 1


class Priced:
    __slots__ = ("_cost", "_price", "name")

    def __init__(self):
        self._cost, self._price, self.name = 1, 3, "jug"

    @property
    def price(self):
        return self._price


POTS = pd.DataFrame({"pot": ["jug", "cup"], "count": [2, 5]})
LOOP = Node("a")
LOOP.parent = LOOP


@pytest.mark.parametrize(
    ("value", "result"),
    [
        (None, {"result": None}),
        ("Done.", {"result": "Done."}),
        ({"b", "a"}, {"result": ["a", "b"]}),
        ({"error": None, 1: float("inf")}, {"result": {"error": None, "1": "inf"}}),
        (
            namedtuple("Row", "day cost")(dt.date(2031, 1, 2), Decimal("1.50")),
            {"day": "2031-01-02", "cost": "1.50"},
        ),
        (Priced(), {"price": 3, "name": "jug"}),
        ({1: "a", "1": "b"}, {"result": [[1, "a"], ["1", "b"]]}),
        ({"b": 1, "a": 2}.keys(), {"result": ["b", "a"]}),
        ([b"hi", Fraction(1, 3), IPv4Address(1)], {"result": ["aGk=", "1/3", "0.0.0.1"]}),
        ({"table": POTS}, {"table": [{"pot": "jug", "count": 2}, {"pot": "cup", "count": 5}]}),
        (POTS.set_index("pot")[1:], {"result": [{"pot": "cup", "count": 5}]}),
        (POTS[1:], {"result": [{"index": 1, "pot": "cup", "count": 5}]}),
        (POTS[["pot", "pot"]], {"columns": ["pot", "pot"], "data": [["jug", "jug"], ["cup", "cup"]]}),
        (POTS.groupby("pot")["count"].sum(), {"cup": 5, "jug": 2}),
        (POTS["count"], {"result": [2, 5]}),
        (
            pd.Series([1, 2], ["a", "a"], name="n"),
            {"result": [{"index": "a", "n": 1}, {"index": "a", "n": 2}]},
        ),
        ([pd.Timestamp("2031-01-02"), pd.NaT, pd.NA], {"result": ["2031-01-02T00:00:00", None, None]}),
        ([pd.Period("2031-01"), pd.Timedelta(hours=2)], {"result": ["2031-01", "P0DT2H0M0S"]}),
        ([np.int64(1), np.True_, np.float32("nan"), np.eye(1)], {"result": [1, True, "nan", [[1.0]]]}),
        (np.array(["2031-01-02"], "datetime64[ns]"), {"result": ["2031-01-02T00:00:00.000000000"]}),
        (np.array([(1, 2)], [("x", int), ("y", int)]), {"x": [1], "y": [2]}),
        (LOOP, {"name": "a", "parent": "..."}),
        ({"k": Size.LARGE}.values(), {"result": [2]}),
        (
            bank.Account(number="1", holder="A", balance=2),
            {"number": "1", "holder": "A", "balance": "2", "frozen": False},
        ),
    ],
)
def test_any_result_becomes_json_data(value, result):
    def show(state):
        """Show it."""
        return value

    assert offering(show).call("show", {}) == result


@pytest.mark.parametrize("value", [object(), len, [iter("ab")], POTS.groupby("pot")], ids=type)
def test_a_result_that_is_no_data_is_an_error(value):
    def show(state):
        """Show it."""
        return value

    with pytest.raises(TypeError, match="A model cannot be shown"):
        offering(show).call("show", {})


def test_a_result_shares_nothing_with_the_state():
    def show(state):
        """Show it."""
        return state["mine"]

    episode = offering(show, {"tags": ["a"]})
    episode.call("show", {})["tags"].append("b")
    assert episode.call("show", {}) == {"tags": ["a"]}


def failing(error, **options):
    def spoil(state):
        """Change the state, and then fail."""
        state["mine"].append(1)
        raise error

    return offering(spoil, [], **options)


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (ValueError("Too late."), "refused", "Too late."),
        (KeyError("O-9"), "not_found", "Not found: O-9"),
        (IndexError(), "not_found", "IndexError"),
        (Refusal("closed", "We are closed."), "closed", "We are closed."),
    ],
)
def test_a_mistake_is_a_result_and_leaves_the_state_as_it_was(error, code, message):
    episode = failing(error)
    assert episode.call("spoil", {}) == {"error": code, "message": message}
    assert played(episode, ("tick", {})).grade().score == 1


@pytest.mark.parametrize("error", [TypeError, ZeroDivisionError, StopIteration])
def test_any_other_exception_is_raised(error):
    with pytest.raises(error):
        failing(error()).call("spoil", {})


def test_the_user_says_which_exceptions_are_the_agents():
    class SoldOut(Exception):
        pass

    assert failing(SoldOut("None left."), mistakes=[SoldOut]).call("spoil", {})["message"] == "None left."
    assert failing(Refusal("shut", "Shut."), mistakes=Exception).call("spoil", {})["error"] == "shut"
    with pytest.raises(KeyError):
        failing(KeyError("stauts"), mistakes=[SoldOut]).call("spoil", {})


def test_a_time_zone_where_the_records_have_none_is_the_agents_mistake():
    def is_late(state, at: dt.datetime):
        """Compare.

        Args:
            at: When.
        """
        return at > state["mine"]

    episode = offering(is_late, dt.datetime(2031, 1, 1))
    assert "time zone" in episode.call("is_late", {"at": "2031-02-01T09:00:00Z"})["message"]
    assert episode.call("is_late", {"at": "2031-02-01T09:00:00"}) == {"result": True}


def test_the_schema_is_the_one_that_trl_shows():
    tools = tool_envs.factory(clinic.ClinicEnv)
    schemas = {each["function"]["name"]: each for each in tool_envs.tool_schemas(tools)}
    methods = [getattr(tools(), name) for name in schemas]
    (shown,), _ = render_jinja_template([[]], tools=methods, chat_template="{{ tools | tojson }}")
    assert shown == json.dumps([*schemas.values()])
    book = schemas["book"]["function"]
    assert (book["description"], book["parameters"]["required"]) == (
        "Draft an appointment.",
        ["pet_id", "day"],
    )
    assert book["parameters"]["properties"]["note"]["description"] == "Anything that the vet should know."


def untyped(shop, order_id):
    """Look."""


def undocumented(shop, order_id: str): ...


def undescribed(shop, order_id: str):
    """Look."""


def shapeless(shop, pet: dict):
    """Look."""


def starred(shop, **fields: str):
    """Look."""


def stateless():
    """Look."""


def forgetful(order_id: str):
    """Look."""


def aliased(shop, order_id: str = Field(alias="id", description="Its id.")):
    """Look."""


async def streaming(shop):
    """Look."""
    yield


async def waiting(shop):
    """Look."""


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (untyped, "order_id of untyped needs a type"),
        (undocumented, "undocumented needs a docstring"),
        (undescribed, 'Add a section "Args:" with the line "order_id:'),
        (shapeless, "Change its type to str, int"),
        (starred, "Give each parameter a plain name"),
        (stateless, "first parameter, which takes the state"),
        (forgetful, "first parameter, which takes the state"),
        (aliased, "has an alias"),
        (streaming, "Make it a plain function"),
        (waiting, "Make it a plain function"),
        (lambda shop: 1, "Define a function with `def`"),
    ],
)
def test_a_function_that_cannot_be_a_tool_is_told_what_to_change(function, advice):
    with pytest.raises(TypeError, match=advice):
        shop_with(function)
