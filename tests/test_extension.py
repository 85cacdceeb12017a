"""The example package, installed apart from the project, and the errors that an author meets."""

import ast
import importlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections import namedtuple
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest
from pydantic import Field

from orgos_env import OrgOSEnv
from orgos_env.audit import audit
from orgos_env.core import Draw, Episode
from orgos_env.enterprise import Case, Difficulty, FieldWrite, Inbox, Operation, Role, World, jira
from tests.support.scripted import run_grpo, scripted_model
from tool_envs import OrgOSTools, make_dataset, make_demos, rollout_limits, tool_schemas

EXAMPLE = Path(__file__).parents[1] / "examples" / "orgos-chat"
PUBLIC_MODULES = ("orgos_env", "orgos_env.core", "orgos_env.enterprise", "tool_envs")
TASK = "chat_escalation"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder that holds the installed package. Its source is gone, so nothing can lean on it."""
    folder = tmp_path_factory.mktemp("extension")
    source = shutil.copytree(EXAMPLE, folder / "source")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
    ]
    subprocess.run([*pip, "--no-cache-dir", "--target", folder / "site", source], check=True)
    shutil.rmtree(source)
    return folder / "site"


@pytest.fixture(scope="module")
def package(site):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        module = importlib.import_module("orgos_chat")
        assert Path(module.__file__).is_relative_to(site)
        yield module


@pytest.fixture
def orgos(site, tmp_path):
    def run(arguments):
        command = [Path(sys.executable).with_name("orgos"), *arguments.split()]
        paths = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
        env = os.environ | {"PYTHONPATH": paths}
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def start(env, seed=0, task=TASK, difficulty="medium"):
    return Episode(env.simulator, env.simulator.key(seed, task, difficulty))


def solved(env, *key, **options):
    episode = start(env, *key, **options)
    return episode.play(episode.reference())


def test_the_package_imports_only_public_names():
    imports = [
        (getattr(node, "module", alias.name), alias.name)
        for path in EXAMPLE.glob("orgos_chat/*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    ours = [(module, name) for module, name in imports if module.startswith(("orgos_env", "tool_envs"))]
    assert {module for module, _ in ours} == set(PUBLIC_MODULES)
    assert [name for module, name in ours if name not in importlib.import_module(module).__all__] == []


@pytest.mark.parametrize(("name", "split"), [("ChatEnv", "train"), ("ChatTools", "transfer")])
def test_its_task_passes_the_audit_at_every_difficulty(orgos, name, split):
    printed = orgos(f"audit --env orgos_chat:{name} --task {TASK} --split {split} --episodes 12 --verbose")
    probes, measured = printed.split("\n\n", 1)
    # The example claims to defeat no shortcut, and is not made of functions.
    unpassed = [re.split("  +", row.strip()) for row in probes.splitlines()[2:] if "  pass" not in row]
    assert unpassed == [["skip a read or a rule", "n/a"], ["call every tool", "n/a"]]
    difficulties = {"easy", "medium", "hard", "expert", "master", "flaky"}
    assert set(re.findall(rf"{TASK} +(\w+)", measured)) == difficulties
    assert f"No findings on seeds 0 to 11 of the {split} split." in printed


def test_every_task_passes_the_audit_at_its_difficulty(orgos):
    assert "No findings" in orgos("audit --env orgos_chat:ChatEnv --difficulty flaky --episodes 2")


@pytest.mark.parametrize(("policy", "score"), [("reference", 1), ("idle", 0)])
def test_it_is_evaluated(orgos, tmp_path, policy, score):
    orgos(f"eval --env orgos_chat:ChatTools --task {TASK} --difficulty flaky --policy {policy} --out run")
    summary = json.loads((tmp_path / "run" / "summary.json").read_text())
    assert (summary["episodes"], summary["mean_score"]) == (20, score)


def test_its_demonstrations_solve_their_episodes_through_drift_and_blockers(package):
    options = {"tasks": [TASK], "difficulty": "expert"}
    demos, tools, used = make_demos(package.ChatTools, 30, **options), package.ChatTools(), set()
    for row, demo in zip(make_dataset(package.ChatTools, 30, **options), demos, strict=True):
        tools.reset(**row)
        for message in demo["messages"]:
            for call in message.get("tool_calls") or ():
                name, arguments = call["function"]["name"], call["function"]["arguments"]
                getattr(tools, name)(**arguments)
                used |= {name, *arguments.get("fields", ())}
        assert tools.reward == 1
    assert used >= {"invite_member", "add_label", "decline_request", "state", "thread_state"}


@pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")
def test_a_grpo_step_calls_its_tools_and_learns_from_its_reward(package, tmp_path):
    options = {"tasks": [TASK], "difficulty": "flaky"}
    dataset = make_dataset(package.ChatTools, 1, **options)
    messages = make_demos(package.ChatTools, 1, **options)[0]["messages"]
    model, tokenizer = scripted_model([messages, [*messages[:2], {"role": "assistant", "content": "No."}]])
    before = model.lm_head.weight.detach().clone()
    limits = rollout_limits(dataset, tokenizer)
    logged, rollouts = run_grpo(model, tokenizer, dataset, package.ChatTools, tmp_path, **limits)

    assert [rollout["episode"].grade().score for rollout in rollouts] == [1, 0]
    assert {step.action.app for step in rollouts[0]["episode"].trace} == {"chat", "jira"}
    assert logged["rewards/ChatTools/mean"] == 0.5
    assert not before.equal(model.lm_head.weight)


@pytest.mark.parametrize("task", OrgOSEnv.simulator.tasks)
def test_adding_the_app_changes_no_built_in_record_or_result(package, task):
    for seed, difficulty in enumerate(OrgOSEnv.difficulties):
        plain, extended = (start(env, seed, task, difficulty) for env in (OrgOSEnv, package.ChatEnv))
        assert extended.state.ledger.world.all(package.chat.Thread)
        for kind in (kind for app in OrgOSEnv.apps for kind in app.records):
            assert list(extended.state.ledger.world.all(kind)) == list(plain.state.ledger.world.all(kind))
        assert extended.play(extended.reference()).trace == plain.play(plain.reference()).trace


def test_the_built_in_classes_gain_nothing(package):
    plain, extended = (
        {schema["function"]["name"] for schema in tool_schemas(tools)}
        for tools in (OrgOSTools, package.ChatTools)
    )
    assert extended - plain == {operation.operation for operation in package.chat.APP.operations}
    assert TASK not in OrgOSEnv.simulator.tasks
    assert "flaky" not in OrgOSEnv.simulator.difficulties


@pytest.mark.parametrize(("task", "error"), [(TASK, "forbidden"), ("deal_approval", None)])
def test_the_apps_grants_hold(package, task, error):
    episode = start(package.ChatEnv, task=task)
    channel_id = episode.call("list_channels", {})["rows"][0][0]
    assert episode.call("archive_channel", {"channel_id": channel_id}).get("error") == error
    assert ("archive_channel" in episode.state.briefing) == bool(error)


def test_its_workflow_can_join_an_inbox(package):
    class Env(package.ChatEnv):
        workflows = (Inbox([package.ChatEscalation(), OrgOSEnv.workflows[0]]),)

    report = audit(Env, difficulties="expert", episodes=5)
    assert report.passed, report
    assert any("invite_member" in solved(Env, seed, "inbox").render() for seed in range(5))


# An author's mistakes.


def env_with(package, **members):
    return type("Env", (package.ChatEnv,), members)


def env_with_workflow(package, **members):
    workflow = type("ChatEscalation", (package.ChatEscalation,), {"__doc__": "Escalate."} | members)
    return env_with(package, workflows=(workflow(),))


def operation(base=Operation, **members):
    return type(
        "Ping", (base,), {"__module__": __name__, "__doc__": "Ping.", "apply": lambda *_: {}} | members
    )


def one_goal(subject):
    case = Case(subject, customer="Acme", symptom="Slow")
    case.goal("done", lambda world: False)
    return case


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"__doc__": None}, "chat_escalation needs a docstring"),
        ({"transfer_wordings": ()}, "needs `transfer_wordings`"),
        ({"wordings": "Escalate {symptom}."}, "'wordings' must be a tuple"),
        ({"procedure": "Be kind."}, "'procedure' must be a tuple"),
        ({"checklist": {"Find it": jira.ListIssues}}, "'Find it' must be a tuple"),
        ({"blockers": ("raining",)}, "unknown blocker 'raining'. Choose from: legal_hold"),
        ({"role": "manager"}, "`role` must be a Role"),
        ({"role": Role.ENGINEER}, "uses mark_thread, which chat does not grant to engineer"),
    ],
)
def test_a_faulty_workflow_is_named_when_the_class_is_defined(package, members, message):
    with pytest.raises((TypeError, ValueError), match=message):
        env_with_workflow(package, **members)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (
            {"transfer_wordings": ("Help {client.title}.",)},
            "a wording has {client}, but the Case got no such",
        ),
        ({"wordings": ("Help {}.",)}, "a wording has {}"),
        ({"plant": lambda self, scene: Case(scene.account())}, "a Case with at least one goal"),
        ({"plant": lambda self, scene: None}, "a Case with at least one goal"),
        ({"plant": lambda self, scene: scene.world.new_id(Case)}, "apps lists Case among its records"),
        ({"calls": 6}, "solve makes more than 6 calls"),
        (
            {"checklist": {"Find it": (jira.ListIssues,)}},
            "yields ListChannels.* no operation of its checklist",
        ),
        ({"solve": lambda self, request, desk: (yield desk.find_account("Acme"))}, "use `yield from`"),
    ],
)
def test_a_faulty_case_or_solution_is_named_in_the_first_episode(package, members, message):
    env = env_with_workflow(package, **members)
    with pytest.raises((LookupError, ValueError), match=message):
        solved(env)


def test_a_subject_needs_a_remark_only_where_requests_are_declined(package):
    def plant(self, scene):
        return one_goal(next(iter(scene.world.all(package.chat.Channel))))

    env = env_with_workflow(package, plant=plant)
    assert start(env).grade().goals == {"done": False}
    for seed in range(5):
        with pytest.raises(TypeError, match="its subject, Channel, needs the field `remark"):
            start(env, seed, difficulty="hard")


class Invoice(NamedTuple):
    invoice_id: str
    amount: int


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"records": {Invoice: "INV"}}, "Invoice must be a NamedTuple that starts with two text fields"),
        ({"records": {dict: "INV"}}, "dict must be a NamedTuple"),
        ({"records": {namedtuple("Note", "note_id text"): "nt"}}, "'nt' must be in upper case"),
        ({"name": "Chat"}, "'Chat' must be in lower case"),
        ({"renames": {"status": ("state", "mark")}}, "give 'status' three later names"),
        ({"renames": {"a": ("b", "c", "d"), "e": ("b", "f", "g")}}, "that no other field has"),
        ({"grants": {Role.SUPPORT: (jira.CloseIssue,)}}, "can grant only its own operations"),
        ({"grants": {"intern": ()}}, "to support, engineer, manager"),
        ({"operations": (jira.CloseIssue,)}, "CloseIssue already belongs to jira"),
        ({"operations": (Invoice,)}, "is not a subclass of Operation"),
        ({"operations": (operation(__doc__=None),)}, "Ping needs a docstring"),
        ({"operations": (operation(__annotations__={"host": str}),)}, "declare 'host' with a Field"),
        ({"operations": (operation(apply=Operation.apply),)}, "Ping needs an apply method"),
        (
            {
                "operations": (
                    operation(FieldWrite, __annotations__={"fields": dict}, fields=Field(description="F.")),
                )
            },
            "Ping needs `takes`",
        ),
    ],
)
def test_a_faulty_app_is_named_when_it_is_made(package, changes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        replace(package.chat.APP, **{"grants": {}} | changes)
    assert jira.CloseIssue.app == "jira"


@pytest.mark.parametrize(
    ("apply", "message"),
    [
        (lambda self, world: None, "Ping.apply returned None, which does not start with a record's id"),
        (lambda self, world: {}, "does not start with a record's id"),
        (lambda self, world: {"ok": True}, "does not start with a record's id"),
        (lambda self, world: world.put(next(iter(world.all(*jira.APP.records)))), "put hides damage"),
    ],
)
def test_a_faulty_operation_is_named_when_it_is_called(package, apply, message):
    app = replace(package.chat.APP, operations=(operation(apply=apply),), grants={})
    env = env_with(package, apps=(*OrgOSEnv.apps, app), workflows=OrgOSEnv.workflows)
    with pytest.raises((TypeError, RuntimeError), match=message):
        start(env, task="deal_approval").call("ping", {})


@pytest.mark.parametrize("columns", [[], [[1], [2]]])
def test_filling_a_table_takes_a_column_for_each_field(columns):
    with pytest.raises(TypeError, match="Invoice takes a column for each of: amount"):
        World({Invoice: "INV"}, Draw()).fill(Invoice, ["INV-1"], *columns)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"apps": OrgOSEnv.apps}, "uses list_channels, which none of Env.apps has"),
        ({"workflows": (Inbox,)}, "takes instances of workflows"),
        ({"workflows": OrgOSEnv.workflows[:1] * 2}, "Two workflows go by 'ticket_triage'"),
        ({"difficulties": {"flaky": Difficulty()}}, "must keep 'medium'"),
        ({"difficulties": {"medium": Difficulty(schema_drift=True)}}, "from: none, start, mid_episode"),
        ({"difficulties": {"medium": Difficulty(decline_rate=15)}}, "decline_rate from 0 to 1"),
    ],
)
def test_a_faulty_environment_is_named_when_the_class_is_defined(package, members, message):
    with pytest.raises((TypeError, ValueError), match=message):
        env_with(package, **members)
