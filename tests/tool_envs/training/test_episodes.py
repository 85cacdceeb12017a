from collections import Counter
from itertools import groupby

import pytest

from orgos_env.core import Grade
from tests.support.training import recipe
from tool_envs.tools import ToolEnv, tool_names
from tool_envs.training.configs import grpo_config, prompts_needed
from tool_envs.training.episodes import Episodes

STAGES = [{"share": 1, "difficulty": "easy"}, {"share": 3, "difficulty": "hard"}]


@pytest.mark.parametrize(("dataset_size", "distinct"), [(None, 40), (8, 8), (1, 2), (1000, 40)])
def test_the_curriculum_spans_the_run_in_order_whatever_the_dataset_size(dataset_size, distinct):
    prompts = Episodes(recipe(curriculum=STAGES, dataset_size=dataset_size)).prompts(40)
    assert [(name, len(list(rows))) for name, rows in groupby(prompts["difficulty"])] == [
        ("easy", 10),
        ("hard", 30),
    ]
    assert len(set(prompts["seed"])) == distinct
    assert set(prompts["split"]) == {"train"}


def test_a_stage_too_small_for_one_prompt_is_passed_over():
    assert list(Episodes(recipe(curriculum=STAGES)).prompts(1)["difficulty"]) == ["hard"]


def test_the_held_out_difficulty_is_the_last_stages_unless_set():
    assert Episodes(recipe(curriculum=STAGES)).test_difficulty == {"hard": 1}
    assert Episodes(recipe(curriculum=STAGES, eval={"difficulty": "expert"})).test_difficulty == {"expert": 1}


def test_validation_shares_no_episode_with_the_warm_start():
    episodes = Episodes(recipe())
    taught, checked = (
        {demo["messages"][1]["content"] for demo in episodes.demos(purpose, 30)}
        for purpose in ("warm_start", "validation")
    )
    assert len(taught) == len(checked) == 30
    assert taught.isdisjoint(checked)


@pytest.mark.parametrize(
    ("tools", "offered"),
    [
        ("tasks", ("find_parcel", "open_locker")),
        ("all", ("find_parcel", "leave", "open_locker")),
        (["open_locker", "find_parcel"], ("find_parcel", "open_locker")),
    ],
)
def test_the_recipe_chooses_the_tools(tools, offered):
    assert tool_names(Episodes(recipe(tools=tools)).factories["lockers"]) == offered


@pytest.mark.parametrize(("reward", "paid"), [("score", 0.055), ("success", 0), ("harm_averse", -0.5)])
@pytest.mark.parametrize("tools", ["tasks", ["find_parcel", "open_locker"]])
def test_the_recipe_chooses_the_reward(monkeypatch, tools, reward, paid):
    harmful = Grade(progress=0.25, quality=1, goals={}, breakdown={}, damage=("locker",))
    monkeypatch.setattr(ToolEnv, "grade", harmful)
    instance = Episodes(recipe(reward=reward, tools=tools)).factories["lockers"]()
    instance.reset(seed=0)
    assert instance.get_reward() == paid


def test_a_mix_follows_its_weights_and_each_simulator_keeps_its_own_tasks():
    mixed = recipe(env={"orgos": 3, "workload": 1}, tasks=["ticket_triage"])
    prompts = Episodes(mixed).prompts(400)
    counts = Counter(zip(prompts["environment"], prompts["task"], strict=True))
    assert counts.keys() == {("orgos", "ticket_triage"), ("workload", "schedule")}
    assert 270 < counts["orgos", "ticket_triage"] < 330


@pytest.mark.parametrize(
    ("options", "prompts"),
    [
        ({}, 10),
        ({"gradient_accumulation_steps": 3}, 30),
        ({"num_iterations": 2}, 6),
        ({"steps_per_generation": 4}, 16),
    ],
)
def test_the_prompts_cover_every_step(options, prompts, tmp_path):
    grpo = {"max_steps": 5, "num_generations": 2, "per_device_train_batch_size": 4} | options
    assert prompts_needed(grpo_config(recipe(grpo=grpo), tmp_path)) == prompts
