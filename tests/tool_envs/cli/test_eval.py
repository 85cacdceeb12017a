import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.fake_openai import HANG, Answer, completion, failure, serving, solve_lockers
from tests.support.lockers import LockerTools
from tests.support.replay import lines, replayed_lines
from tool_envs import OrgOSTools, evaluate, suite
from tool_envs.cli import main
from tool_envs.tools import tool_names

ORGOS = Path(sys.executable).with_name("orgos")
LOCKERS = ["eval", "--env", "tests.support.lockers:LockerTools"]

posix = pytest.mark.skipif(os.name != "posix", reason="It needs POSIX signals and limits.")


@pytest.fixture(autouse=True)
def _in_the_checkout_with_no_key(monkeypatch, pytestconfig):
    monkeypatch.chdir(pytestconfig.rootpath)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


def served(server, out, *more):
    policy = ["--policy", "openai:model", "--base-url", server.url]
    return [*LOCKERS, "--task", "collect", "--episodes", "12", "--out", str(out), *policy, *more]


def test_it_defaults_to_every_orgos_task_on_the_test_split(tmp_path, capsys):
    assert main(["eval", "--policy", "reference", "--episodes", "2", "--out", str(tmp_path)]) == 0
    summary, printed = json.loads((tmp_path / "summary.json").read_text()), capsys.readouterr().out
    assert {(line["env"], line["split"], line["difficulty"]) for line in lines(tmp_path)} == {
        ("orgos", "test", "medium")
    }
    assert (summary["format"], summary["mean_score"], summary["success_rate"]) == (1, 1, 1)
    assert summary["episodes"] == 2 * len(summary["by_task"])
    assert all(task in printed for task in summary["by_task"])
    assert "1.000 [{:.3f}, {:.3f}]".format(*summary["mean_score_interval"]) in printed


def test_trials_and_difficulties_show_in_the_summary(capsys):
    assert (
        main(
            [*LOCKERS, "--policy", "random", "--trials", "3", "--difficulty", "easy", "--difficulty", "hard"]
        )
        == 0
    )
    printed = capsys.readouterr().out
    rows = {row.split()[0]: row.split()[1] for row in printed.partition("\n\n")[0].splitlines()}
    assert (rows["lockers/collect"], rows["easy"], rows["all"]) == ("40", "40", "80")
    assert all(part in printed for part in ("pass^3", "Mixed groups", "Commonest unmet goals: opened"))


def test_a_used_folder_is_refused_before_a_model_loads(tmp_path, capsys):
    main([*LOCKERS, "--policy", "idle", "--out", str(tmp_path)])
    assert main([*LOCKERS, "--policy", f"hf:{tmp_path}", "--out", str(tmp_path)]) == 2
    assert "already holds results" in capsys.readouterr().err


