"""A model's thinking, told apart from its reply."""

import re

_TAGS = ("think", "thinking", "thought", "reasoning", "scratchpad", "seed:think", "mm:think")

# What opens a block and what closes it, as regular expressions.
_MARKS = {
    **{f"(?i:<{tag}>)": f"(?i:</{tag}>)" for tag in _TAGS},
    r"\[THINK\]": r"\[/THINK\]",  # Magistral
    "◁think▷": "◁/think▷",  # Kimi
    r"<\|channel>thought": r"<channel\|>",  # Gemma 4
    "<unused94>": "<unused95>",  # MedGemma
    r"<\|START_THINKING\|>": r"<\|END_THINKING\|>",  # Command
    r"<\|begin_of_thought\|>": r"<\|end_of_thought\|>",  # OpenThinker
    r"<\|inner_prefix\|>": r"<\|inner_suffix\|>",  # Apertus
    "Here(?: is|'s) my thought process:": "Here(?: is|'s) my response:",  # Granite 3
    "Here are my reasoning steps:": r"\[BEGIN FINAL RESPONSE\]",  # Apriel
    # gpt-oss, decoded without its special tokens
    r"\Aanalysis(?=[A-Z])": r"assistant(?:final|commentary|(?= to=functions\.))",
}
# These end as any message does, so an end with no opening before it says nothing about thinking.
_CHANNELS = {
    r"<\|channel\|>analysis\s*<\|message\|>": r"<\|end\|>|(?=<\|start\|>|<\|channel\|>)",  # gpt-oss
    r"<\|think\|>": r"<\|end\|>",  # Solar
    r"<\|content_thinking\|>": r"<\|end_message\|>",  # Inkling
    r"to=self<\|message\|>": r"<\|eo[mt]\|>",  # Muse
}

# These are left to `re` to compile on first use, which keeps the import quick.
_BLOCKS = _MARKS | _CHANNELS
_OPENINGS, _ENDS = "|".join(_BLOCKS), "|".join(_MARKS.values())
_QUOTED_VALUE = r'[:,=\[]\s*+"(?:[^"\\]++|\\.)*+"(?=\s*+[,)}\]])'
_ANY_MARK = f"(?=[<\\[◁Hat])(?:{_OPENINGS}|{_ENDS})"
_TOKEN = f"(?s)(?P<opening>{_OPENINGS})|(?P<end>{_ENDS})|{_QUOTED_VALUE}"
_LEFT_OPEN = rf"({_OPENINGS})\s*\Z"


def split_thinking(text: str, prompt: str = "") -> tuple[str, str]:
    """A model's thinking and the rest of its text, without the marks. A text with no marks is left as it is.

    A block that is never closed runs to the end. A closing mark with no opening closes a block that the chat
    template opened. Give the rendered `prompt` if you have it: only it shows such a block that was cut off.
    A mark inside a quoted argument is part of the argument.

    >>> split_thinking("<think>Or not?</think>Yes.")
    ('Or not?', 'Yes.')
    >>> split_thinking("Or n", prompt="<|im_start|>assistant <think> ")
    ('Or n', '')
    """
    if opened := re.search(_LEFT_OPEN, prompt[-100:]):
        text = opened[1] + text
    if not re.search(_ANY_MARK, text):
        return "", text
    thoughts: list[str] = []
    reply: list[str] = []
    start, position, tokens = 0, 0, re.compile(_TOKEN)
    while token := tokens.search(text, position):
        position = token.end()
        if not token.lastgroup:
            continue
        reply.append(text[start : token.start()])
        if token["end"]:
            thoughts += reply
            reply.clear()
        else:
            closing = next(
                end for mark, end in _BLOCKS.items() if re.compile(mark).match(text, token.start())
            )
            end = re.compile(closing).search(text, position)
            stop, position = end.span() if end else (len(text), len(text))
            thoughts.append(text[token.end() : stop])
        start = position
    return "\n".join(filter(None, map(str.strip, thoughts))), "".join([*reply, text[start:]]).strip()
