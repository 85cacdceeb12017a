"""A tool behaves as a plain call of its function would."""

import asyncio
import functools
import json
from typing import Annotated

import pytest
from pydantic import Field, validate_call

import tool_envs
from tests.support.businesses.playing import offering, played, solved_by, started


def paint(state, coats: int = 2):
    """Paint the wall.

    Args:
        coats: How many.
    """
    return coats


def like_paint(function):
    function.__name__, function.__doc__ = paint.__name__, paint.__doc__
    return function


def field_default(state, coats: int = Field(default=2, ge=1)):
    return coats


def annotated_default(state, coats: Annotated[int, Field(default=2, ge=1)]):
    return coats


def factory_default(state, coats: int = Field(default_factory=lambda: 2, ge=1)):
    return coats


def positional_only(state, coats: int = Field(2, ge=1), /):
    return coats


@validate_call
def validated(state, *, coats: int = Field(2, ge=1)):
    return coats


@pytest.mark.parametrize(
    "function", [field_default, annotated_default, factory_default, positional_only, validated]
)
def test_a_field_gives_its_default_and_its_bounds(function):
    episode = offering(like_paint(function))
    results = [episode.call("paint", sent) for sent in ({}, {"coats": None}, {"coats": 3}, {"coats": 0})]
    assert [each.get("result") or each["error"] for each in results] == [2, 2, 3, "invalid_arguments"]


def test_a_field_without_a_default_is_required():
    def sand(state, grit: int = Field(description="How fine.")):
        """Sand the wall."""

    assert "'grit' is missing" in offering(sand).call("sand", {})["message"]


@functools.wraps(paint)
def own_default(state, coats=5):
    return paint(state, coats)


@functools.wraps(paint)
def filled_in(state, **options):
    return paint(state, **{"coats": 5} | options)


@functools.wraps(paint)
def by_position(*arguments):
    return paint(*arguments) + 3 * (arguments[1] == 2)


@functools.wraps(own_default)
def stacked(*arguments, **options):
    return own_default(*arguments, **options)


class Painter:
    @like_paint
    def paint(self, state, coats: int = 5):
        return coats


PARTIALS = [functools.partial(paint, coats=5), functools.wraps(paint)(functools.partial(paint, coats=5))]


@pytest.mark.parametrize(
    "function", [own_default, filled_in, by_position, stacked, Painter().paint, *PARTIALS]
)
def test_a_wrapper_has_its_say(function):
    episode = offering(function)
    assert [episode.call("paint", sent)["result"] for sent in ({}, {"coats": 3})] == [5, 3]


def test_a_parameter_that_a_wrapper_hides_is_not_offered():
    episode = offering(functools.wraps(paint)(lambda state: paint(state, 7)))
    assert [episode.call("paint", sent).get("result") for sent in ({}, {"coats": 1})] == [7, None]


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_a_wrapper_must_run_its_async_function():
    async def wait(state):
        """Wait."""
        return 1

    assert offering(functools.wraps(wait)(lambda state: asyncio.run(wait(state)))).call("wait", {}) == {
        "result": 1
    }
    with pytest.raises(TypeError, match="cannot be shown a coroutine"):
        offering(functools.wraps(wait)(lambda state: wait(state)))


def test_a_mutable_default_is_new_in_each_call_and_a_sentinel_stays_itself():
    unset = object()

    def tag(state, tags: list[str] = [], owner: str | None = unset):  # noqa: B006
        """Tag it.

        Args:
            tags: Some.
            owner: Who.
        """
        tags.append("new")
        return [tags, owner is unset]

    episode = offering(tag)
    results = [episode.call("tag", sent)["result"] for sent in ({}, {"owner": None})]
    assert results == [[["new"], True], [["new"], False]]


def count(state, status: str | None = "open", tags: list[str] | None = None, limit: int = 9):
    """Count the tickets.

    Args:
        status: Null for all.
        tags: Any.
        limit: The most.
    """
    return sum(status in (None, each) for each in state) + 10 * (tags is not None)


TICKETS = ["open", "closed", "all"]


@pytest.mark.parametrize("sent", [{"status": None}, {"status": "all"}, {"status": ""}, {"tags": []}])
def test_none_and_what_is_empty_reach_the_function_from_solve_and_from_a_model(sent):
    env_class, right = (
        solved_by(lambda tools, _: tools.count(**sent), [count], TICKETS),
        count(TICKETS, **sent),
    )
    episode = started(env_class)
    solved = episode.fork().play(episode.reference())
    assert [step.action.arguments() for step in solved.trace] == [sent, {"answer": str(right)}]
    assert played(episode, ("submit_answer", {"answer": right + 1})).grade().score == 0

    env, tools = env_class(), tool_envs.factory(env_class)()
    env.reset(seed=0)
    tools.reset(seed=0)
    results = [
        tools.count(**sent),
        tool_envs.call_tool(tools, "count", json.dumps(sent)),
        env.step({"operation": "count", "args": sent})[0].message,
        env.step(json.dumps({"name": "count", "arguments": sent}))[0].message,
    ]
    assert [json.loads(each)["result"] for each in results] == [right] * 4


@pytest.mark.parametrize("sent", [{"limit": None}, {"status": "None"}])
def test_solve_may_not_pass_what_no_model_could(sent):
    with pytest.raises(TypeError, match="a model that sent"):
        started(solved_by(lambda tools, _: tools.count(**sent), [count], TICKETS))


def test_solve_and_the_model_both_get_the_items_of_a_generator():
    def listing(state):
        """List them."""
        return {"rows": (each for each in state)}

    episode = started(solved_by(lambda tools, _: len(tools.listing()["rows"]), [listing], TICKETS))
    assert episode.call("listing", {}) == {"rows": TICKETS}
    assert played(episode, ("submit_answer", {"answer": "3"})).grade().success
