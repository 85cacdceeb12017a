"""An agent's mistake returns a clear error, costs a step and changes nothing."""

import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orgos_env import OrgOSEnv, reference_actions
from orgos_env.core import Draw, Refusal
from tests.support.conformance import CELLS, ENVS, TASKS, elsewhere, label, started
from tests.support.junk import junk_for
from tests.support.oversize import oversize_actions, wrong_answers_under_a_cap


def call(action, **changes):
    return {"operation": action.operation, "args": action.arguments() | changes}


def follow(env, actions):
    """The results of the actions, for as long as the episode lasts."""
    return [env.step(action)[0].result for action in actions if not env.episode.done]


def assert_only_costs_a_step(env, mistake, rest):
    """Compared with a step that was merely lost, the world shows no difference then or later."""
    mistaken, idle = env.fork(), env.fork()
    observation, reward, *_ = mistaken.step(mistake)
    idle.episode.refuse(Refusal("lost", ""))
    assert {"error", "message"} <= observation.result.keys(), mistake
    assert observation.step_count == env.episode.state.steps + 1
    assert reward <= 0
    assert mistaken.episode.state.view() == idle.episode.state.view()
    assert follow(mistaken, rest) == follow(idle, rest)
    assert mistaken.episode.state.grade() == idle.episode.state.grade()
    return observation.result


@pytest.mark.parametrize(("env_class", "task", "difficulty"), CELLS, ids=label)
def test_an_unreadable_action(env_class, task, difficulty):
    env = started(env_class, task, difficulty)
    solution = reference_actions(env)
    at = next(at for at, action in enumerate(solution) if action.kind != "read" and action.arguments())
    follow(env, solution[:at])
    write = solution[at]
    argument = next(iter(write.arguments()))
    for mistake, code, words in [
        (call(write) | {"operation": f"{write.operation}x"}, "unknown_operation", write.operation),
        (call(write, **{argument: ["a", "list"]}), "invalid_arguments", argument),
        (json.dumps(call(write))[:-1], "invalid_json", "JSON"),
        (None, "invalid_action", '"operation"'),
    ]:
        result = assert_only_costs_a_step(env, mistake, solution[at : at + 4])
        assert result["error"] == code
        assert words in result["message"]


@pytest.mark.parametrize(("env_class", "task"), TASKS, ids=label)
def test_a_missing_record(env_class, task):
    env, tried = started(env_class, task), set()
    solution = reference_actions(env)
    for at, action in enumerate(solution):
        for name, field in type(action).model_fields.items():
            if (
                name.endswith(("_id", "_number"))
                and field.is_required()
                and (action.operation, name) not in tried
            ):
                tried.add((action.operation, name))
                result = assert_only_costs_a_step(env, call(action, **{name: "ZZ-0"}), solution[at:])
                assert "zz-0" in result["message"].lower()
        env.step(action)
    assert tried


@pytest.mark.parametrize("env_class", ENVS, ids=label)
def test_mistakes_alone_run_into_the_step_limit(env_class):
    env = started(env_class)
    for remaining in reversed(range(env.episode.state.step_limit)):
        observation, _, terminated, truncated, info = env.step("")
        assert (observation.steps_remaining, terminated, truncated) == (remaining, False, remaining == 0)
    assert info["score"] == 0


@pytest.mark.parametrize("env_class", ENVS, ids=label)
def test_an_action_past_a_limit(env_class):
    env = started(env_class)
    rest = reference_actions(env)[:3]
    for name, (action, code) in oversize_actions(env_class.simulator.catalog, "x" * 65_537).items():
        assert assert_only_costs_a_step(env, action, rest)["error"] == code, name


@pytest.mark.skipif(sys.platform != "linux", reason="The cap is set from /proc.")
def test_the_limits_hold_under_a_cap_on_memory_and_time():
    outcome = elsewhere(wrong_answers_under_a_cap)
    assert outcome["tried"]
    assert not outcome["wrong"]


