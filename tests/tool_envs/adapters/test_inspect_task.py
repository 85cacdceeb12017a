"""Inspect's own runner plays the task, against a stand-in for a model's server."""

from importlib.metadata import entry_points

import jsonschema
import pytest
from click.testing import CliRunner
from inspect_ai import eval as run
from inspect_ai._cli.main import inspect as inspect_command
from inspect_ai.log import list_eval_logs, read_eval_log

from orgos_env import Problem, from_functions
from tests.support.conversations import conversations, talking_model
from tests.support.fake_openai import serving
from tests.support.plays import SIMULATORS, chat_model, plays_of, reply
from tool_envs import call_tool, factory, suite, tool_schemas
from tool_envs.adapters.inspect_task import orgos
from tool_envs.chat import open_episode

MODEL = "openai-api/local/scripted"


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("LOCAL_API_KEY", "none")


def results(sample):
    return [message.text for message in sample.messages if message.role == "tool"]


@pytest.mark.parametrize("env", SIMULATORS)
def test_inspect_eval_gets_the_results_and_the_scores_of_direct_calls(env):
    plays = plays_of(env)
    with serving(then=chat_model(plays)) as server:
        arguments = ["-T", f"env={env}", "-T", f"tasks={','.join(SIMULATORS[env])}", "--epochs", "2"]
        model = ["--model", MODEL, "--model-base-url", server.url, "--display", "none"]
        ran = CliRunner().invoke(inspect_command, ["eval", "tool_envs/orgos", *arguments, *model])
    assert ran.exit_code == 0, ran.output
    [log] = map(read_eval_log, list_eval_logs("logs"))
    assert log.status == "success", log.error
    played = [
        (each.metadata["task"], results(each), each.scores["grade"].value["reward"]) for each in log.samples
    ]
    assert sorted(played) == sorted(2 * [(play.key.task, play.results, play.reward) for play in plays])
    means = {score.name: score.metrics["mean"].value for score in log.results.scores}
    assert means["score"] == pytest.approx(sum(play.reward for play in plays) / 2)
    sent = [tool["function"] for tool in server.requests[0]["tools"]]
    assert not any(each["strict"] for each in sent)
    assert [each["name"] for each in sent] == [each["function"]["name"] for each in tool_schemas(env)]


def test_inspect_finds_the_task_under_the_packages_name():
    assert entry_points(group="inspect_ai")["tool_envs"].load().orgos is orgos


def test_unreadable_calls_cost_a_step_and_a_sample_that_a_limit_cuts_short_is_scored():
    play, _ = plays_of("orgos")
    calls = [*play.calls, ("no_such_tool", {}), (play.calls[0][0], '{"broken')]
    model = chat_model([play._replace(turns=[calls, play.calls])])
    with serving(then=model) as server:
        task = orgos(tasks=play.key.task)
        [log] = run(task, MODEL, model_base_url=server.url, display="none", message_limit=3 + len(calls))
    tools = factory("orgos")()
    open_episode(tools, play.key)
    for call in calls:
        call_tool(tools, *call)
    [sample] = log.samples
    assert sample.limit.type == "message"
    assert sample.scores["grade"].value["reward"] == tools.reward > 0
    assert sample.scores["grade"].metadata["errors"] == tools.grade.errors
    assert tools.grade.errors.keys() >= {"unknown_operation", "invalid_json"}


def test_inspect_eval_plays_whole_conversations():
    chats = conversations()
    with serving(then=talking_model(chats)) as server:
        arguments = ["-T", "env=hotel", "-T", "chat=true", "-T", "difficulty=hard", "-T", "episodes=2"]
        model = ["--model", MODEL, "--model-base-url", server.url, "--display", "none"]
        ran = CliRunner().invoke(inspect_command, ["eval", "tool_envs/orgos", *arguments, *model])
    assert ran.exit_code == 0, ran.output
    [log] = map(read_eval_log, list_eval_logs("logs"))
    assert log.status == "success", log.error
    for sample, chat in zip(log.samples, chats, strict=True):
        assert [(message.role, message.text) for message in sample.messages] == chat.transcript
        score = sample.scores["grade"]
        assert (score.value["reward"], score.metadata["verdicts"]) == (chat.reward, chat.verdicts)


def test_a_chat_that_a_limit_stops_before_any_reply_is_scored():
    with serving(then=lambda request: reply(request, [("no_such_tool", {})])) as server:
        [log] = run(orgos("hotel.chat"), MODEL, model_base_url=server.url, display="none", message_limit=4)
    [sample] = log.samples
    score = sample.scores["grade"]
    assert (sample.limit.type, score.value["reward"]) == ("message", 0)
    assert score.metadata["verdicts"][0]["reason"].endswith("There is no reply.")


def test_a_chat_is_scored_as_it_was_played_by_a_user_and_a_judge_that_never_repeat_themselves():
    heard, judged = [], []

    def user(message, so_far):
        heard.append(so_far)
        return f"{len(heard)}. {message}"

    def judge(text, expected):
        judged.append(text)
        return True

    with serving(then=lambda request: reply(request, ())) as server:
        task = orgos(suite("hotel", chat=True, user=user, judge=judge), difficulty="hard", episodes=8)
        [log] = run(task, MODEL, model_base_url=server.url, display="none")
    assert len(judged) == len(server.requests) > len(log.samples)
    openings = {sample.messages[1].text for sample in log.samples}
    assert set() < {so_far[0]["content"] for so_far in heard if so_far} <= openings


def paint(state, shade: str | None, coats: int = 2):
    """Paint the wall.

    Args:
        shade: The colour, or none for varnish.
        coats: How many.
    """
    state["wall"] = [shade, coats]


WallEnv = from_functions(
    "wall", [paint], lambda rng: Problem({}, "Varnish."), lambda tools, _: tools.paint(None) and None
)


@pytest.mark.parametrize(
    ("options", "required"), [({}, ["shade"]), ({"strict_tools": True}, ["shade", "coats"])]
)
def test_the_schemas_that_are_sent_allow_the_right_call_and_are_strict_only_if_asked(options, required):
    arguments = dict.fromkeys(required)
    calls = iter([[("paint", arguments)], []])
    with serving(then=lambda request: reply(request, next(calls))) as server:
        [log] = run(orgos(WallEnv), MODEL, model_base_url=server.url, model_args=options, display="none")
    [sent] = (tool["function"] for tool in server.requests[0]["tools"])
    assert (sent["strict"], sent["parameters"]["required"]) == (bool(options), required)
    jsonschema.validate(arguments, sent["parameters"])
    assert log.samples[0].scores["grade"].value["score"] == 1
