"""An episode counts, ends, traces and forks; the Gymnasium adapter adds rewards and options."""

import gymnasium
import numpy as np
import pytest

from orgos_env import OrgOSEnv
from orgos_env.core import Draw, Episode, Finish, Refusal, reference_actions
from tests.support.conformance import TASKS, label, started
from tests.support.depot import Alarm, DepotEnv, Leave, ListParcels

SIMULATOR = DepotEnv.simulator


@pytest.fixture
def episode():
    return Episode(SIMULATOR, SIMULATOR.key(3))


def test_mistakes_cost_a_step_and_are_counted_by_code(episode):
    episode.step("hm")
    episode.call("ship", {"parcel_id": "P-0", "speed": "air"})
    episode.call("ship", '{"parcel_id": "P-0", "speed": "air"}')
    assert episode.refuse(Refusal("odd", "Do otherwise.", hint=1)) == {
        "error": "odd",
        "message": "Do otherwise.",
        "hint": 1,
    }
    assert episode.state.steps == 4
    assert episode.grade().errors == {"invalid_json": 1, "not_found": 2, "odd": 1}


@pytest.mark.parametrize(("ending", "steps"), [(Finish(), 0), (Leave(), 1)])
def test_a_final_action_terminates_and_only_finish_is_free(episode, ending, steps):
    episode.step(ending)
    assert (episode.terminated, episode.truncated, episode.state.steps) == (True, False, steps)
    with pytest.raises(RuntimeError, match="has ended"):
        episode.step(ListParcels())


def test_a_refused_final_action_does_not_end_the_episode(episode):
    episode.state.faults.add("leave")
    assert episode.step(Leave())["error"] == "busy"
    assert not episode.done


@pytest.mark.parametrize(("last", "truncated"), [(ListParcels(), True), ("junk", True), (Leave(), False)])
def test_the_step_limit_truncates_unless_the_last_step_ends_the_episode(episode, last, truncated):
    for _ in range(episode.state.step_limit - 1):
        episode.step(ListParcels())
    assert not episode.done
    episode.step(last)
    assert (episode.terminated, episode.truncated) == (not truncated, truncated)


def test_play_stops_an_endless_solution_at_the_limit(episode):
    assert episode.play(ListParcels() for _ in iter(int, 1)).truncated


def test_a_fork_has_its_own_trace_and_end(episode):
    episode.step(ListParcels())
    twin = episode.fork()
    twin.step(Alarm(on=False))
    twin.step(Finish())
    assert (len(episode.trace), episode.done, episode.grade().violations) == (1, False, ())
    assert (len(twin.trace), twin.done, twin.grade().violations) == (3, True, ("alarm off",))


def test_render_holds_the_briefing_and_each_call_with_its_result(episode):
    episode.step(Alarm(on=True))
    episode.step(7)
    lines = episode.render().splitlines()
    assert lines[:6] == [
        episode.state.briefing,
        "",
        '> alarm {"on":true}',
        '{"on":true}',
        "",
        "> (unreadable action)",
    ]


def test_random_actions_cover_the_operations_and_keep_to_a_subset(episode):
    draw = Draw("random")
    assert {episode.random_action(draw).operation for _ in range(60)} == set(SIMULATOR.catalog)
    assert {episode.random_action(draw, {"ship"}).parcel_id for _ in range(60)} == set(episode.state.parcels)


def test_step_before_reset_raises():
    with pytest.raises(gymnasium.error.ResetNeeded):
        DepotEnv().step(Finish())


def test_options_hold_for_one_episode_and_the_constructors_for_the_rest():
    env = DepotEnv(difficulty="hard", split="test")
    _, info = env.reset(seed=1, options={"difficulty": "medium"})
    assert (info["difficulty"], info["split"], info["seed"]) == ("medium", "test", 1)
    assert env.reset()[1]["difficulty"] == "hard"


@pytest.mark.parametrize(
    ("seed", "options", "words"),
    [
        (1, {"task": "nap"}, "Choose from: dispatch"),
        (1, {"difficulty": ["hard"]}, "Choose from: medium, hard"),
        (1, {"split": "dev"}, "Choose from: train, test, transfer"),
        (1, {"level": "hard"}, "Choose from: task, difficulty, split"),
        (-1, None, "The seed"),
        (2**63, None, "The seed"),
        (1.5, None, "The seed"),
    ],
)
def test_a_bad_reset_raises_and_keeps_the_episode(seed, options, words):
    env = DepotEnv()
    env.reset(seed=9)
    with pytest.raises(ValueError, match=words):
        env.reset(seed=seed, options=options)
    assert env.episode.key.seed == 9


def test_a_bad_constructor_argument_raises_at_once():
    with pytest.raises(ValueError, match="Unknown task"):
        DepotEnv(task="nap")
    with pytest.raises(ValueError, match="render_mode"):
        DepotEnv(render_mode="human")


def test_unseeded_resets_follow_from_the_last_seed_and_report_their_own():
    one, two = DepotEnv(), DepotEnv()
    assert one.reset(seed=4) == two.reset(seed=np.int64(4))
    observation, info = one.reset()
    assert info["seed"] != 4
    assert two.reset() == (observation, info) == DepotEnv().reset(seed=info["seed"])


def test_step_rewards_are_the_changes_in_the_grades_reward():
    env = DepotEnv()
    env.reset(seed=2)
    *work, leave = reference_actions(env)
    rewards = [env.step(action)[1] for action in [*work, Alarm(on=False), leave]]
    assert rewards == pytest.approx([0, 0.3, 0.7, -0.72, 0])


def test_reference_actions_leave_the_environment_as_it_is():
    env = gymnasium.Wrapper(DepotEnv())
    env.reset(seed=2)
    fresh = reference_actions(env)
    env.step(ListParcels())
    assert reference_actions(env) == fresh
    assert len(env.unwrapped.episode.trace) == 1


@pytest.mark.parametrize(("env_class", "task"), TASKS, ids=label)
def test_reference_actions_carry_on_from_any_point_of_the_solution(env_class, task):
    env = started(env_class, task, "hard")
    solution = reference_actions(env)
    for action in solution[: len(solution) * 2 // 3]:
        env.step(action)
    assert reference_actions(env, from_start=True) == solution
    for action in reference_actions(env):
        env.step(action)
    assert env.grade.success
    assert env.episode.terminated
    assert reference_actions(env) == solution


def test_reference_actions_do_not_create_again_what_earlier_steps_created():
    env = started(OrgOSEnv, "bug_fix", seed=7)
    solution = reference_actions(env)
    for action in solution[: len(solution) * 2 // 3]:
        env.step(action)
    for action in reference_actions(env):
        env.step(action)
    assert env.grade.score == 1


def test_reference_actions_refuse_an_episode_that_is_spoiled():
    env = DepotEnv()
    env.reset(seed=2)
    env.step(Alarm(on=False))
    with pytest.raises(RuntimeError, match="Reset with the same seed"):
        reference_actions(env)


def test_the_action_space_holds_what_can_be_read():
    space = DepotEnv().action_space
    assert space.sample() in space
    assert '{"operation": "leave"}' in space
    assert {"operation": "dance"} not in space
