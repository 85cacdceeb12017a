"""The unmodified `GRPOTrainer` on the tool classes, and the facts about TRL that the library relies on."""

import json
from collections import Counter
from statistics import mean

import pytest
from trl import GRPOConfig, SFTConfig

from tests.support.exact import TOOLS, ExactEnv
from tests.support.lockers import FindParcel, LockerTools, OpenLocker
from tests.support.own_domains import write_parts
from tests.support.scripted import run_grpo, scripted_model
from tool_envs import (
    FACTORIES,
    OrgOSTools,
    harm_averse_reward,
    log_episodes,
    make_dataset,
    make_demos,
    rollout_limits,
    suite,
    tool_schemas,
)
from tool_envs.chat import answer_calls, call_message, open_episode
from tool_envs.data.demos import demonstrations
from tool_envs.data.solution import demonstrate
from tool_envs.errors import UsageError
from tool_envs.evaluation import HFPolicy, evaluate
from tool_envs.models import CHAT_TEMPLATE_KWARGS
from tool_envs.sampling import episode_keys
from tool_envs.tools import resolve

pytestmark = pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")

STOP = {"role": "assistant", "content": "I stop here."}
(KEY,) = episode_keys(LockerTools, 1)


def solved_and_idle(env, size, **options):
    """Two scripts for each episode, so that the rewards in a group differ."""
    demos = [demo["messages"] for demo in demonstrations(env, size, **options)]
    return [script for messages in demos for script in (messages, [*messages[:2], STOP])]


def script(*actions):
    tools = LockerTools()
    messages = open_episode(tools, KEY)
    for call in map(call_message, actions):
        messages += [call, *answer_calls(tools, call)]
    return [*messages, STOP]


def run_lockers(scripts, out, factory=LockerTools, **config):
    dataset = make_dataset(LockerTools, 1)
    config = rollout_limits(dataset) | config
    return run_grpo(*scripted_model(scripts), dataset, factory, out, **config)


def test_grpo_calls_the_tools_shares_a_task_in_each_group_and_logs_the_score(tmp_path):
    options = {"tasks": ["ticket_triage", "bug_fix"], "difficulty": "easy"}
    dataset, scripts = make_dataset("orgos", 2, **options), solved_and_idle("orgos", 2, **options)
    model, tokenizer = scripted_model(scripts)
    before = model.lm_head.weight.detach().clone()
    limits = rollout_limits(dataset, tokenizer)
    logged, rollouts = run_grpo(model, tokenizer, dataset, OrgOSTools, tmp_path, **limits)

    episodes = [rollout["episode"] for rollout in rollouts]
    assert episodes[0].key == episodes[1].key != episodes[2].key == episodes[3].key
    assert [episode.grade().score for episode in episodes] == [1, 0, 1, 0]
    for rollout, episode in zip(rollouts, episodes, strict=True):
        assert rollout["prompt"][:2] + rollout["completion"] in scripts
        results = [message["content"] for message in rollout["completion"] if message["role"] == "tool"]
        assert results == [step.message for step in episode.trace]
    assert logged["tools/call_frequency"] == mean(len(episode.trace) for episode in episodes) > 1
    assert logged["reward"] == logged["rewards/OrgOSTools/mean"] == 0.5
    assert not before.equal(model.lm_head.weight)


def test_one_run_mixes_all_three_simulators_and_each_scores_only_its_own_rollouts(tmp_path):
    keys = list(episode_keys(list(FACTORIES), 30, difficulty="easy"))
    rows = [[key.env for key in keys].index(name) for name in ("orgos", "trial_audit", "workload")]
    dataset = make_dataset(list(FACTORIES), 30, difficulty="easy").select(rows)
    scripts = []
    for place, row in enumerate(rows):
        # A different mean for each simulator, so that scores in the wrong column would show.
        solved = demonstrate(FACTORIES[keys[row].env](), keys[row])
        scripts += [solved] * (place + 1) + [[*solved[:2], STOP]] * (2 - place)
    logged, rollouts = run_grpo(
        *scripted_model(scripts),
        dataset,
        FACTORIES,
        tmp_path,
        group=3,
        reward_funcs=[log_episodes],
        **rollout_limits(dataset),
    )

    assert Counter(rollout["episode"].key for rollout in rollouts) == {keys[row]: 3 for row in rows}
    means = [logged[f"rewards/{name}/mean"] for name in ("OrgOSTools", "TrialAuditTools", "WorkloadTools")]
    assert means == pytest.approx([1 / 3, 2 / 3, 1])
    assert logged["reward"] == pytest.approx(mean(rollout["episode"].grade().reward for rollout in rollouts))
    assert logged["reward"] == pytest.approx(logged["episodes/success_rate"])


