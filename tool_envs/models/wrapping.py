"""Jinja around a model's own chat template, which adds what training needs and leaves its prompts as they were."""

CALL_ID = "call00000"


def _rewriting(reason: str, body: str) -> str:
    """Jinja that puts, in the place of each `message`, the list that the body leaves in `new.messages`."""
    return (
        f"{{#- {reason} -#}}\n"
        '{%- set new = namespace(all=[], messages=[], calls=[], text="") -%}\n'
        "{%- for message in messages -%}\n"
        f"{{%- set new.messages = [message] -%}}{body}{{%- set new.all = new.all + new.messages -%}}\n"
        "{%- endfor -%}\n"
        "{%- set messages = new.all %}\n"
    )


GIVE_IDS = _rewriting(
    "This template refuses a call or a result that has no id.",
    """
    {%- set new.calls = [] -%}
    {%- for call in message.tool_calls or [] -%}
        {%- set new.calls = new.calls + [dict(call, id=call.id or "CALL_ID")] -%}
    {%- endfor -%}
    {%- set calls = {"tool_calls": new.calls} if new.calls else {} -%}
    {%- set new.messages = [dict(message, tool_call_id=message.tool_call_id or "CALL_ID", **calls)] -%}
    """.replace("CALL_ID", CALL_ID),
)
"""Goes before a template such as Mistral Nemo's. TRL's calls have no ids."""

PRINT_CALLS = _rewriting(
    "This template does not print calls, so they join their message's text.",
    """
    {%- set new.text = message.content or "" -%}
    {%- for call in message.tool_calls or [] -%}
        {%- set call = call.function or call -%}
        {%- set arguments = call.arguments if call.arguments is string else call.arguments | tojson -%}
        {%- set body = '{"name": "' ~ call.name ~ '", "arguments": ' ~ arguments ~ "}" -%}
        {%- set gap = "\\n" if new.text else "" -%}
        {%- set new.text = new.text ~ gap ~ "<tool_call>\\n" ~ body ~ "\\n</tool_call>" -%}
        {%- set new.messages = [{"role": message.role, "content": new.text}] -%}
    {%- endfor -%}
    """,
)
"""Goes before a template such as SmolLM3's."""

SPLIT_CALLS = _rewriting(
    "This template takes one call to a turn, so each further one follows the result of the one before.",
    """
    {%- if message.tool_calls -%}
        {%- set new.messages = [dict(message, tool_calls=message.tool_calls[:1])] -%}
    {%- elif message.role == "tool" and new.calls -%}
        {%- set new.messages = [message, {"role": "assistant", "content": "", "tool_calls": new.calls[:1]}] -%}
    {%- endif -%}
    {%- set new.calls = (new.calls if message.role == "tool" else message.tool_calls or [])[1:] -%}
    """,
)
"""Goes before a template such as Llama 3's, which refuses a second call, or gpt-oss's, which drops it."""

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


def marking_replies(template: str) -> str:
    """With the `{% generation %}` marks that keep all but the assistant's tokens out of a loss.

    A reply is what its turn adds to the prompt before it, so the template must never rewrite earlier turns.
    """
    body = template.removesuffix("\n")  # As Jinja does at the end of a template.
    return f"{{% macro own_template(messages, add_generation_prompt) %}}\n{body}{{% endmacro %}}\n{_MARK_REPLIES}"
