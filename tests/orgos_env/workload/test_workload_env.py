import doctest

import pytest

from orgos_env.workload import Delay, Focus, TakeBreak, Work, WorkloadEnv, env

CATALOG = WorkloadEnv.simulator.catalog


@pytest.mark.parametrize(
    ("sent", "action"),
    [
        ({"type": "work", "task_id": "t1"}, Work(task_id="t1")),
        ({"type": "break"}, TakeBreak()),
        ({"type": " Break ", "worker_id": "w2"}, TakeBreak(worker_id="w2")),
        ({"type": "take_break", "worker_id": None}, TakeBreak()),
        ({"type": "FOCUS", "args": {"task_id": "t2"}}, Focus(task_id="t2")),
        ('I will wait: {"type": "delay", "ticks": "3"}', Delay(ticks=3)),
        ({"operation": "work", "args": {"task_id": "t1"}}, Work(task_id="t1")),
        ({"name": "work", "arguments": {"task_id": "t1"}}, Work(task_id="t1")),
    ],
)
def test_the_short_dict_form_is_read(sent, action):
    assert CATALOG.parse(sent) == action


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        ({"type": "nap"}, "unknown_operation"),
        ({"type": ["work"]}, "invalid_action"),
        ({"type": "work"}, "invalid_arguments"),
        ({"type": "break", 1: 2}, "invalid_arguments"),
    ],
)
def test_a_bad_short_form_is_an_error_result(staged, sent, code):
    assert staged({}).step(sent)["error"] == code


def test_ids_ignore_letter_case(staged):
    assert staged({}).step(Work(task_id=" T1", worker_id="W2 "))["w2"] == {"status": "work t1"}


def test_the_observation_gathers_the_results_into_tables(staged):
    workload = WorkloadEnv()
    workload.episode = staged({"estimate": 1}, {"estimate": 5, "after": ("t1",), "deadline": 9})
    observation, *_ = workload.step(Work(task_id="t1"))
    assert (observation.tick, observation.ticks_remaining, observation.workers[0]["status"]) == (
        1,
        49,
        "idle",
    )
    assert [(task["id"], task["after"], task["left"], task["finished"]) for task in observation.tasks] == [
        ("t1", [], 0, 1),
        ("t2", ["t1"], 5, None),
    ]


def test_the_example_in_the_docstring_holds():
    failed, attempted = doctest.testmod(env)
    assert (failed, attempted) == (0, 4)