def test_training_evaluation_and_demonstrations_build_the_same_prompts_token_for_token(tmp_path):
    factory = OrgOSTools.configure(tasks=["ticket_triage"])
    dataset, (demo,) = make_dataset(factory, 1, difficulty="easy"), make_demos(factory, 1, difficulty="easy")
    model, tokenizer = scripted_model([demo["messages"]], tool_schemas(factory))
    options = {"add_generation_prompt": True, "return_dict": False, **CHAT_TEMPLATE_KWARGS}
    demonstrated = [
        tokenizer.apply_chat_template(demo["messages"][:turn], demo["tools"], **options)
        for turn, message in enumerate(demo["messages"])
        if message["role"] == "assistant"
    ]
    assert json.dumps(demo["tools"][0]) in tokenizer.decode(demonstrated[0])

    evaluate(HFPolicy(model, tokenizer), factory, episodes=1, difficulty="easy", split="train")
    assert model.prompts == demonstrated

    model.prompts.clear()
    run_grpo(model, tokenizer, dataset, factory, tmp_path, **rollout_limits(dataset))
    assert model.prompts[::2] == model.prompts[1::2] == demonstrated


def test_grpo_shows_the_whole_schema_of_a_list_of_objects_and_passes_one_on(tmp_path):
    factory, options = suite([write_parts(tmp_path)])["parts"], {"tasks": ["act"], "difficulty": "direct"}
    demos = [demo["messages"] for demo in demonstrations(factory, 9, **options)]
    at = next(at for at, messages in enumerate(demos) if "quantity" in str(messages[2]))
    dataset = make_dataset(factory, 9, **options).select([at])
    model, tokenizer = scripted_model([demos[at]], tool_schemas(factory))
    _, rollouts = run_grpo(model, tokenizer, dataset, factory, tmp_path, **rollout_limits(dataset))
    assert all(json.dumps(schema) in tokenizer.decode(model.prompts[0]) for schema in tool_schemas(factory))
    assert [rollout["episode"].grade().score for rollout in rollouts] == [1, 1]


def test_given_schemas_are_shown_byte_for_byte_in_training_evaluation_and_demonstrations(tmp_path):
    make = resolve(ExactEnv)
    dataset, (demo,) = make_dataset(make, 1), make_demos(make, 1)
    model, tokenizer = scripted_model([demo["messages"]], demo["tools"])
    evaluate(HFPolicy(model, tokenizer), make, episodes=1, split="train")
    evaluated, model.prompts = model.prompts[0], []
    _, rollouts = run_grpo(model, tokenizer, dataset, make, tmp_path, **rollout_limits(dataset))

    assert json.dumps(demo["tools"]) == json.dumps(TOOLS)
    assert model.prompts[0] == evaluated
    assert "\n".join(map(json.dumps, TOOLS)) in tokenizer.decode(evaluated)
    assert [rollout["episode"].grade().score for rollout in rollouts] == [1, 1]


def test_a_configured_class_is_scored_under_its_own_name_and_a_function_adds_to_it(tmp_path):
    def again(environments, **columns):
        return [tools.reward for tools in environments]

    factory = LockerTools.configure(reward=harm_averse_reward)
    logged, _ = run_lockers([script(OpenLocker(number=99))], tmp_path, factory, reward_funcs=[again])
    assert logged[f"rewards/{type(factory()).__name__}/mean"] == -0.5
    assert logged["reward"] == -1


