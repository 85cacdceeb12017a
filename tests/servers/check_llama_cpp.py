"""`orgos eval` against a real llama.cpp server with a real model.

`make test-servers` names this file. Its name keeps it out of the main run, which has no llama.cpp.
"""

import json
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from importlib import resources
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.gguf_model import write_gguf
from tests.support.lockers import LockerTools
from tests.support.replay import lines, replayed_lines
from tool_envs.cli import main

MODEL, CONTEXT = "HuggingFaceTB/SmolLM2-135M-Instruct", 1024
LOCKERS = ["--env", "tests.support.lockers:LockerTools", "--task", "collect", "--tools", "tasks"]
# The model is too small to call a tool unasked, so the server's grammar makes it.
CALLING = ["--extra-body", '{"tool_choice": "required"}']


class WordyTools(LockerTools):
    """Any one result fills the context."""

    def _call(self, name, arguments):
        return json.dumps({"result": super()._call(name, arguments), "note": "Mind the step. " * CONTEXT})


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    program = shutil.which("llama-server")
    if not program:
        pytest.fail("llama-server is not on the PATH. Install llama.cpp, from conda-forge for example.")
    folder = tmp_path_factory.mktemp("llama")
    # The model's own template has no tools. This one has the same marks for turns.
    template = resources.files("trl").joinpath("chat_templates/qwen2_5.jinja").read_text()
    write_gguf(MODEL, folder / "model.gguf", template)
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    flags = f"--host 127.0.0.1 --port {port} --ctx-size {CONTEXT} --parallel 1 --threads 1 --jinja"
    command = [program, "--model", folder / "model.gguf", *flags.split()]
    with (folder / "log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            deadline = time.monotonic() + 300
            while not _is_ready(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"llama-server did not start:\n{(folder / 'log').read_text()}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_ready(port):
    with (
        suppress(OSError),
        build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health", timeout=10),
    ):
        return True
    return False


@pytest.fixture
def run(url, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    policy = ["--policy", "openai:smollm2", "--base-url", url, "--temperature", "0", "--timeout", "600"]
    size = ["--episodes", "2", "--concurrency", "1", "--max-new-tokens", "100"]
    return lambda *flags: main(["eval", *policy, *size, "--out", str(tmp_path), *flags])


def test_calls_are_played_and_their_usage_is_counted(run, tmp_path):
    assert run(*LOCKERS, *CALLING, "--price-input", "1", "--price-output", "4") == 0
    records = replayed_lines(tmp_path, LockerTools.configure(tasks=["collect"]))
    assert all(record["calls"] > 0 and len(record["latencies"]) > 1 for record in records)
    usage = json.loads((tmp_path / "summary.json").read_text())["usage"]
    assert 0 < usage["cached_tokens"] < usage["prompt_tokens"]
    assert usage["cost"] == pytest.approx((usage["prompt_tokens"] + 4 * usage["completion_tokens"]) / 1e6)


def test_the_json_protocol_scores_every_episode(run, tmp_path):
    assert run(*LOCKERS, "--protocol", "json", "--max-new-tokens", "30") == 0
    assert all(record["completion_tokens"] > 0 for record in replayed_lines(tmp_path, LockerTools))


def test_a_first_prompt_that_overflows_stops_the_evaluation(run, tmp_path, capsys):
    assert run("--task", "ticket_triage") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert all(part in line for part in ("--ctx-size", "--tools tasks", f"{CONTEXT} tokens"))
    assert lines(tmp_path) == []


def test_a_context_that_overflows_later_is_graded_as_it_stands(run, tmp_path):
    assert run(*LOCKERS, *CALLING, "--env", "tests.servers.check_llama_cpp:WordyTools") == 0
    records = replayed_lines(tmp_path, LockerTools.configure(tasks=["collect"]))
    # One reply was generated, and the request after it was refused.
    assert [(record["stop_reason"], len(record["latencies"])) for record in records] == [
        ("token_limit", 1)
    ] * 2


def test_a_call_that_the_cap_cuts_off_is_scored(run, tmp_path):
    assert run(*LOCKERS, *CALLING, "--max-new-tokens", "12") == 0
    assert [record["score"] for record in lines(tmp_path)] == [0, 0]
