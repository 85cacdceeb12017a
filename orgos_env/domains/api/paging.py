"""The ways to turn a list's pages. None tells how long the list is."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from orgos_env.core import Refusal
from orgos_env.domains.model.table import PAGE
from orgos_env.engine.data.world import Record


class Offset:
    annotation: type = int
    description = "How many to skip."

    def start(self, sent: Any, found: Sequence[Record], table: Sequence[Record], search: str) -> int:
        """Where the page begins, among the records that a `search` has `found` in the whole `table`."""
        if sent < 0:
            raise Refusal("invalid_arguments", "'offset' cannot be negative.")
        return int(sent)

    def following(self, end: int, last: Record, search: str) -> Any:
        """What to send for the page after the record `last`."""
        return end


class PageNumber(Offset):
    description = "The page, from 1."

    def start(self, sent: Any, found: Sequence[Record], table: Sequence[Record], search: str) -> int:
        if sent < 1:
            raise Refusal("invalid_arguments", "'page' starts at 1.")
        return int(sent - 1) * PAGE

    def following(self, end: int, last: Record, search: str) -> Any:
        return end // PAGE + 1


class Cursor(Offset):
    """It marks a record, so it stays right when those before it change."""

    annotation = str
    description = "From the last page. Keep the same filters."

    def start(self, sent: Any, found: Sequence[Record], table: Sequence[Record], search: str) -> int:
        for at, record in enumerate(table, 1):
            if self.following(0, record, search) == sent.lower():
                before = {each[0] for each in table[:at]}
                return sum(each[0] in before for each in found)
        raise Refusal(
            "invalid_arguments", "This cursor is not from a list with these filters and this query."
        )

    def following(self, end: int, last: Record, search: str) -> Any:
        return f"c{zlib.crc32(ascii((last[0], search)).encode()):08x}"


PAGERS: Mapping[str, Offset] = {"offset": Offset(), "page": PageNumber(), "cursor": Cursor()}
"""By the key of the argument that turns the page."""
