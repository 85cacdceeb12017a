"""A conversation in the report, in headless Chromium."""

from tests.support.reported import MARKUP
from tests.support.stored import record, write_evaluation
from tool_envs.reporting import write_report

SAID = ["Be kind.", "Cancel it.", "Shall I?", "Yes.", "Done.", "Who is it?", MARKUP]
ROLES = ["system", *["user", "assistant"] * 3]


def test_a_conversation_is_shown_as_a_chat_with_its_verdicts_and_text_stays_text(tmp_path, visit, no_figures):
    verdicts = [
        {"turn": 0, "kind": "act", "passed": True, "calls_right": True, "start": 1},
        {"turn": 1, "kind": "answer", "passed": False, "calls_right": True, "start": 5, "reason": MARKUP},
    ]
    chat = record(
        score=0.2,
        turns=["act", "answer", "no_tool"],
        verdicts=verdicts,
        goals={"act: turn 1": True, "answer: turn 2": False, "no_tool: turn 3": False},
        messages=[{"role": role, "content": text} for role, text in zip(ROLES, SAID, strict=True)],
    )
    write_report([write_evaluation(tmp_path, [chat])], tmp_path)
    page = visit(tmp_path)
    assert page.locator(".chat .turn pre, .chat .verdict").all_text_contents() == [
        *SAID[1:5],
        "Turn 1, act: passed",
        *SAID[5:],
        f"Turn 2, answer: failed, with the right calls {MARKUP}",
    ]
    assert page.locator(".turn.user pre").all_text_contents() == SAID[1::2]
    assert page.inner_text(".ending") == "The conversation ended early. Not reached: no_tool."
    assert (page.locator("#injected").count(), page.evaluate("window.ran")) == (0, None)
    rows = page.locator(".kinds tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.firstChild.data.trim()))"
    )
    assert rows == [
        ["act", "1", "100%", "100%"],
        ["answer", "1", "0%", "100%"],
        ["whole conversation", "1", "0%", "0%"],
    ]
