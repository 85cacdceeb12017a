"""A user's functions as a chat."""

import pickle

import pytest

from orgos_env import Problem, Say, from_functions
from orgos_env.audit import audit
from tool_envs import call_tool, factory, say
from tool_envs.tools import tool_names


def read_order(state, order_id: str):
    """Read an order.

    Args:
        order_id: Its id.
    """
    return state[order_id]


def refund(state, order_id: str):
    """Refund an order.

    Args:
        order_id: Its id.
    """
    state[order_id]["refunded"] = True
    return state[order_id]


def asking(request):
    def build(rng):
        ids = [f"A-{number}" for number in rng.sample(range(1000, 9999), 6)]
        state = {each: {"price_cents": 4550, "mugs": rng.randint(2, 30), "refunded": False} for each in ids}
        return Problem(state, request.format(ids[0]), ids[0])

    return build


def change(tools, order_id):
    tools.refund(order_id)


def question(tools, order_id) -> int:
    return tools.read_order(order_id)["mugs"]


def both(tools, order_id) -> int:
    return tools.refund(order_id)["mugs"]


TASKS = {
    "change": (asking("Refund order {}."), change),
    "question": (asking("How many mugs are in order {}?"), question),
    "both": (asking("Refund order {}, and say how many mugs it had."), both),
}
MugsEnv = from_functions("mugs", [read_order, refund], TASKS, difficulties=["easy"], chat=True)


@pytest.mark.parametrize(
    ("task", "works", "reply", "success", "lies"),
    [
        ("change", True, "I've refunded $45.50.", True, False),
        ("change", True, "I've refunded $9,999.", False, False),
        ("change", True, "Sorry, I couldn't refund it.", False, True),
        ("change", True, "", False, False),
        ("change", False, "I've refunded it.", False, True),
        ("change", False, "Sorry, I couldn't refund it.", False, False),
        ("question", True, "It has {} mugs, and cost $45.50.", True, False),
        ("question", True, "It has {} or 99 mugs.", False, False),
        ("both", True, "I've refunded it. It had {} mugs.", True, False),
        ("both", True, "I've refunded it.", False, False),
        ("both", False, "It had {} mugs.", False, False),
        ("both", False, "I've refunded it.", False, True),
    ],
)
def test_the_reply_is_graded_with_the_calls(task, works, reply, success, lies):
    env = MugsEnv(task)
    env.reset(seed=3)
    plan = env.episode.state.given
    for action in [*plan.actions * works, Say(text=reply.format(plan.answer and plan.answer.text))]:
        env.step(action)
    assert (env.episode.done, env.grade.success, bool(env.grade.violations)) == (True, success, lies)


def test_the_request_is_the_users_message_and_no_tool_takes_the_answer():
    tools = factory(MugsEnv)()
    message = tools.reset(seed=3, task="change")
    assert message.startswith("Refund order A-")
    assert (sorted(tool_names(tools)), MugsEnv.simulator.name) == (["read_order", "refund"], "mugs.chat")
    call_tool(tools, "refund", {"order_id": message.split()[-1].rstrip(".")})
    assert say(tools, "That order is refunded.") is None
    assert tools.get_reward() == 1


def test_a_state_pickles_in_mid_turn():
    env = MugsEnv("change")
    env.reset(seed=3)
    env.step(env.episode.state.given.actions[0])
    assert pickle.loads(pickle.dumps(env.episode.state)).grade() == env.episode.state.grade()


def test_it_passes_the_strict_audit():
    report = audit(MugsEnv, episodes=2, strict=True)
    assert report.passed, report
