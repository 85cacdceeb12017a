"""A question: an episode in which `solve` changes nothing, and returns the answer."""

import re
from collections import Counter
from collections.abc import Hashable

from pydantic import Field

from orgos_env.core import Action
from orgos_env.functions.wire import as_data

_NUMBER = re.compile(r"[$€£]?(-?(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?)")
_PLACES = 6
_WORDS = {"true": "yes", "false": "no", "": "none"}


class SubmitAnswer(Action):
    """Answer the request, if it is a question. This ends the episode."""

    kind = "final"

    answer: str = Field(
        description="The value alone: a number, a name, yes or no, a list with commas, or none."
    )


def answer_text(value: object) -> str:
    data = as_data(value)
    items = data if isinstance(data, list) else [data]
    if any(isinstance(item, list | dict) for item in items):
        raise TypeError(
            "solve must return its answer as one value, such as a number or a name, or a list of them."
        )
    texts = (("yes" if item else "no") if isinstance(item, bool) else str(item) for item in items)
    return ", ".join(texts) or "none"


def is_answer(text: str, value: object) -> bool:
    """
    >>> is_answer("$1,250.50", 1250.5), is_answer("b, A.", ["a", "b"]), is_answer("3 or 4", 3)
    (True, True, False)
    """
    if isinstance(as_data(value), list):
        one, two = (Counter(map(_plain, each.strip("[] ").split(","))) for each in (text, answer_text(value)))
        return one == two
    return _plain(text) == _plain(answer_text(value))


def _plain(text: str) -> Hashable:
    text = " ".join(text.casefold().split()).strip("\"'").removesuffix(".")
    if number := _NUMBER.fullmatch(text):
        digits = number[1].replace(",", "")
        return round(float(digits), _PLACES) if "." in digits else int(digits)
    return _WORDS.get(text, text)
