import pytest

from experiments.transfer.written import Request, read_questions
from tests.support.stored import write_rows
from tool_envs.errors import UsageError
from tool_envs.evaluation.replies import Reply, assistant_message

RIGHT = [
    {"name": "star", "arguments": {"repo": ["cat", "dog"], "quiet": [True, None]}},
    {"name": "star", "arguments": {"repo": ["cat"]}},
]
LINE = {"request": "Star them.", "tools": ["star"], "calls": RIGHT}


@pytest.mark.parametrize(
    ("sent", "accepted"),
    [
        ([{"repo": "cat"}, {"repo": "dog"}], True),
        ([{"repo": "dog", "quiet": True}, {"repo": "cat"}], True),
        ([{"repo": "dog", "quiet": 1}, {"repo": "cat"}], False),
        ([{"repo": "dog", "page": 1}, {"repo": "cat"}], False),
        ([{"repo": "dog"}, {"repo": "dog"}], False),
        ([{"repo": "dog"}, {}], False),
        ([{"repo": "cat"}], False),
    ],
)
def test_calls_are_right_in_any_order_and_with_no_made_up_argument(sent, accepted):
    message = assistant_message({"tool_calls": [{"name": "star", "arguments": each} for each in sent]})
    assert Request(**LINE).accepts(Reply(message)) is accepted


def test_a_broken_call_is_not_a_reply_in_words():
    request = Request(**LINE | {"calls": []})
    assert request.accepts(Reply(assistant_message("I cannot.")))
    assert not request.accepts(Reply(assistant_message('<tool_call>{"name": "st')))


@pytest.mark.parametrize(
    ("tools", "complaint"), [(["fork"], "the tool list has no 'fork'"), (["watch"], "'star' is not among")]
)
def test_a_request_that_could_never_pass_is_refused(tmp_path, tools, complaint):
    path = write_rows(tmp_path / "requests.jsonl", [LINE, LINE | {"tools": tools}])
    with pytest.raises(UsageError, match=f"request 2: {complaint}"):
        read_questions(path, {"star": {}, "watch": {}})
