from functools import partial

import pytest

from tests.support.lockers import LockerTools
from tool_envs import evaluate
from tool_envs.data.demos import demonstrations
from tool_envs.errors import UsageError
from tool_envs.evaluation.named import as_policy
from tool_envs.training import tiny

SOURCE = """
PROMPT, API_KEY = "Done.", "first"

def word():
    return "Yes."

def agent(messages, tools):
    return " ".join([PROMPT, word()]) if API_KEY and len(tools) not in {0, 99} else "No."
"""


def written(old="", new=""):
    exec(SOURCE.replace(old, new), module := {"__name__": "mine"})
    return module["agent"]


def closure(reply):
    calls = []

    def agent(messages, tools):
        calls.append(messages)
        return reply

    return agent


def answering(messages, tools, reply):
    return reply


class Agent:
    def __init__(self, reply):
        self.reply, self.calls = reply, 0

    def __call__(self, messages, tools):
        self.calls += 1
        return self.reply


AGENTS = {
    "code": lambda reply: written("No.", reply),
    "a function that it calls": lambda reply: written("Yes.", reply),
    "a constant": lambda reply: written("Done.", reply),
    "a closure": closure,
    "a partial": lambda reply: partial(answering, reply=reply),
    "an object": Agent,
    "a method": lambda reply: Agent(reply).__call__,
}


@pytest.mark.parametrize("make", AGENTS.values(), ids=AGENTS)
def test_only_the_same_agent_resumes_an_evaluation(make, tmp_path):
    resume = partial(evaluate, env=LockerTools, episodes=1, out=tmp_path, resume=True)
    first = make("One.")
    assert resume(first) == resume(first) == resume(make("One."))
    with pytest.raises(UsageError, match="another policy named"):
        resume(make("Two."))


def test_a_new_key_makes_no_other_agent(tmp_path):
    resume = partial(evaluate, env=LockerTools, episodes=1, out=tmp_path, resume=True)
    assert resume(written()) == resume(written("first", "second"))


def test_other_weights_in_the_same_folder_do_not_resume_an_evaluation(tmp_path):
    def evaluate_model(seed):
        for part in tiny.build([demo["messages"] for demo in demonstrations(LockerTools, 2)], seed):
            part.save_pretrained(tmp_path / "model")
        policy = as_policy(f"hf:{tmp_path / 'model'}", max_new_tokens=1)
        return evaluate(policy, LockerTools, episodes=1, out=tmp_path / "out", resume=True)

    assert evaluate_model(1) == evaluate_model(1)
    with pytest.raises(UsageError, match="another policy named"):
        evaluate_model(2)