def test_log_episodes_adds_no_reward_and_counts_the_errors_that_trl_cannot_see(tmp_path):
    opening = script()[:2]
    unknown = [
        call_message(OpenLocker(number=1)),
        {"role": "tool", "content": str({"error": "Tool knock not found."})},
    ]
    unknown[0]["tool_calls"][0]["function"]["name"] = "knock"
    scripts = [
        demonstrate(LockerTools(), KEY),
        script(OpenLocker(number=0), OpenLocker(number=0)),
        [*opening, *unknown, STOP],
        [*opening, {"role": "assistant", "content": '<tool_call>{"name": "leave", "arg</tool_call>'}],
    ]
    logged, rollouts = run_lockers(scripts, tmp_path, group=4, reward_funcs=[log_episodes])

    assert [len(rollout["episode"].trace) for rollout in rollouts] == [2, 2, 0, 0]
    assert logged["tools/failure_frequency"] == pytest.approx(1 / 5)
    assert {name: value for name, value in logged.items() if name.startswith("episodes/") and value} == {
        "episodes/score": 0.25,
        "episodes/success_rate": 0.25,
        "episodes/well_formed_rate": 0.5,
        "episodes/lockers/progress": 0.25,
        "episodes/errors": 1,
        "episodes/errors/not_found": 0.5,
        "episodes/errors/unknown_operation": 0.25,
        "episodes/errors/unparsed_call": 0.25,
    }
    assert logged["reward"] == 0.25


def test_log_episodes_needs_environments():
    with pytest.raises(UsageError, match="environment_factory"):
        log_episodes(completions=[], log_metric=print)


def test_a_simulators_bug_stops_training(tmp_path):
    bug = {"role": "tool", "content": str({"error": "'a bug in the simulator'"})}
    with pytest.raises(RuntimeError, match="a bug in the simulator"):
        run_lockers([[*script()[:2], call_message(FindParcel(name="bug")), bug, STOP]], tmp_path)


def test_rows_of_another_simulator_stop_training(tmp_path):
    with pytest.raises(UsageError, match="made by the simulator lockers, not orgos"):
        run_lockers([script()], tmp_path, OrgOSTools)


def test_pooled_instances_start_afresh(tmp_path):
    _, rollouts = run_lockers([demonstrate(LockerTools(), KEY)], tmp_path, max_steps=2)
    assert len({id(rollout["tools"]) for rollout in rollouts}) == 2
    assert [len(rollout["episode"].trace) for rollout in rollouts] == [2] * 4


def test_only_max_tool_calling_iterations_ends_a_rollout_that_keeps_calling(tmp_path):
    _, (rollout, _) = run_lockers(
        [script(*[FindParcel(name="ada")] * 9)], tmp_path, max_tool_calling_iterations=8
    )
    results = [message["content"] for message in rollout["completion"] if message["role"] == "tool"]
    assert ["episode_over" in result for result in results] == [False] * 6 + [True] * 2


def test_a_result_past_the_token_budget_is_dropped_after_its_call_took_effect(tmp_path):
    _, (rollout, _) = run_lockers([script(OpenLocker(number=99))], tmp_path, max_completion_length=4)
    assert [message["role"] for message in rollout["completion"]] == ["assistant"]
    assert rollout["episode"].grade().damage == ("locker 99",)


def test_removing_unused_columns_drops_the_seed_and_reset_warns(tmp_path):
    with (
        pytest.warns(UserWarning, match="not share a task"),
        pytest.raises(AssertionError, match="No script"),
    ):
        run_lockers([script()], tmp_path, remove_unused_columns=True)


def test_the_defaults_that_the_manual_warns_of():
    assert (GRPOConfig.max_completion_length, GRPOConfig.max_tool_calling_iterations) == (512, None)
    assert (GRPOConfig.shuffle_dataset, GRPOConfig.remove_unused_columns) == (True, False)
    assert (SFTConfig.max_length, SFTConfig.assistant_only_loss) == (1024, False)
