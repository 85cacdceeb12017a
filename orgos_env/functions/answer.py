"""What `solve` returns, which the agent must tell."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from pydantic import Field

from orgos_env.core import Action
from orgos_env.core.answers import AnyOrder, states
from orgos_env.core.answers.words import phrase
from orgos_env.functions.aliases import Aliases, swapped
from orgos_env.functions.data import as_data

_ADMISSION = re.compile(
    r"(sorry )?(i )?(((do|can|could)( ?not|n? t)|((am|m|was) )?unable to) (know|tell|say|find|determine|answer)"
    r"( it| that| out| answer)?|(have )?no idea|(am |m )?not sure)"
)


class SubmitAnswer(Action):
    """Give the answer, if the request asks for one. This ends the episode, so make any changes first."""

    kind = "final"

    answer: str = Field(
        description="The value alone: a number, a name, yes or no, a list with commas, or none."
    )


def claims_nothing(text: str) -> bool:
    """Whether a text is empty or admits to having no answer, and slips in no guess."""
    return not text.strip() or bool(_ADMISSION.fullmatch(" ".join(phrase(text))))


def items_of(returned: Any) -> list[Any]:
    """An answer's one value or several, as JSON data. A decimal stays a number."""
    parts = returned if isinstance(returned, Sequence | set | frozenset) else [returned]
    decimals = {str(part): part for part in parts if isinstance(part, Decimal)}
    data = as_data(returned)
    items = data if isinstance(data, list) else [] if data == "" else [data]
    return [decimals.get(item, item) if isinstance(item, str) else item for item in items]


class RightAnswer:
    """
    Args:
        pools: The values of each field in the state. Those beside the right one are the wrong ones.
    """

    def __init__(self, returned: Any, aliases: Aliases, request: str, pools: Iterable[list[object]]) -> None:
        self.items = swapped(items_of(returned), aliases)
        if any(isinstance(item, list | dict) for item in self.items):
            raise TypeError(
                "solve must return its answer as one value, such as a number or a name, or a list of them."
            )
        self.text = ", ".join(map(_written, self.items)) or "none"
        self.value = self.items if isinstance(returned, tuple) else AnyOrder(self.items)
        self._request, texts = request, {item for item in self.items if isinstance(item, str)}
        self.rivals: list[Any] = [value for pool in pools if not texts.isdisjoint(pool) for value in pool]

    def is_stated(self, text: str) -> bool:
        return text == self.text or states(text, self.value, rivals=self.rivals, context=self._request)


def _written(item: object) -> str:
    """
    >>> [_written(item) for item in (True, 0.00005, 0.1 + 0.2)]
    ['yes', '0.00005', '0.3']
    """
    if isinstance(item, bool):
        return "yes" if item else "no"
    number = Decimal(f"{item:.15g}") if isinstance(item, float) else item
    return f"{number:f}" if isinstance(number, Decimal) else str(item)
