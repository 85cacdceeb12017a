"""Step an environment in a unit test: pytest examples/step_in_a_test.py"""

from typing import Any

import gymnasium as gym

import orgos_env
from orgos_env.enterprise import zendesk


def start() -> gym.Env[Any, Any]:
    env = gym.make("orgos_env/OrgOS-v0")
    env.reset(seed=7, options={"task": "bug_fix"})
    return env


def test_reading_earns_nothing() -> None:
    observation, reward, *_ = start().step(zendesk.ListTickets())
    assert "error" not in observation.result
    assert reward == 0


def test_a_mistake_costs_a_step_and_never_raises() -> None:
    observation, *_ = start().step({"operation": "get_ticket", "args": {"ticket_number": "ZD-0"}})
    assert observation.result["error"] == "not_found"
    assert observation.step_count == 1


def test_the_reference_solution_succeeds() -> None:
    env = start()
    for action in orgos_env.reference_actions(env):
        *_, info = env.step(action)
    assert info["success"]
    assert info["score"] == 1
