import pytest

from tool_envs.rollouts import holds_call


@pytest.mark.parametrize(
    "reply",
    [
        '<tool_call>{"name": "leave", "arg',
        "<function=leave>",
        '{"name": "leave", "parameters": {}}',
        '{"operation": "leave"}',
        "<|python_tag|>leave.call()",
        '[open_locker(number=4), find_parcel(name="Ada")]',
        "leave()",
        "analysisGo.assistantcommentary to=functions.leave json{",
        "[TOOL_CALLS]leave[ARGS]{",
        'open_locker{"number": 4',
        "<|tool_call>call:leave{}<tool_call|>",
        "call:open_locker{number:4",
        "<\uff5ctool▁calls▁begin\uff5c>",
        "<|tool_calls_section_begin|>",
        "<minimax:tool_call>",
        '<function_calls><invoke name="leave">',
        "```tool_code\nleave()\n```",
    ],
)
def test_a_call_left_in_the_text_is_seen_in_each_familys_format(reply):
    assert holds_call(reply)
    assert not holds_call(f"<think>Perhaps {reply}</think>Done.")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Done.",
        "I called open_locker(number=4), and the parameters were right.",
        'The result was {"opened": 4}.',
        "No tool_call is needed.",
        '{"operation": "finish"}',
    ],
)
def test_a_final_reply_holds_no_call(reply):
    assert not holds_call(reply)
