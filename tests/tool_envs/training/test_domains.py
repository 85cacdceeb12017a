"""Domains under the stock `GRPOTrainer`, and in recipes."""

import pytest

from tests.support.own_domains import write_shop, write_tides
from tests.support.scripted import run_grpo, scripted_model
from tests.support.training import BRIEF, contents, lines, recipe
from tool_envs import log_episodes, make_dataset, rollout_limits, suite
from tool_envs.data.demos import demonstrations
from tool_envs.errors import UsageError
from tool_envs.tools import tool_names
from tool_envs.training import load_recipe, train
from tool_envs.training.episodes import Episodes

pytestmark = pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")


def test_a_stock_trainer_takes_a_step_on_two_domains_and_logs_them_together(tmp_path):
    factories = suite(["hotel", write_shop(tmp_path)])
    options = {"tasks": ["act"], "difficulty": "easy", "seed": 1}
    dataset = make_dataset(factories, 3, **options)
    assert set(dataset["environment"]) == set(factories)
    solved = [demo["messages"] for demo in demonstrations(factories, 3, **options)]
    idle = [[*messages[:2], {"role": "assistant", "content": "No."}] for messages in solved]
    model, tokenizer = scripted_model(solved + idle)
    before = model.lm_head.weight.detach().clone()
    limits = rollout_limits(dataset, tokenizer)
    logged, rollouts = run_grpo(
        model, tokenizer, dataset, factories, tmp_path, reward_funcs=[log_episodes], **limits
    )

    assert [rollout["episode"].grade().score for rollout in rollouts] == [1, 0] * 3
    assert not before.equal(model.lm_head.weight)
    tag = rollouts[0]["episode"].state.tags[0]
    names = ("by_task/act", "by_difficulty/easy", f"by_tag/{tag}", "domains/progress")
    assert [logged["reward"], *(logged[f"episodes/{name}"] for name in names)] == [0.5] * 5
    assert not [name for name in logged if name.startswith("episodes/hotel")]


def test_a_recipe_styles_and_splits_its_domains_and_may_evaluate_on_others(tmp_path):
    episodes = Episodes(
        recipe(
            env={"hotel": 4, "workload": 1},
            tasks=["act"],
            styles=2,
            max_tools=9,
            curriculum=[{"difficulty": "direct"}],
            eval={"env": str(write_tides(tmp_path))},
        )
    )
    parts = suite("hotel", styles=2, max_tools=9)
    assert list(episodes.factories) == [*parts, "workload"]
    assert list(episodes.mix.values()) == [4 / len(parts)] * len(parts) + [1]
    assert list(episodes.test_factories) == ["tides", "tides.style2"]
    assert set(episodes.prompts(40)["environment"]) == set(parts)


def test_the_default_recipe_evaluates_a_set_on_one_episode_of_each_task():
    sizes = [
        load_recipe(overrides={"env": env}).eval.episodes for env in ("suite", ["orgos", "held_out"], "hotel")
    ]
    assert sizes == [1, 1, 200]
    assert load_recipe(overrides={"env": "suite", "eval.episodes": 3}).eval.episodes == 3


def test_a_run_stores_digests_and_tags_and_is_not_resumed_once_its_domain_is_edited(tmp_path):
    given = recipe(env=str(write_tides(tmp_path)), tasks=None, grpo=BRIEF["grpo"] | {"max_steps": 1})
    train(given, run := tmp_path / "run")
    digest = suite(given.env)["tides"].env_class.simulator.digest
    assert {
        (line["digest"], line["difficulty"], bool(line["tags"])) for line in lines(run / "rollouts.jsonl")
    } == {(digest, "easy", True)}
    (run / "summary.json").unlink()
    before = contents(run)
    write_tides(tmp_path, "turning", "slack")
    with pytest.raises(UsageError, match="another simulator named tides"):
        train(given, run, resume=True)
    assert contents(run) == before


@pytest.mark.parametrize(
    ("level", "tools", "shown"),
    [("direct", "tasks", False), ("direct", "all", True), ("easy", "tasks", True)],
)
def test_a_run_shows_the_handbook_only_if_a_difficulty_needs_it(level, tools, shown):
    episodes = Episodes(recipe(env="hotel", tasks=None, tools=tools, curriculum=[{"difficulty": level}]))
    names = tool_names(episodes.factories["hotel"])
    assert {"cancel_stay", "close_request"} <= set(names)
    assert ("read_page" in names) == shown
