"""verifiers' own command plays the taskset, against a stand-in for a model's server."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.conversations import conversations, talking_model
from tests.support.fake_openai import serving
from tests.support.plays import SIMULATORS, chat_model, plays_of, reply
from tool_envs import tool_schemas

BIN = Path(sys.executable).parent


def vf_eval(folder, server, *arguments):
    # Its tool loop runs under uv, which it would otherwise install.
    local = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "UV_PYTHON_DOWNLOADS": "never"}
    client = ["--client.base-url", server.url, "--client.api-key-var", "LOCAL_API_KEY", "--model", "scripted"]
    output = ["--no-push", "--no-rich", "--output-dir", folder, "--run.name", "run"]
    command = [BIN / "vf-eval", "orgos-taskset", *client, *output, *arguments]
    ran = subprocess.run(command, cwd=folder, env=os.environ | local, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return folder / "run"


@pytest.fixture(scope="module", autouse=True)
def by_default_the_agent_is_local_and_has_no_shell(tmp_path_factory):
    """The runs rely on these defaults, so none starts unless they hold."""
    with serving() as server:
        run = vf_eval(tmp_path_factory.mktemp("dry"), server, "--dry-run", "--env.agent.max-turns", "50")
    [path] = run.rglob("eval.json")
    assert json.loads(path.read_text())["env"]["agent"]["runtime"]["type"] == "subprocess"


def test_by_default_uploads_are_off():
    code = "import os, orgos_taskset, prime_runs; print(os.environ[prime_runs.MODE_ENV])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "disabled\n"


@pytest.mark.parametrize("env", SIMULATORS)
def test_vf_eval_gets_the_results_and_the_scores_of_direct_calls(env, tmp_path):
    plays = plays_of(env, split="train")
    with serving(then=chat_model(plays)) as server:
        chosen = ["--env.taskset.simulator", env, "--env.taskset.tasks", json.dumps(SIMULATORS[env])]
        run = vf_eval(tmp_path, server, *chosen, "--num-rollouts", "2")
    assert server.requests[0]["tools"] == tool_schemas(env)
    episodes = map(json.loads, (run / "traces.jsonl").read_text().splitlines())
    traces = [trace for episode in episodes for trace in episode["traces"]]
    assert [trace.get("errors") for trace in traces if trace.get("errors")] == []
    played = list(map(outcome, traces))
    # The rollout stops at a call that ends the episode, so the model is never sent that call's result.
    shown = [[text for text in play.results if text != '{"closed":true}'] for play in plays]
    direct = [(play.briefing, results, play.reward) for play, results in zip(plays, shown, strict=True)]
    assert sorted(played) == sorted(2 * direct)
    assert sorted(trace["metrics"]["score"] for trace in traces) == sorted(reward for *_, reward in played)


def outcome(trace):
    results = [node["message"]["content"] for node in trace["nodes"] if node["message"]["role"] == "tool"]
    return trace["task"]["data"]["prompt"], results, trace["rewards"]["reward"]["score"]


def test_a_users_own_simulator_is_scored_even_if_the_model_calls_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "examples"))
    with serving(then=lambda request: reply(request, ())) as server:
        run = vf_eval(tmp_path, server, "--env.taskset.simulator", "shop:ShopEnv")
    [trace] = json.loads((run / "traces.jsonl").read_text())["traces"]
    assert outcome(trace)[1:] == ([], 0)
    assert server.requests[0]["tools"] == tool_schemas("examples.shop:ShopEnv")


def traces_of(run):
    episodes = map(json.loads, (run / "traces.jsonl").read_text().splitlines())
    return sorted(
        (trace for each in episodes for trace in each["traces"]), key=lambda t: t["task"]["data"]["id"]
    )


def test_vf_eval_plays_whole_conversations(tmp_path):
    chats = conversations(split="train")
    options = {"simulator": "hotel", "chat": "true", "difficulty": "hard", "episodes": "2"}
    chosen = [word for name, value in options.items() for word in (f"--env.taskset.{name}", value)]
    with serving(then=talking_model(chats)) as server:
        run = vf_eval(tmp_path, server, *chosen)
    assert server.requests[0]["tools"] == tool_schemas("hotel.chat")
    for trace, chat in zip(traces_of(run), chats, strict=True):
        assert not trace.get("errors")
        messages = [node["message"] for node in trace["nodes"]]
        assert [(each["role"], each.get("content") or "") for each in messages] == chat.transcript
        assert trace["rewards"]["reward"]["score"] == chat.reward
        assert trace["info"]["verdicts"] == chat.verdicts


def test_a_chat_in_which_the_model_never_replies_ends_and_is_scored(tmp_path):
    with serving(then=lambda request: reply(request, [("no_such_tool", {})])) as server:
        run = vf_eval(
            tmp_path, server, "--env.taskset.simulator", "hotel.chat", "--env.taskset.difficulty", "direct"
        )
    [trace] = traces_of(run)
    assert (trace["stop_condition"], trace["rewards"]["reward"]["score"]) == ("episode_over", 0)
    assert trace["info"]["verdicts"][0]["reason"].endswith("There is no reply.")
