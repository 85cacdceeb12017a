"""A random action is valid, whatever its arguments' types and constraints."""

from typing import Annotated, Literal

import pytest
from pydantic import Field, create_model, field_validator

from orgos_env.core import Action, Draw
from orgos_env.core.sampling import sample_action


def samples(annotation, options=(), **constraints):
    action_type = create_model("Probe", __base__=Action, value=(annotation, Field(**constraints)))
    draw = Draw("samples")
    return [sample_action(action_type, draw, {"value": options}).value for _ in range(20)]


@pytest.mark.parametrize(
    ("annotation", "constraints"),
    [
        (list[str], {}),
        (list[int], {}),
        (list[list[Annotated[int, Field(ge=50)]]], {}),
        (dict[str, list[bool]], {"min_length": 2}),
        (list[create_model("Line", size=(int, Field(ge=7)), note=(str, ""))], {"min_length": 4}),
        (list[float], {"min_length": 5}),
        (list[bool], {"max_length": 1}),
        (list[Literal["a", "b"]] | None, {}),
        (list[Annotated[int, Field(ge=50)]], {}),
        (list[Annotated[str, Field(pattern=r"^T-\d+$")]], {"min_length": 2}),
        (str | None, {}),
        (Literal[5, 7], {}),
        (int, {"ge": 10}),
        (int, {"gt": 3, "lt": 5}),
        (int, {"le": -4}),
        (int, {"ge": 101, "multiple_of": 25}),
        (int | None, {"ge": 1900, "le": 2100}),
        (Annotated[int, Field(lt=0)] | None, {}),
        (float, {"gt": 0, "lt": 0.01}),
        (float, {"gt": 1}),
        (float, {"lt": 0, "multiple_of": 0.25}),
        (str, {"min_length": 30}),
        (str, {"max_length": 2}),
        (str, {"pattern": r"^\d{4}-\d{2}-\d{2}$"}),
        (str, {"pattern": r"^[^@\s]+@\w+\.(com|org)$", "min_length": 15}),
        (str, {"pattern": r"^\p{Lu}+$", "examples": ["É"]}),
        (dict[str, str], {"min_length": 1}),
    ],
    ids=str,
)
def test_a_required_argument_gets_a_valid_value(annotation, constraints):
    assert all(value not in (None, []) for value in samples(annotation, **constraints))


def test_a_list_is_drawn_from_its_items_options_or_from_whole_lists():
    drawn = samples(list[str], options=["A", "B", "C", "D"])
    assert {item for items in drawn for item in items} == set("ABCD")
    assert {len(set(items)) for items in drawn} == {1, 2, 3}
    assert samples(list[str], options=[["A", "B"]]) == [["A", "B"]] * 20


def test_options_outside_the_constraints_are_passed_over():
    assert set(samples(int, options=range(1000), ge=998)) == {998, 999}


def test_an_action_that_refuses_every_sample_says_what_to_add():
    class Mail(Action):
        to: str

        @field_validator("to")
        @classmethod
        def _address(cls, to):
            assert "@" in to
            return to

    with pytest.raises(ValueError, match=r"No random mail is valid.*examples"):
        sample_action(Mail, Draw(0), {})
