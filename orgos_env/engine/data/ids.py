"""What the ids of a kind of record look like."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from orgos_env.core import Draw


class Ids:
    """A prefix and four digits, in any letter case. A subclass may give them another form.

    Attributes:
        shape: How an error message describes them.
        unused: One that is never drawn.
        pattern: What finds them in a text.
        kind: Their type in a call or a result. A record always holds text.
        order: The key to sort them by, unless that is their text.
        stands_alone: Whether one is known for an id in a sentence, with no noun before it.
    """

    kind: type = str
    order: Callable[[str], Any] | None = None
    stands_alone = True

    def __init__(self, prefix: str) -> None:
        self.name, self.shape, self.unused = prefix, f"{prefix}-NNNN", f"{prefix}-0000"

    @property
    def pattern(self) -> str:
        return rf"\b{re.escape(self.name)}-\d{{4}}\b"

    def one(self, draw: Draw) -> str:
        return f"{self.name}-{draw.integer(1000, 9999)}"

    def some(self, count: int, draw: Draw, taken: Iterable[str] = ()) -> list[str]:
        """Different ones, and none that other kinds have `taken`. A prefix sees to that by itself."""
        return [f"{self.name}-{number}" for number in draw.sample(range(1000, 10000), count)]

    def read(self, sent: Any) -> str:
        """As a record holds it."""
        return str(sent).upper()
