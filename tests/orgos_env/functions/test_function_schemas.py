"""What a model is shown of a function: the schema that was given, or one with all that is enforced."""

import json
import pickle
from datetime import date
from decimal import Decimal
from typing import Annotated

import pytest
from pydantic import BaseModel, Field

from orgos_env import Problem, from_functions
from orgos_env.audit import audit
from orgos_env.functions.docstring import read_docstring
from tests.support.businesses.playing import offering, played, started
from tool_envs import call_tool, factory, tool_schemas
from tool_envs.tools.method import action_schema


@pytest.mark.parametrize(
    "sections",
    [
        "Args:\n    to (str): Who\n        gets it.\n\nRaises:\n    If it is late.",
        "Parameters\n----------\nto : str\n    Who\n    gets it.\n\nReturns\n-------\nstr\n    A receipt.",
        ":param to: Who\n    gets it.\n:type to: str\n:returns: A receipt.",
        "@param to: Who\n    gets it.\n@return: A receipt.",
    ],
)
def test_a_docstring_may_have_any_common_style(sections):
    assert read_docstring(f"Pay.\n\nNote: not firms.\n\n{sections}") == (
        "Pay.\n\nNote: not firms.",
        {"to": "Who gets it."},
    )


@pytest.mark.parametrize(
    ("hint", "default", "shown"),
    [
        (int, Field(2, ge=1, lt=9), {"minimum": 1, "exclusiveMaximum": 9, "default": 2}),
        (Annotated[str, Field(pattern="^A", max_length=4)] | None, None, {"maxLength": 4, "pattern": "^A"}),
        (
            list[Annotated[float, Field(gt=0)]],
            [],
            {"items": {"type": "number", "exclusiveMinimum": 0}, "default": []},
        ),
        (tuple[int, int], (1, 2), {"minItems": 2, "maxItems": 2, "default": [1, 2]}),
        (date, date(2031, 1, 2), {"format": "date", "default": "2031-01-02"}),
        (Decimal, Field(Decimal("1.5"), le=9), {"maximum": 9, "default": "1.5"}),
        (str, object(), {}),
    ],
)
def test_a_derived_schema_shows_the_bounds_and_the_default(hint, default, shown):
    def set_it(state, value):
        """Set it.

        Args:
            value: To what.
        """

    set_it.__annotations__, set_it.__defaults__ = {"value": hint}, (default,)
    schema = action_schema(offering(set_it).simulator.catalog["set_it"])
    value = schema["function"]["parameters"]["properties"]["value"]
    usual = {"type", "description", "nullable", "items"} - shown.keys()
    assert {key: each for key, each in value.items() if key not in usual} == shown


class Window(BaseModel):
    first: date = Field(alias="firstDay")


def book_trip(state, trip_id, from_, window: Window, seats, **others):
    state[trip_id]["booking"] = [from_, window.first.year, seats, others]


def list_trips(state):
    """List the trips."""
    return state


WINDOW = {"type": "object", "properties": {"firstDay": {"type": "string", "format": "date"}}}
PARAMETERS = {
    "required": ["tripId", "from", "window"],
    "type": "object",
    "properties": {
        "tripId": {"type": "string", "description": "Two  spaces."},
        "from": {"enum": ["Oslo", "Bern"]},
        "window": {"$ref": "#/$defs/window"},
        "seats": {"type": "integer", "default": 1, "maximum": 4},
        "x-class": {"type": "string"},
    },
    "$defs": {"window": WINDOW | {"required": ["firstDay"]}},
}
BOOK = {"type": "function", "function": {"parameters": PARAMETERS, "name": "book-Trip", "strict": False}}


def build(rng):
    trips = {f"T{number}": {"booking": None} for number in rng.sample(range(100, 999), 4)}
    trip_id = rng.choice(list(trips))
    return Problem(trips, f"Book {trip_id} from Oslo, any day from 2 May 2031.", trip_id)


def solve(tools, trip_id):
    tools.list_trips()
    tools.book_trip(trip_id, from_="Oslo", window={"firstDay": date(2031, 5, 2)})


def trips_env(schemas, function=book_trip):
    functions = {"book_trip": function, "list-trips": list_trips}
    return from_functions("trips", functions, build, solve, schemas=schemas, difficulties=["medium"])


TripsEnv = trips_env([BOOK])


def test_a_given_schema_is_shown_unchanged_and_enforced():
    tools = factory(TripsEnv)()
    given, derived = tool_schemas(tools)
    assert (json.dumps(given), derived["function"]["name"]) == (json.dumps(BOOK), "list-trips")
    sent = {"tripId": tools.reset(seed=1).split()[1], "from": "Oslo", "window": {"firstDay": "2031-05-02"}}
    for wrong in ({"seats": 5}, {"seats": "1"}, {"window": {"firstDay": "soon"}}):
        assert "invalid_arguments" in call_tool(tools, "book-Trip", sent | wrong)
    other = tools.fork()
    call_tool(tools, "book-Trip", sent | {"seats": 1})
    call_tool(other, "book-Trip", sent | {"x-class": "first"})
    assert (tools.grade.success, other.grade.success) == (True, False)
    assert '["Oslo",2031,1,{"x-class":"first"}]' in call_tool(other, "list-trips")


def test_it_pickles_and_passes_the_strict_audit():
    episode = started(TripsEnv)
    calls = episode.state.given.actions
    assert played(pickle.loads(pickle.dumps(episode)), *calls).grade().score == 1
    report = audit(TripsEnv, episodes=2, strict=True)
    assert report.passed, report


def test_a_tool_in_mcps_form_keeps_its_parameters():
    env_class = trips_env([{"name": "book-Trip", "inputSchema": PARAMETERS, "annotations": {}}])
    assert tool_schemas(env_class)[0]["function"] == {"name": "book-Trip", "parameters": PARAMETERS}


@pytest.mark.parametrize(
    ("schemas", "function", "advice"),
    [
        ([{"name": "book_tip"}], book_trip, "Did you mean book_trip"),
        ([BOOK, BOOK], book_trip, "Two schemas"),
        ([PARAMETERS], book_trip, "each with a name"),
        ([BOOK], lambda state, trip_id: None, "has the argument from, and the function lacks it"),
        ([BOOK], lambda state, x_class, **others: None, "needs x_class"),
        (
            [{"name": "book_trip", "parameters": {"$ref": "#"}}],
            book_trip,
            "of book_trip cannot be used.*circular",
        ),
    ],
)
def test_a_schema_that_does_not_fit_says_why(schemas, function, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        trips_env(schemas, function)
