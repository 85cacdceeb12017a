"""Jinja around a model's own chat template, which adds what training needs and leaves its prompts as they were."""

CALL_ID = "call00000"

_GIVE_IDS = """\
{#- This template refuses a call or a result that has no id. -#}
{%- set given = namespace(messages=[], calls=[]) -%}
{%- for message in messages -%}
    {%- set given.calls = [] -%}
    {%- for call in message.tool_calls or [] -%}
        {%- set given.calls = given.calls + [dict(call, id=call.id or "CALL_ID")] -%}
    {%- endfor -%}
    {%- set calls = {"tool_calls": given.calls} if given.calls else {} -%}
    {%- set message = dict(message, tool_call_id=message.tool_call_id or "CALL_ID", **calls) -%}
    {%- set given.messages = given.messages + [message] -%}
{%- endfor -%}
{%- set messages = given.messages %}
""".replace("CALL_ID", CALL_ID)

_PRINT_CALLS = """\
{#- This template does not print calls, so they join their message's text. -#}
{%- set folded = namespace(messages=[], text="") -%}
{%- for message in messages -%}
    {%- if message.tool_calls -%}
        {%- set folded.text = message.content or "" -%}
        {%- for call in message.tool_calls -%}
            {%- set call = call.function or call -%}
            {%- set arguments = call.arguments if call.arguments is string else call.arguments | tojson -%}
            {%- set body = '{"name": "' ~ call.name ~ '", "arguments": ' ~ arguments ~ "}" -%}
            {%- set gap = "\\n" if folded.text else "" -%}
            {%- set folded.text = folded.text ~ gap ~ "<tool_call>\\n" ~ body ~ "\\n</tool_call>" -%}
        {%- endfor -%}
        {%- set folded.messages = folded.messages + [{"role": message.role, "content": folded.text}] -%}
    {%- else -%}
        {%- set folded.messages = folded.messages + [message] -%}
    {%- endif -%}
{%- endfor -%}
{%- set messages = folded.messages %}
"""

_MARK_REPLIES = """\
{#- Print the model's own template, with each reply marked for the loss. -#}
{%- set whole = own_template(messages, add_generation_prompt) -%}
{%- set printed = namespace(length=0) -%}
{%- for message in messages -%}
    {%- if message.role == "assistant" and not loop.first -%}
        {%- set prompt = own_template(messages[:loop.index0], true) -%}
        {%- set turn = own_template(messages[:loop.index], false) -%}
        {%- if whole.startswith(prompt) and whole.startswith(turn) -%}
            {{- whole[printed.length:prompt | length] -}}
            {%- generation -%}{{- turn[prompt | length:] -}}{%- endgeneration -%}
            {%- set printed.length = [prompt | length, turn | length] | max -%}
        {%- endif -%}
    {%- endif -%}
{%- endfor -%}
{{- whole[printed.length:] -}}
"""


def giving_ids(template: str) -> str:
    """For a template that needs an id on each call, such as Mistral Nemo's. TRL's calls have none."""
    return _GIVE_IDS + template


def printing_calls(template: str) -> str:
    """For a template that shows tools but not calls, such as SmolLM3's. They are printed in `<tool_call>` tags."""
    return _PRINT_CALLS + template


def marking_replies(template: str) -> str:
    """With the `{% generation %}` marks that keep all but the assistant's tokens out of a loss.

    A reply is what its turn adds to the prompt before it, so the template must never rewrite earlier turns.
    """
    body = template.removesuffix("\n")  # As Jinja does at the end of a template.
    return f"{{% macro own_template(messages, add_generation_prompt) %}}\n{body}{{% endmacro %}}\n{_MARK_REPLIES}"
