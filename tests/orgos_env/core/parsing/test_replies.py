"""The call in a model's reply is found, in whichever form its family writes one."""

import json

import pytest

from orgos_env import OrgOSEnv
from orgos_env.core import Refusal

CATALOG = OrgOSEnv.simulator.catalog
CALL = '{"operation": "list_accounts", "args": {"limit": 1, "query": "Salas Media"}}'
ARGS = '{"limit": 1, "query": "Salas Media"}'
OTHER = '{"operation": "list_issues"}'


def deepseek(token):
    return "<\uff5c" + token.replace(" ", "\u2581") + "\uff5c>"


FORMS = {
    "thinking": f"<think>Maybe {OTHER}? No.</think>{CALL}",
    "thinking opened by the template": f"Maybe {OTHER}? No.\n</think>\n\n{CALL}",
    "long thinking": f"<think>{'Hm. ' * 18_000}</think>{CALL}",
    "deep brackets in thinking": f'[THINK]{{"a": {"[" * 99}[/THINK]{CALL}',
    "a thought beside the call": f'{{"thought": "Look first.", {CALL[1:]}',
    "a quoted record": f'I saw {{"name":"Salas Media","tier":"starter"}}. {CALL}',
    "a mentioned call": f'Not close_issue(issue_id="J-1") but {CALL}',
    "capitals": '{"Operation": "list_accounts", "Args": {"Limit": 1, "QUERY": "Salas Media"}}',
    "Llama 3": f'<|python_tag|>{{"type": "function", "name": "list_accounts", "parameters": {ARGS}}}',
    "Llama 3.1 tag": f"<function=list_accounts>{ARGS}</function>",
    "Llama 4": '[list_accounts(limit=1, query="Salas Media"), list_issues()]<|eot|>',
    "Gemma 3": "```tool_code\nlist_accounts(limit=1, query='Salas Media', tier=null)\n```",
    "Gemma 4": '<|tool_call>call:list_accounts{limit:1,query:<|"|>Salas Media<|"|>}<tool_call|>',
    "Mistral": f'[TOOL_CALLS][{{"name": "list_accounts", "arguments": {ARGS}, "id": "abcdefghi"}}]',
    "Mistral 3": f"[TOOL_CALLS]list_accounts[ARGS]{ARGS}",
    "gpt-oss": f"<|channel|>analysis<|message|>{OTHER}?<|end|><|start|>assistant<|channel|>commentary "
    f"to=functions.list_accounts <|constrain|>json<|message|>{ARGS}<|call|>",
    "gpt-oss, no special tokens": f"analysisMaybe {OTHER}.assistantcommentary to=functions.list_accounts json{ARGS}",
    "Qwen3.5": "<tool_call>\n<function=list_accounts>\n<parameter=limit>\n1\n</parameter>\n"
    "<parameter=query>\nSalas Media\n</parameter>\n</function>\n</tool_call>",
    "GLM": "<tool_call>list_accounts\n<arg_key>limit</arg_key>\n<arg_value>1</arg_value>\n"
    "<arg_key>query</arg_key><arg_value>Salas Media</arg_value></tool_call>",
    "MiniMax": '<invoke name="list_accounts"><parameter name="limit">1</parameter>'
    '<parameter name="query">Salas Media</parameter></invoke>',
    "MiniCPM": '<function name="list_accounts"><param name="limit">1</param>'
    '<param name="query"><![CDATA[Salas Media]]></param></function>',
    "Kimi": f"<|tool_call_begin|>functions.list_accounts:0<|tool_call_argument_begin|>{ARGS}<|tool_call_end|>",
    "DeepSeek V3": f"{deepseek('tool call begin')}function{deepseek('tool sep')}list_accounts\n```json\n{ARGS}\n```",
    "DeepSeek V3.1": f"{deepseek('tool call begin')}list_accounts{deepseek('tool sep')}{ARGS}",
    "Command": f'<|START_ACTION|>[{{"tool_call_id": "0", "tool_name": "list_accounts", "parameters": {ARGS}}}]',
    "OpenAI": json.dumps(
        {"tool_calls": [{"id": "c", "function": {"name": "functions.list_accounts", "arguments": ARGS}}]}
    ),
    "Anthropic": f'{{"type": "tool_use", "id": "t", "name": "list_accounts", "input": {ARGS}}}',
    "Gemini": f'{{"functionCall": {{"name": "list_accounts", "args": {ARGS}}}}}',
    "LangChain": f'{{"action": "list_accounts", "action_input": {ARGS}}}',
    "ReAct": f"Thought: I should look.\nAction: list_accounts\nAction Input: {ARGS}",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_same_call(form):
    assert CATALOG.parse(FORMS[form]) == CATALOG["list_accounts"](limit=1, query="Salas Media")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"<think>Maybe {CALL}", "invalid_json"),
        (f"Maybe {CALL}</think>", "invalid_json"),
        (f"<think>{'x' * 2**22}</think>{CALL}", "action_too_large"),
        ("<think></think>" + CALL + "x" * 2**16, "action_too_large"),
        ('{"name": "list_acounts"}', "unknown_operation"),
        (f'{{"name": "dance", "parameters": {{}}}} {CALL}', "unknown_operation"),
        ("<function=list_accounts><parameter=query>Sal", "invalid_json"),
        ('[TOOL_CALLS]list_accounts[ARGS]{"limit": ', "invalid_json"),
        ("list_accounts(limit=__import__('os').getpid())", "invalid_json"),
        ("list_accounts(limit=" + "-" * 60_000 + "1)", "invalid_json"),
        ('{"operation": "list_accounts", "limit": 1e999}', "invalid_arguments"),
    ],
    ids=lambda value: value[:30],
)
def test_a_reply_without_a_whole_call_is_refused(text, code):
    with pytest.raises(Refusal) as caught:
        CATALOG.parse(text)
    assert caught.value.result["error"] == code


@pytest.mark.parametrize("text", ["a <think> tag", "</think>", "<function=list_issues></function>", OTHER])
def test_marks_and_calls_inside_an_argument_are_text(text):
    assert CATALOG.parse(json.dumps({"operation": "list_accounts", "query": text})).query == text


def test_an_argument_called_name_does_not_rename_a_marked_call():
    with pytest.raises(Refusal, match="'name' is not an argument"):
        CATALOG.parse('[TOOL_CALLS]list_accounts[ARGS]{"name": "list_issues"}')