def each_argument_replaced(env_class, task, value):
    """The result of each kind of call in the solution, with the value in each argument or field in turn."""
    env, tried = started(env_class, task), set()
    for action in reference_actions(env):
        if action.operation not in tried:
            tried.add(action.operation)
            changes = [{name: value} for name in [*type(action).model_fields, value]]
            for name, fields in action.arguments().items():
                if isinstance(fields, dict):
                    changes += [{name: fields | {key: value}} for key in [*fields, value]]
            for change in changes:
                twin = env.fork()
                yield change, twin.step(call(action, **change))[0], twin
        env.step(action)


@pytest.mark.parametrize(("env_class", "task"), TASKS, ids=label)
def test_an_error_echoes_at_most_80_characters(env_class, task):
    for change, observation, _ in each_argument_replaced(env_class, task, "z" * 2000):
        if "error" in observation.result:
            assert "z" * 81 not in observation.message.lower(), change.keys()
            assert "longer than" not in observation.message


@pytest.mark.parametrize(("env_class", "task"), TASKS, ids=label)
def test_no_argument_takes_more_than_2000_characters(env_class, task):
    for change, observation, twin in each_argument_replaced(env_class, task, "z" * 2001):
        # Where an object is due, a text is read as JSON, under the limit on a whole action.
        code = "invalid_json" if change == {"fields": "z" * 2001} else "invalid_arguments"
        assert observation.result["error"] == code, change.keys()
        assert not twin.episode.terminated


@pytest.mark.parametrize("value", ["\ud800", "a\x00\x1b[2J😀"], ids=["surrogate", "controls"])
@pytest.mark.parametrize(("env_class", "task"), TASKS, ids=label)
def test_whatever_an_argument_holds_the_outcome_can_be_encoded(env_class, task, value):
    for _, observation, twin in each_argument_replaced(env_class, task, value):
        assert json.loads(observation.model_dump_json())["result"] == observation.result
        assert twin.render().encode()
        assert json.dumps(vars(twin.grade), ensure_ascii=False).encode()


@pytest.mark.parametrize(
    "operation",
    [name for name, action in OrgOSEnv.simulator.catalog.items() if "limit" in action.model_fields],
)
def test_a_list_has_10_rows_by_default_and_25_at_most_and_names_the_next_offset(operation):
    def page(**arguments):
        return started(OrgOSEnv, "ticket_triage").episode.call(operation, arguments)

    first, longest = page(), page(limit=10**6)
    assert (len(first["rows"]), first["next_offset"]) == (10, 10)
    assert len(longest["rows"]) == min(25, first["total"])
    assert longest.get("next_offset") == (25 if first["total"] > 25 else None)
    assert page(offset=10)["rows"] == longest["rows"][10:20]


@pytest.mark.parametrize("env_class", ENVS, ids=label)
def test_random_sequences_of_right_wrong_and_senseless_actions(env_class):
    simulator = env_class.simulator
    moves = st.sampled_from(["solve", "solve", "random", "fork"]) | st.tuples(junk_for(simulator.catalog))

    @settings(derandomize=True, deadline=None, database=None, max_examples=40 + 8 * len(simulator.tasks))
    @given(
        st.sampled_from(simulator.difficulties),
        st.integers(0, 2**32),
        st.lists(moves, min_size=8, max_size=30),
    )
    def play(difficulty, seed, sequence):
        env, draw = started(env_class, None, difficulty, seed), Draw(seed)
        solution, total, sent, left_behind = iter(reference_actions(env)), 0.0, [], []
        for move in sequence:
            if env.episode.done:
                break
            if move == "fork":
                env, other = draw.shuffled([env, env.fork()])
                left_behind.append((other, len(sent)))
                continue
            action = move[0] if isinstance(move, tuple) else env.episode.random_action(draw)
            sent.append(next(solution, action) if move == "solve" else action)
            observation, reward, _, _, info = env.step(sent[-1])
            total += reward
            assert 0 <= info["score"] <= 1
            assert total == pytest.approx(env.unwrapped.grade.reward, abs=1e-9)
            assert observation.model_dump_json()
        # Whichever side of a fork was left behind catches up to the very same episode.
        for other, at in left_behind:
            follow(other, sent[at:])
            assert (other.render(), other.grade) == (env.render(), env.grade)
            assert other.episode.state.view() == env.episode.state.view()

    play()
