"""A call is read back from what each of TRL's chat templates makes of it, whatever the thinking before it."""

from importlib.metadata import distribution

import jinja2
from transformers.utils.chat_template_utils import render_jinja_template

from orgos_env import OrgOSEnv
from orgos_env.core import Refusal

CATALOG = OrgOSEnv.simulator.catalog
ACTION = CATALOG["set_priority"](issue_id="J-1", fields={"priority": "P1"})
THOUGHT = 'Maybe {"operation":"list_issues"}? No.'


def rendered(template):
    """The conversation after the question, or nothing if the template cannot show this call."""
    for arguments in (ACTION.arguments(), ACTION.model_dump_json()):
        call = {
            "id": "abcdefghi",
            "type": "function",
            "function": {"name": "set_priority", "arguments": arguments},
        }
        reply = {"role": "assistant", "content": "", "tool_calls": [call]}
        messages = [
            {"role": "user", "content": "Hi!"},
            reply | {"reasoning_content": THOUGHT, "thinking": THOUGHT},
        ]
        try:
            (text,), _ = render_jinja_template([messages], chat_template=template, bos_token="", eos_token="")
        except (TypeError, jinja2.TemplateError):
            continue
        return text.partition("Hi!")[2]
    return ""


def read(text):
    try:
        return CATALOG.parse(text)
    except Refusal as refusal:
        return refusal


def test_every_template_that_writes_a_call_is_understood():
    paths = distribution("trl").locate_file("trl/chat_templates").glob("*.jinja")
    texts = {path.stem: rendered(path.read_text("utf-8")) for path in paths if "training" not in path.stem}
    calls = {name: text for name, text in texts.items() if "set_priority" in text}
    assert len(calls) > 20
    assert {name: text for name, text in calls.items() if read(text) != ACTION} == {}
