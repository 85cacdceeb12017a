"""Whose fault a failed request is. Servers say so only in words of their own."""

import re
from enum import Enum, auto


class Cause(Enum):
    BROKEN_CALL = auto()
    """The server could not parse what the model wrote."""
    OVERFLOW = auto()
    """The request does not fit the context."""
    NO_TOOLS = auto()
    """The server was not started for tool calls."""
    SETTING = auto()
    """The model does not take one of the request's settings."""
    PASSING = auto()
    """The server's own, and worth another try."""
    LASTING = auto()


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


_WORDS = {
    # First, because these errors quote the model, which may have written any of the later words.
    Cause.BROKEN_CALL: _any_of(
        r"json parser could not parse|json: could not parse after|python-call-list: ",  # transformers serve
        r"failed to parse input at pos|output that does not match the expected|invalid diff:",  # llama.cpp
        r"(error parsing|failed to parse|could not parse|unable to parse) (the )?(tool|function)[ _]call",
        r"tool call parsing failed|XML syntax error|failed to parse XML|expected element type",  # Ollama
        r"invalid character .{1,12} (after (object|array)|in string)",  # Ollama
        r"HarmonyError|tokens remaining in message header|while expecting start token",  # vLLM, SGLang
        r"unexpected EOS while waiting for message header|unknown (role|channel): (?!tool\b|system\b)",
        r"failed to parse generated text|tool_error",  # TGI
        r"tool_use_failed|output_parse_failed|failed_generation",  # Groq
        r"malformed[ _](function|tool)[ _]call|model (produced|generated) invalid",  # Gemini, OpenAI, Bedrock
    ),
    # These may name the context too, though the request would fit it.
    Cause.PASSING: _any_of(
        r"context size has been exceeded",  # llama.cpp, when other requests have filled its cache
        r"out of memory|(failed|unable) to allocate|rate[ _]limit|tokens per (min|day)",
    ),
    Cause.OVERFLOW: _any_of(
        r"context[ _](length|size|window|limit)|max(imum)?[ _]model[ _]len",
        r"(prompt|input|conversation|messages)\b.{0,30} too long|too many (input )?tokens",
        r"token count.{0,30} exceeds|token limit exceeded",
        r"exceeds? (the )?max(imum)?( allowed)?( input| prompt| sequence)? (length|number of tokens)",  # SGLang
        r"max_(new_|completion_)?tokens\W* (is too large|must be at least 1, got -|must be (<=|less than))",
        r"inputs\W* must have less than",  # TGI
        r"maximum prompt length|model token limit|range of input length|reduce the length of the",
    ),
    Cause.NO_TOOLS: _any_of(r"--enable-auto-tool-choice|requires --jinja|does not support tools"),
    Cause.SETTING: _any_of(
        r"unsupported[ _](parameter|value)|unrecognized request argument|does not support thinking",
        r"temperature\W* (is not supported|does not support|is deprecated)",
    ),
}
_REPLY_LIMIT = _any_of(r"max_(new_|completion_)?tokens|(in|for) the (completion|output)|output tokens")
_BUSY = (408, 409, 429, 503, 504)


def cause_of(status: int, text: str) -> Cause:
    if status in _BUSY:
        return Cause.PASSING
    unknown = Cause.PASSING if status >= 500 or status < 300 else Cause.LASTING
    return next((cause for cause, words in _WORDS.items() if words.search(text)), unknown)


def counts_the_reply(overflow: str) -> bool:
    """Whether the server added the room that was asked for the reply to the prompt's length."""
    return bool(_REPLY_LIMIT.search(overflow))
