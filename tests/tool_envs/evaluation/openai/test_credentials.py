import base64

import pytest

from tests.support.fake_openai import Answer, failure, serving
from tests.support.replay import lines
from tests.support.served import KEY, play
from tool_envs.cli import main
from tool_envs.errors import UsageError
from tool_envs.evaluation.openai.credentials import Credentials

pytestmark = pytest.mark.filterwarnings("ignore:The policy failed")

AMBIENT = [KEY, "org-mine", "proj-mine", "gateway-pass"]
EVAL = [
    "eval",
    "--policy",
    "openai:m",
    "--env",
    "tests.support.lockers:LockerTools",
    "--task",
    "collect",
    "--episodes",
    "1",
]


@pytest.fixture(autouse=True)
def account(monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-mine")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj-mine")
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "admin-mine")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "x-gateway: gateway-pass")


def received(server, secrets=(*AMBIENT, "admin-mine")):
    return [secret for secret in secrets if secret in "".join(server.heard)]


def test_what_the_environment_holds_goes_to_its_own_server_and_to_no_other(monkeypatch):
    with serving() as home, serving() as other:
        assert main([*EVAL, "--base-url", other.url]) == 0
        monkeypatch.setenv("OPENAI_BASE_URL", home.url)
        assert main([*EVAL, "--base-url", other.url]) == main(EVAL) == 0
    assert (received(home), received(other)) == (AMBIENT, [])


def test_a_key_that_is_named_for_a_server_goes_there_alone(monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: gateway-pass\nx-team: gateway-pass")
    with serving() as server:
        options = ["--base-url", server.url, "--api-key-env", "OPENAI_API_KEY", "--header", "X-Team: evals"]
        assert main([*EVAL, *options]) == 0
    assert (received(server), server.keys, server.headers["X-Team"]) == ([KEY], {f"Bearer {KEY}"}, "evals")


@pytest.mark.parametrize(
    ("url", "key"),
    [
        (None, KEY),
        ("https://eu.api.openai.com/v1", KEY),
        ("http://api.openai.com/v1", ""),
        ("https://api.openai.com.example/v1", ""),
        ("https://api.openai.com@host.example/v1", ""),
    ],
)
def test_the_key_is_openais_unless_the_environment_names_a_server(url, key):
    assert Credentials(url, None, {}).key == key


def test_a_server_that_wants_a_key_says_how_to_name_one_and_a_key_in_its_place_is_not_printed(capsys):
    with serving(failure(401)) as server:
        assert main([*EVAL, "--base-url", server.url]) == 2
        assert "--api-key-env" in capsys.readouterr().err
        assert main([*EVAL, "--base-url", server.url, "--api-key-env", KEY]) == 2
    assert KEY not in capsys.readouterr().err


def test_a_redirect_takes_nothing_to_another_server(tmp_path):
    with serving() as other:
        moved = Answer({}, 307, (("Location", f"{other.url}/chat/completions"),))
        with serving(moved) as server, pytest.raises(UsageError, match="redirects to"):
            play(server, tmp_path, headers={"api-key": KEY})
    assert other.heard == []


@pytest.mark.parametrize("status", [400, 404])
def test_secrets_in_the_body_and_the_url_are_sent_but_never_stored_or_printed(status, tmp_path, capsys):
    basic = base64.b64encode(b"me:in-the-url").decode()
    secrets = ["hunter", "nested-0123456789", "Unnamed-9876", "in-the-url", "in-the-query", basic]
    body = '{"api_key": "hunter", "auth": {"id": "nested-0123456789"}, "x": ["Unnamed-9876"], "top_k": 20}'
    with serving(failure(status, " ".join(secrets))) as server:
        url = server.url.replace("//", "//me:in-the-url@") + "?code=in-the-query"
        main([*EVAL, "--base-url", url, "--extra-body", body, "--out", str(tmp_path)])
    assert server.requests[0]["auth"] == {"id": "nested-0123456789"}
    left = "".join([*capsys.readouterr(), *(path.read_text() for path in tmp_path.iterdir())])
    assert '"top_k": 20' in left
    assert [secret for secret in secrets if secret in left] == []


def test_resuming_notices_a_changed_text_in_the_body_but_takes_a_new_key(tmp_path):
    with serving(failure(400)) as server:
        play(server, tmp_path, episodes=2, extra_body={"api_key": "old-key-1", "stop": ["</s>"]})
        with pytest.raises(UsageError, match="option extra_body"):
            play(
                server, tmp_path, episodes=2, resume=True, extra_body={"api_key": "old-key-1", "stop": ["#"]}
            )
        play(server, tmp_path, episodes=2, resume=True, extra_body={"api_key": "new-key-2", "stop": ["</s>"]})
    assert [line["score"] for line in lines(tmp_path)] == [1, 1]
