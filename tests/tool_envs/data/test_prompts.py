from collections import Counter

import numpy as np
import pytest

from tests.support.lockers import LockerEnv, LockerTools
from tool_envs import FACTORIES, make_dataset
from tool_envs.errors import UsageError
from tool_envs.sampling import episode_keys

MIX = {"easy": 0.4, "medium": 0.35, "hard": 0.25}


def test_rows_are_flat_and_reset_the_tools():
    dataset = make_dataset(list(FACTORIES), 12, difficulty=MIX, split="test")
    assert dataset.column_names == [
        "prompt",
        "seed",
        "task",
        "difficulty",
        "split",
        "environment",
        "simulator",
    ]
    for row in dataset:
        tools = FACTORIES[row["environment"]]()
        tools.reset(**row)
        key = tools.env.episode.key
        assert key == (row["environment"], row["task"], row["difficulty"], "test", row["seed"])


def test_the_first_rows_do_not_depend_on_the_size():
    small, large = (make_dataset(list(FACTORIES), size, difficulty=MIX, seed=3) for size in (7, 50))
    assert small.to_list() == large.to_list()[:7]


def test_no_two_rows_of_any_two_seeds_share_an_episode():
    seeds = [key.seed for seed in (0, 1, 2, 2**31 - 1) for key in episode_keys(LockerTools, 500, seed=seed)]
    assert len(set(seeds)) == 2000
    assert max(seeds) < 2**63


def test_mixes_follow_their_weights_and_tasks_take_turns():
    keys = list(episode_keys({"workload": 1, LockerEnv: 3}, 8000, difficulty=MIX | {"expert": 0}))
    lockers = [key for key in keys if key.env == "lockers"]
    assert len(lockers) / len(keys) == pytest.approx(0.75, abs=0.02)
    for task in LockerEnv.simulator.tasks:
        levels = Counter(key.difficulty for key in lockers if key.task == task)
        assert levels.total() == pytest.approx(len(lockers) / 2, abs=1)
        assert {level: count / levels.total() for level, count in levels.items()} == pytest.approx(
            MIX, abs=0.03
        )


def test_weights_may_be_numpy_numbers_and_draw_as_floats_do():
    def keys(number):
        return list(
            episode_keys(
                {"workload": number(1), LockerEnv: number(3)},
                50,
                difficulty={"easy": number(0.25), "hard": number(0.5)},
            )
        )

    assert keys(np.float32) == keys(np.float16) == keys(float)


def test_a_task_is_skipped_at_a_difficulty_that_does_not_offer_it(monkeypatch):
    monkeypatch.setattr(
        LockerEnv.simulator.tasks["collect"], "offers", lambda level: level == "easy", raising=False
    )
    played = {(key.task, key.difficulty) for key in episode_keys(LockerEnv, 40, difficulty=["easy", "hard"])}
    assert played == {("collect", "easy"), ("collect_and_leave", "easy"), ("collect_and_leave", "hard")}
    with pytest.raises(UsageError, match="does not offer the task 'collect'"):
        episode_keys(LockerEnv, 1, tasks=["collect"], difficulty="hard")


def test_a_mapping_to_factories_means_equal_shares():
    assert list(episode_keys(FACTORIES, 30)) == list(episode_keys(dict.fromkeys(FACTORIES, 2), 30))


def test_a_simulator_is_skipped_at_a_difficulty_that_it_lacks_and_the_difficulties_keep_their_shares():
    keys = list(episode_keys([LockerEnv, "orgos"], 2000, difficulty=["easy", "master"]))
    shares = {cell: count / 2000 for cell, count in Counter((k.env, k.difficulty) for k in keys).items()}
    expected = {("lockers", "easy"): 0.25, ("orgos", "easy"): 0.25, ("orgos", "master"): 0.5}
    assert shares == pytest.approx(expected, abs=0.03)


def test_in_a_mix_each_simulator_takes_the_named_tasks_that_are_its_own():
    played = {(key.env, key.task) for key in episode_keys([LockerTools, "workload"], 50, tasks=["fetch"])}
    others = FACTORIES["workload"].env_class.simulator.tasks
    assert played == {("lockers", "collect"), *(("workload", task) for task in others)}


def test_a_configured_factory_brings_its_tasks_and_its_system_prompt():
    dataset = make_dataset(LockerTools.configure(tasks=["collect"], system_prompt="Hurry."), 4)
    assert set(dataset["task"]) == {"collect"}
    assert dataset[0]["prompt"][0] == {"role": "system", "content": "Hurry."}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"size": -1}, "size must be"),
        ({"size": 2.5}, "size must be"),
        ({"seed": -1}, "seed must be"),
        ({"tasks": ["steal"]}, "Choose from: collect, collect_and_leave"),
        ({"tasks": []}, "tasks is empty"),
        ({"difficulty": "brutal"}, "Choose from: easy"),
        ({"difficulty": {"easy": 1, "brutal": 1e-9}}, "Choose from: easy"),
        ({"difficulty": {"easy": -1}}, "weight of difficulty 'easy'"),
        ({"difficulty": {"easy": float("nan")}}, "weight of difficulty 'easy'"),
        ({"difficulty": {}}, "at least one difficulty"),
        ({"split": "dev"}, "Choose from: train"),
        ({"env": {"mine": LockerTools}}, "'mine' must be its simulator's name, 'lockers'"),
        ({"env": [LockerTools, LockerEnv]}, "lockers twice"),
        ({"env": LockerTools.configure(tools=["leave"])}, "Add: find_parcel, open_locker"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(UsageError, match=cause):
        make_dataset(**{"env": LockerTools, "size": 1} | arguments)
