"""Every simulator keeps Gymnasium's contract, and the library's promises on top of it."""

import copy
import pickle
import warnings

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pydantic import ValidationError

from orgos_env import Finish, reference_actions
from tests.support.conformance import CELLS, ENVS, GYM_IDS, label, started

INFO = {
    "score": float,
    "success": bool,
    "breakdown": dict,
    "task": str,
    "difficulty": str,
    "split": str,
    "seed": int,
}


def test_the_suite_covers_the_three_simulators():
    assert {env.simulator.name: id for env, id in GYM_IDS.items()} == {
        "orgos": "orgos_env/OrgOS-v0",
        "trial_audit": "orgos_env/TrialAudit-v0",
        "workload": "orgos_env/Workload-v0",
    }


@pytest.mark.parametrize(("env_class", "task", "difficulty"), CELLS, ids=label)
def test_check_env_has_no_complaint(env_class, task, difficulty):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        env = gymnasium.make(GYM_IDS[env_class], task=task, difficulty=difficulty, render_mode="ansi")
        check_env(env.unwrapped)


@pytest.mark.parametrize("mode", ["sync", "async"])
@pytest.mark.parametrize("env_class", ENVS, ids=label)
def test_a_vector_environment_plays_as_single_ones_do(env_class, mode):
    singles = [started(env_class, seed=seed) for seed in (5, 6)]
    solutions = [reference_actions(env) for env in singles]
    options = {"shared_memory": False} if mode == "async" else {}
    vector = gymnasium.make_vec(GYM_IDS[env_class], 2, mode, vector_kwargs=options)
    try:
        vector.reset(seed=5)
        for actions in zip(*solutions, strict=False):
            observations, rewards, *_ = vector.step(actions)
            expected = [env.step(action)[:2] for env, action in zip(singles, actions, strict=True)]
            assert list(zip(observations, rewards, strict=True)) == expected
        assert any(env.grade.success for env in singles)
        observations, *_ = vector.step(vector.action_space.sample())
        assert 0 in [observation.step_count for observation in observations], "The finished one starts anew."
    finally:
        vector.close()


@pytest.mark.parametrize(("env_class", "task", "difficulty"), CELLS, ids=label)
def test_info_and_breakdown_keep_their_keys_and_types(env_class, task, difficulty):
    keys = list(started(env_class).grade.breakdown)
    env = env_class(task, difficulty)
    infos = [env.reset(seed=1)[1]]
    for action in ["nonsense", *reference_actions(env)]:
        if not env.episode.done:
            observation, reward, terminated, truncated, info = env.step(action)
            assert observation in env.observation_space
            assert (type(reward), type(terminated), type(truncated)) == (float, bool, bool)
            infos.append(info)
    for info in infos:
        assert {key: type(value) for key, value in info.items()} == INFO
        assert {key: type(value) for key, value in info["breakdown"].items()} == dict.fromkeys(keys, float)


def wreck(value):
    for item in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    ):
        wreck(item)
    if isinstance(value, dict | list | set):
        value.clear()


@pytest.mark.parametrize(("env_class", "task", "difficulty"), CELLS, ids=label)
def test_what_a_step_returns_shares_nothing_with_the_world(env_class, task, difficulty):
    wrecked, kept, direct = (started(env_class, task, difficulty) for _ in range(3))
    history = []
    for action in reference_actions(kept):
        outcome, expected = wrecked.step(action), kept.step(action)
        assert outcome == expected
        history.append((expected, pickle.dumps(expected)))
        wreck([*vars(outcome[0]).values(), outcome[4]])
        wreck(direct.episode.step(action))
    assert direct.render() == kept.render()
    assert all(pickle.loads(then) == now for now, then in history)
    with pytest.raises(ValidationError, match="frozen"):
        expected[0].message = ""


@pytest.mark.parametrize("env_class", ENVS, ids=label)
def test_a_deep_copy_plays_on_alone(env_class):
    env = started(env_class)
    first, *rest = reference_actions(env)
    env.step(first)
    twin = copy.deepcopy(env)
    for action in rest:
        twin.step(action)
    assert (twin.grade.score, len(env.episode.trace)) == (1, 1)


@pytest.mark.parametrize("env_class", ENVS, ids=label)
def test_the_callers_mistakes_raise(env_class):
    env = gymnasium.make(GYM_IDS[env_class])
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(Finish())
    with pytest.raises(ValueError, match=next(iter(env_class.simulator.tasks))):
        env.reset(options={"task": "nap"})
    env.reset(seed=0)
    assert env.step(Finish())[1:4] == (0, True, False)
    with pytest.raises(RuntimeError, match="ended"):
        env.step(Finish())


@pytest.mark.parametrize("env_class", ENVS, ids=label)
def test_without_a_task_the_seed_picks_among_all(env_class):
    assert {env_class.simulator.key(seed).task for seed in range(200)} == set(env_class.simulator.tasks)
