import pytest

from tests.support.cafe import CafeEnv
from tool_envs import evaluate
from tool_envs.data import demo_rows


@pytest.fixture(scope="session")
def tried(tmp_path_factory):
    """An evaluation of 8 episodes, in which the one at position n succeeds in n % 5 of its 4 tries."""
    folder = tmp_path_factory.mktemp("tried")
    options = {"tasks": ["cancel"], "split": "train"}
    demos = list(demo_rows(CafeEnv, 8, parallel_share=0, other_prompt_share=0, **options))
    wins = {demo["messages"][1]["content"]: [at % 5, demo["messages"]] for at, demo in enumerate(demos)}

    def policy(messages, tools):
        left, script = entry = wins[messages[1]["content"]]
        if len(messages) == 4:
            entry[0] -= 1
            if left <= 0:
                return "I give up."
        return script[len(messages)]

    evaluate(policy, CafeEnv, episodes=8, trials=4, out=folder, **options)
    return folder
