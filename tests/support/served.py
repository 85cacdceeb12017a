"""Evaluating a model behind the stand-in server."""

from tests.support.lockers import LockerTools
from tool_envs.evaluation import OpenAIPolicy, evaluate

KEY = "sk-test/0123456789abcdef"


def play(server, out, episodes=1, protocol="tools", resume=False, **options):
    policy = OpenAIPolicy("model", **{"base_url": server.url, "api_key": KEY} | options)
    return evaluate(
        policy, LockerTools, episodes=episodes, tasks=["collect"], protocol=protocol, out=out, resume=resume
    )