@posix
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_evaluation_keeps_every_finished_episode_and_resumes(stop, tmp_path):
    started = iter(range(99))

    def stall_after_five(request):
        return HANG if len(request["messages"]) == 2 and next(started) >= 5 else solve_lockers(request)

    with (
        serving(then=stall_after_five) as server,
        subprocess.Popen(
            [ORGOS, *served(server, tmp_path, "--concurrency", "2")],
            stderr=subprocess.PIPE,
            text=True,
            # A test run in the background would pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
    ):
        stalled = all(server.hanging.acquire(timeout=120) for _ in range(2))
        process.send_signal(signal.Signals[stop])
        complaint = process.stderr.read()
    assert stalled
    if stop == "SIGINT":
        assert (process.returncode, complaint) == (130, "Interrupted. What was written so far is kept.\n")
    kept = lines(tmp_path)
    assert len(kept) == 5
    with (tmp_path / "episodes.jsonl").open("a") as file:
        file.write(json.dumps(kept[0])[:99])

    with serving() as server:
        assert main(served(server, tmp_path)) == 2
        assert main(served(server, tmp_path, "--resume")) == 0
    records = replayed_lines(tmp_path, LockerTools)
    assert records[:5] == kept
    assert sorted(record["seed"] for record in records) == list(range(12))
    assert len(server.requests) == 7 * 3


@posix
def test_a_disk_that_fills_up_gets_one_line_and_loses_nothing(tmp_path):
    import resource

    command = [*LOCKERS, "--policy", "reference", "--out", str(tmp_path)]
    run = subprocess.run(
        [ORGOS, *command],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
    )
    assert (run.returncode, run.stderr) == (2, f"error: {tmp_path / 'episodes.jsonl'}: File too large\n")
    whole = (tmp_path / "episodes.jsonl").read_text().rpartition("\n")[0]
    assert main([*command, "--resume"]) == 0
    assert whole
    assert (tmp_path / "episodes.jsonl").read_text().startswith(whole)
    assert len(lines(tmp_path)) == 40


@pytest.mark.parametrize("out", ["file", "file/folder"])
def test_a_folder_that_cannot_be_written_gets_one_line(out, tmp_path, capsys):
    (tmp_path / "file").write_text("mine")
    assert main([*LOCKERS, "--policy", "idle", "--out", str(tmp_path / out)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert str(tmp_path / out) in line
    assert (tmp_path / "file").read_text() == "mine"


def test_failed_trials_are_reported_as_text(tmp_path, capsys):
    with serving(Answer(b"\x1b[2Jno", 400)) as server:
        assert main(served(server, tmp_path)) == 0
    out, err = capsys.readouterr()
    assert "The policy failed in 1 of 12 trials" in out
    assert "With those counted as 0, the mean score is 0.917." in out
    assert err == "warning: The policy failed, so an episode has no score. HTTP 400: \\x1b[2Jno\n"


def test_no_score_at_all_is_an_error(tmp_path, capsys):
    with serving(then=lambda _: failure(400)) as server:
        assert main(served(server, tmp_path, "--episodes", "2")) == 2
    assert "none has a score" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "count"),
    [
        ("", 34),
        ("--tools tasks", 5),
        ("--tools list_accounts --tools list_tickets --tools acknowledge_ticket --tools set_urgency", 4),
    ],
)
def test_it_offers_the_tools_that_a_recipe_would(flags, count, tmp_path):
    command = f"eval --policy reference --task ticket_triage --episodes 1 {flags} --out"
    assert main([*command.split(), str(tmp_path)]) == 0
    assert len(json.loads((tmp_path / "settings.json").read_text())["options"]["tools"]["orgos"]) == count


def offered_to(model, out, flags):
    """The tools and the system prompts with which a model that is served under its folder's name is scored."""
    model.mkdir(parents=True, exist_ok=True)
    with serving(then=lambda _: completion("Done.")) as server:
        policy = ["--policy", f"openai:{model}", "--base-url", server.url]
        assert main(["eval", *policy, "--episodes", "1", "--out", str(out), *flags.split()]) == 0
    return offer_in(out)


def offer_in(folder):
    options = json.loads((folder / "settings.json").read_text())["options"]
    return options["tools"], options["system_prompt"]


@pytest.mark.parametrize("saved", ["model", "checkpoints/checkpoint-4"])
def test_a_runs_model_gets_the_tools_and_the_prompt_of_that_run(saved, tmp_path, capsys):
    baseline, model = tmp_path / "eval" / "baseline", tmp_path / saved
    env = OrgOSTools.configure(tasks=["ticket_triage", "bug_fix"], system_prompt="Hurry.")
    evaluate("idle", env, episodes=1, out=baseline)
    assert offered_to(model, tmp_path / "same", "--task ticket_triage") == offer_in(baseline)
    assert f"those of {tmp_path}" in capsys.readouterr().err

    more, _ = offered_to(model, tmp_path / "more", "--task onboarding")
    everything, _ = offered_to(model, tmp_path / "all", "--task onboarding --tools all")
    assert set(tool_names(env)) < set(more["orgos"]) < set(everything["orgos"]) == set(tool_names("orgos"))
    assert offered_to(tmp_path / "another", tmp_path / "other", "--task ticket_triage")[0] == everything


def test_a_runs_model_meets_a_domain_in_the_parts_of_that_run(tmp_path):
    baseline = tmp_path / "eval" / "baseline"
    evaluate(
        "idle", suite("hotel", max_tools=6), episodes=1, tasks=["act"], difficulty="direct", out=baseline
    )
    flags = "--env hotel --task act --difficulty direct"
    assert offered_to(tmp_path / "model", tmp_path / "out", flags) == offer_in(baseline)


def test_tools_that_cannot_solve_the_task_are_refused(capsys):
    assert main(["eval", "--policy", "reference", "--task", "ticket_triage", "--tools", "list_tickets"]) == 2
    assert "set_urgency" in capsys.readouterr().err


def test_the_options_of_an_api_model_reach_the_server_and_the_summary(tmp_path, capsys):
    flags = [
        *("--no-temperature", "--top-p=0.9", "--reasoning-effort=low", "--system-prompt=Hurry."),
        *('--extra-body={"top_k": 20}', '--chat-template-kwargs={"enable_thinking": true}'),
        *("--header=X-Api-Key: a:secret-value", "--price-input=100", "--price-output=1000"),
    ]
    with serving() as server:
        assert main(served(server, tmp_path, *flags)) == 0
    request, printed = server.requests[0], capsys.readouterr().out
    assert request.pop("messages")[0] == {"role": "system", "content": "Hurry."}
    assert request | {"tools": []} == {
        "model": "model",
        "tools": [],
        "top_p": 0.9,
        "reasoning_effort": "low",
        "top_k": 20,
        "chat_template_kwargs": {"enable_thinking": True},
    }
    assert server.headers["X-Api-Key"] == "a:secret-value"
    assert not any("secret-value" in path.read_text() for path in tmp_path.iterdir())
    assert all(part in printed for part in ("Tokens: 3,600 in, 360 out", "Latency: ", "Cost: 0.7200"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--policy hf:x --top-p 0.9", "--top-p goes with"),
        ("--policy idle --header A:secret", "--header goes with"),
        ("--policy hf:x --price-input 1", "prices of input and of output"),
        ("--policy openai:x --extra-body [1]", "JSON object"),
        ("--policy openai:x --header secret", "NAME: VALUE"),
    ],
)
def test_a_misplaced_or_malformed_option_gets_one_line(flags, message, capsys):
    assert main([*LOCKERS, *flags.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert "secret" not in line


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert main([*LOCKERS, "--policy", "idle", "--episodes", "1", "--out=~/x"]) == 0
    assert len(lines(tmp_path / "x")) == 2
    assert main(["compare", "~/x", "~/x"]) == 0


def test_compare_refuses_a_file_of_two_policies(tmp_path, capsys):
    for policy in ("idle", "reference"):
        main([*LOCKERS, "--policy", policy, "--episodes", "1", "--out", str(tmp_path / policy)])
    both = tmp_path / "both.jsonl"
    both.write_text("".join(path.read_text() for path in tmp_path.glob("*/episodes.jsonl")))
    assert main(["compare", str(both), str(tmp_path / "idle")]) == 2
    assert "a file of its own" in capsys.readouterr().err
