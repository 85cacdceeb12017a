from dataclasses import replace

import pytest
from transformers import AutoTokenizer

from tests.support.lockers import LockerEnv, LockerTools, Room
from tool_envs import FACTORIES, make_dataset, rollout_limits
from tool_envs.data.demos import demonstrations
from tool_envs.data.limits import measure, solutions_of
from tool_envs.errors import UsageError
from tool_envs.models import load_tokenizer
from tool_envs.tools import ToolEnv

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def tokenizer():
    return load_tokenizer(SMOL)


@pytest.mark.parametrize("name", FACTORIES)
def test_every_reference_episode_fits_with_room_to_spare(name, tokenizer):
    def length(messages, **options):
        return len(tokenizer.apply_chat_template(messages, return_dict=False, **options))

    levels = ["easy", "medium", "hard", "expert"]
    dataset = make_dataset(name, 52, difficulty=levels)
    demos = [demo["messages"] for demo in demonstrations(name, 52, difficulty=levels)]
    longest = max(length(messages) - length(messages[:2], add_generation_prompt=True) for messages in demos)
    calls = max(sum("tool_calls" in message for message in messages) for messages in demos)
    assert measure(solutions_of(dataset), tokenizer).tokens == longest
    for limits in (rollout_limits(dataset), rollout_limits(dataset, tokenizer)):
        assert 1.4 * longest < limits["max_completion_length"] < 3 * longest
        assert limits["max_tool_calling_iterations"] > calls


def test_a_users_simulator_needs_no_registration():
    dataset = make_dataset(LockerTools.configure(tasks=["collect"]), 3)
    assert rollout_limits(dataset)["max_tool_calling_iterations"] == Room.step_limit


@pytest.mark.parametrize("name", ["lockers", "workload"])
def test_of_simulators_that_share_a_name_the_datasets_own_is_played(name):
    def namesake(task):
        simulator = replace(LockerEnv.simulator, name=name, tasks={task: LockerEnv.simulator.tasks[task]})
        return type("Namesake", (LockerEnv,), {"simulator": simulator})

    short, long = namesake("collect"), namesake("collect_and_leave")
    lengths = [measure(solutions_of(make_dataset(env, 2))).tokens for env in (short, long, short)]
    assert lengths[0] == lengths[2] < lengths[1]


def test_the_simulator_that_is_passed_in_is_played_whatever_was_met_before():
    class Unmet(LockerEnv):
        simulator = replace(LockerEnv.simulator, name="workload")

    row = make_dataset(LockerTools, 1).remove_columns("simulator")[0]
    make_dataset("workload", 1)
    assert rollout_limits([row | {"environment": "workload"}], env=Unmet) == rollout_limits([row])


def test_a_dataset_from_another_process_finds_an_imported_simulator():
    class ImportedEnv(LockerEnv):
        simulator = replace(LockerEnv.simulator, name="imported")

    class ImportedTools(ToolEnv):
        env_class = ImportedEnv

    row = make_dataset(LockerTools, 1).remove_columns("simulator")[0]
    assert rollout_limits([row | {"environment": ImportedEnv.simulator.name}]) == rollout_limits([row])


def test_a_template_without_tools_neither_shortens_the_count_nor_is_changed(tokenizer):
    plain, dataset = AutoTokenizer.from_pretrained(SMOL), make_dataset(LockerTools, 3)
    assert rollout_limits(dataset, plain) == rollout_limits(dataset, tokenizer)
    assert "tool_call" not in plain.chat_template


def test_a_dataset_that_cannot_be_played_names_the_cause():
    row = make_dataset(LockerTools, 1)[0]
    for rows, cause in [
        ([], "is empty"),
        ([{"prompt": "Hello"}], "no column 'environment'"),
        ([row | {"environment": "attic"}], "No simulator is named 'attic'"),
        ([row | {"task": "steal"}], "Unknown task"),
    ]:
        with pytest.raises(UsageError, match=cause):
            rollout_limits(rows)


@pytest.mark.parametrize("counted", [True, False])
def test_a_budget_for_one_turn_fits_every_call_and_not_the_rollout(counted, tokenizer):
    dataset = make_dataset("orgos", 13)
    calls = [message for demo in demonstrations("orgos", 13) for message in demo["messages"][2::2]]
    longest = max(len(tokenizer.apply_chat_template([call], return_dict=False)) for call in calls)
    turn, rollout = (
        rollout_limits(dataset, tokenizer if counted else None, per_turn=flag) for flag in (True, False)
    )
    assert 1.4 * longest < turn["max_completion_length"] < rollout["max_completion_length"] / 3
    assert turn["max_tool_calling_iterations"] == rollout["max_tool_calling_iterations"]


def test_room_to_think_is_added_for_each_reply():
    dataset = make_dataset(LockerTools, 1, tasks=["collect"])
    for per_turn, replies in ((True, 1), (False, 3)):
        plain, thinking = (
            rollout_limits(dataset, per_turn=per_turn, thinking_tokens=tokens)["max_completion_length"]
            for tokens in (0, 640)
        )
        assert thinking - plain == replies * 640
    with pytest.raises(UsageError, match="thinking_tokens"):
        rollout_limits(dataset, thinking_tokens=-1)
