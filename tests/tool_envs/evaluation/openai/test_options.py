import logging

import numpy as np
import pytest

from tests.support.fake_openai import completion, failure, serving
from tests.support.lockers import LockerTools
from tests.support.served import play
from tool_envs.errors import UsageError
from tool_envs.evaluation import OpenAIPolicy, evaluate

FIND = [("find_parcel", {"name": "guest"})]
SECRET = "gw/0123456789-abcdefghij"


def test_extra_body_overrides_and_removes_keys_and_must_stay_the_same_to_resume(tmp_path):
    extra = {"max_tokens": None, "max_completion_tokens": 9, "temperature": 0.2, "stop": ("a", "b")}
    with serving() as server:
        play(server, tmp_path, max_new_tokens=np.int64(9), extra_body=extra)

        def resume(extra):
            policy = OpenAIPolicy(
                "model", base_url=server.url, max_new_tokens=9, extra_body=extra, headers={"A": "b"}
            )
            return evaluate(policy, LockerTools, episodes=1, tasks=["collect"], out=tmp_path, resume=True)

        assert resume(extra).episodes == 1
        with pytest.raises(UsageError, match="option extra_body"):
            resume({})
    request = server.requests[0]
    del request["messages"], request["tools"]
    assert request == {"model": "model", "max_completion_tokens": 9, "temperature": 0.2, "stop": ["a", "b"]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"top_p": 0}, "top_p"),
        ({"top_p": float("nan")}, "top_p"),
        ({"retries": -1}, "retries"),
        ({"extra_body": {"stream": True}}, "cannot set stream"),
        ({"extra_body": {"a": float("inf")}}, "only JSON"),
        ({"chat_template_kwargs": "{}"}, "must be a dict"),
        ({"headers": {"X-Key": f"{SECRET}\nX: y"}}, "one line"),
        ({"headers": {f"Bearer {SECRET}": ""}}, "header's name"),
    ],
)
def test_a_wrong_option_is_named_and_no_secret_is_quoted(options, message):
    with serving() as server, pytest.raises(UsageError, match=message) as raised:
        OpenAIPolicy("model", base_url=server.url, **options)
    assert SECRET not in str(raised.value)


@pytest.mark.parametrize("header", [("authorization", f"Bearer {SECRET}"), ("X-Gateway", SECRET)])
@pytest.mark.parametrize("echo", [failure(400, f"Bad {SECRET}"), completion(SECRET, reasoning=SECRET)])
def test_a_header_is_sent_and_never_stored_even_if_echoed(header, echo, tmp_path, caplog, recwarn):
    caplog.set_level(logging.DEBUG)
    with serving(echo) as server:
        play(server, tmp_path, headers=dict([header]))
    assert server.headers.get_all(header[0]) == [header[1]]
    written = "".join(path.read_text() for path in tmp_path.iterdir())
    assert "[key]" in written
    assert SECRET[:9] not in "".join([written, caplog.text, *(str(each.message) for each in recwarn)])


def test_a_header_that_is_a_word_spoils_no_reply(tmp_path):
    with serving() as server:
        assert play(server, tmp_path, headers={"X-Title": "open_locker"}).mean_score == 1
