"""Finding the parser for a chat template that TRL does not know, from what the template prints."""

import re
from collections.abc import Iterator
from contextlib import suppress
from os.path import commonprefix
from typing import Any, NamedTuple

from tool_envs.models.formats import THINKING, ResponseTemplate, calls_field, known_parsers
from tool_envs.models.rendering import ANSWER, QUESTION, if_printable, render
from tool_envs.models.wrapping import CALL_ID

_LOOK = {"type": "function", "function": {"name": "look", "arguments": {"place": "here"}}}
_WAIT = {"type": "function", "function": {"name": "wait", "arguments": {"place": "here"}}}
CALL: dict[str, Any] = {"role": "assistant", "content": "", "tool_calls": [_LOOK]}
RESULT: dict[str, Any] = {"role": "tool", "name": "look", "content": "Nothing."}
_TWO_CALLS = CALL | {"tool_calls": [_LOOK, _WAIT]}
_HISTORY = [QUESTION, CALL, RESULT]
_NAME = r"[\w.:-]+"
_JSON = re.compile(r'\{\s*"place":\s*"here"\s*\}')
_TAGGED = re.compile(r"(?P<open><[^<>]*)place[^<>]*>\s*here\s*(?P<close><[^<>]*>)")


class _Printed(NamedTuple):
    """What a template prints. The replies follow `prompt`, which holds an earlier call and its result."""

    prompt: str
    openings: tuple[str, ...]
    """What stands just before a reply."""
    answer: str
    call: str
    two_calls: str
    """Empty if the template takes one call to a turn."""


def derive_parser(tokenizer: Any, trl: Any) -> ResponseTemplate | None:
    """A parser that reads back the calls and the answer that the template prints."""
    with if_printable():
        printed = _print(tokenizer)
        return next((each for each in _candidates(printed, trl) if _reads(each, printed, tokenizer)), None)
    return None


def shows_two_calls(tokenizer: Any) -> bool:
    with if_printable():
        return "wait" in render(tokenizer, [QUESTION, _TWO_CALLS]).rpartition(QUESTION["content"])[2]
    return False


def _print(tokenizer: Any) -> _Printed:
    def after(history: list[dict[str, Any]], *messages: dict[str, Any], **options: Any) -> str:
        return render(tokenizer, [*history, *messages], **options).rpartition(history[-1]["content"])[2]

    def lead_in(history: list[dict[str, Any]]) -> str:
        """What a prompt and a finished reply both have after the last message, short of any thinking."""
        prompted = after(history, add_generation_prompt=True).partition("<think>")[0]
        return commonprefix([prompted, after(history, ANSWER)])  # noqa: RUF071  They are not paths.

    def opening(history: list[dict[str, Any]]) -> str:
        return lead_in(history).removeprefix(after(history)) or lead_in(history)

    def reply(message: dict[str, Any]) -> str:
        return after(_HISTORY, message).removeprefix(lead_in(_HISTORY))

    return _Printed(
        prompt=render(tokenizer, _HISTORY).removesuffix(after(_HISTORY)) + lead_in(_HISTORY),
        openings=tuple(dict.fromkeys([opening([QUESTION]), opening(_HISTORY)])),
        answer=reply(ANSWER),
        call=reply(CALL),
        two_calls=reply(_TWO_CALLS) if shows_two_calls(tokenizer) else "",
    )


def _candidates(printed: _Printed, trl: Any) -> Iterator[ResponseTemplate]:
    """The known formats come first, since they also read the forms that a model writes and no template prints."""
    known = known_parsers(trl)
    yield from (parser for parser in known if _starts_there(parser, printed))
    yield from (_between_own_marks(parser["fields"], printed) for parser in known)
    yield _between_own_marks({"reasoning_content": THINKING, "tool_calls": _own_calls(printed)}, printed)


def _starts_there(parser: ResponseTemplate, printed: _Printed) -> bool:
    anchor = parser.get("start_anchor_pattern") or re.escape(parser["start_anchor"])
    return all(re.search(anchor, opening) for opening in printed.openings)


def _between_own_marks(fields: dict[str, Any], printed: _Printed) -> ResponseTemplate:
    start, _, end = printed.answer.rpartition("</think>")[2].partition(ANSWER["content"])
    content = {"close_pattern": _pattern(end.strip()) + r"\s*", "content": "text"}
    return {
        "defaults": {"role": "assistant"},
        "start_anchor_pattern": "|".join(map(re.escape, printed.openings)),
        "fields": fields | {"content": content | ({"open": start} if start.strip() else {})},
    }


def _own_calls(printed: _Printed) -> dict[str, Any]:
    """The field for any format that prints a name, and then the arguments as JSON or in a tag each."""
    first = _split(printed.call.rpartition("</think>")[2], _LOOK)
    opening, middle, closing = _pattern(first.lead), _pattern(first.middle), _pattern(first.tail) + r"\s*"
    if printed.two_calls:
        between = _pattern(_split(_split(printed.two_calls, _LOOK).tail, _WAIT).lead)
        opening, closing = f"{opening}|{between}", f"{closing}|(?={between}{_NAME}{middle})"
    field = calls_field(f"(?:{opening})(?P<name>{_NAME}){middle}", closing)
    if not (tag := _TAGGED.fullmatch(first.arguments)):
        return field
    pattern = rf"{_pattern(tag['open'])}(?P<key>{_NAME})[^>]*>\s*(?P<value>.*?)\s*{_pattern(tag['close'])}"
    tags = {"tag_pattern": pattern, "value_parser": {"name": "text"}}
    return field | {"content": "xml-inline", "content_args": tags}


class _Call(NamedTuple):
    """A printed call, but for its name, which stands between `lead` and `middle`."""

    lead: str
    middle: str
    arguments: str
    tail: str


def _split(text: str, call: dict[str, Any]) -> _Call:
    lead, _, rest = text.partition(call["function"]["name"])
    if not (arguments := _JSON.search(rest) or _TAGGED.search(rest)):
        raise ValueError("The arguments are neither JSON nor tags.")
    return _Call(lead, rest[: arguments.start()], arguments[0], rest[arguments.end() :])


def _pattern(text: str) -> str:
    """For the text with any spacing, and with any name or id in the place of the probe's."""
    spaced = r"\s*".join(map(re.escape, re.split(r"\s+", text)))
    return spaced.replace(CALL_ID, _NAME).replace("look", _NAME)


def _reads(parser: ResponseTemplate, printed: _Printed, tokenizer: Any) -> bool:
    def parsed(reply: str) -> tuple[str, list[Any]]:
        message = tokenizer.parse_response(reply, parser, prefix=printed.prompt)
        return (message.get("content") or "").strip(), message.get("tool_calls") or []

    with suppress(TypeError, ValueError):
        return (
            parsed(printed.answer) == (ANSWER["content"], [])
            and parsed(printed.call) == ("", [_LOOK])
            and (not printed.two_calls or parsed(printed.two_calls) == ("", [_LOOK, _WAIT]))
        )
    return False
