"""What every reference solution needs: paging, retries, the current field names and the current rules."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from orgos_env.core import Action, Calls, Result, Steps
from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.declining import DeclineRequest
from orgos_env.engine.authoring.names import first_names, renamed
from orgos_env.engine.authoring.remarks import blocker_in
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.data.operations import FieldWrite, Listing

TRANSIENT_ERRORS = ("rate_limited", "unavailable", "timeout", "notice")

Row = dict[str, Any]
"""A record as a result showed it, under its fields' first names."""


class _Blocked(Exception):
    """Ends a solution early. Its arguments are the reason and the record's id."""


class Desk:
    """An agent's working knowledge: what the briefing said, and what results have shown since.

    A workflow's `solve` runs inside `run`, so it uses the fields' first names and meets no faults.

    Attributes:
        limits: The number in each rule, as last heard. Read it after the records, as a notice may change it.
        last_read: It is sent again to learn what became of a write that timed out.
    """

    def __init__(self, apps: Iterable[App], hints: Mapping[str, str], limits: Mapping[Rule, Any]) -> None:
        self.limits = dict(limits)
        self.last_read: Action | None = None
        self._first_names = {app.name: first_names(app) for app in apps}
        self._names: dict[str, dict[str, str]] = {app: {} for app in self._first_names}
        for field, name in hints.items():
            self._learn(field.partition(".")[0], [name])

    def rows(self, listing: Listing) -> Calls[list[Row]]:
        """Every row of a list, once each, from all its pages."""
        rows: dict[str, Row] = {}
        while True:
            page = yield listing
            rows |= {row[0]: dict(zip(page["columns"], row, strict=True)) for row in page["rows"]}
            if "next_offset" not in page:
                return list(rows.values())
            listing = listing.model_copy(update={"offset": page["next_offset"]})

    def one(self, listing: Listing, **values: Any) -> Calls[Row]:
        """The only row of a list that has these values."""
        rows = yield from self.rows(listing)
        matches = [row for row in rows if values.items() <= row.items()]
        if len(matches) != 1:
            raise LookupError(f"{len(matches)} rows of {listing!r} have {values}, where one should.")
        return matches[0]

    def vet(self, subject: Row) -> None:
        """Decline the request, and stop, if the remark on its subject forbids it."""
        if reason := blocker_in(subject.get("remark", "")):
            raise _Blocked(reason, next(iter(subject.values())))

    @staticmethod
    def unstopped(rows: Iterable[Row]) -> list[Row]:
        """The rows whose remark does not forbid work on them."""
        return [row for row in rows if not blocker_in(row.get("remark", ""))]

    def run(self, steps: Steps, request: int = 1) -> Steps:
        """Carry out a solution against the apps as they are."""
        try:
            action = next(steps)
            while True:
                action = steps.send((yield from self._send(action)))
        except StopIteration:
            return
        except _Blocked as blocked:
            reason, record_id = blocked.args
        yield DeclineRequest(reason=reason, record_id=record_id, request=request)

    def _send(self, action: Action) -> Calls[Result]:
        if action.app is None:
            return (yield action)
        result = yield self._current(action.app, action)
        return renamed((yield from self.recover(action, result)), self._first_names[action.app])

    def recover(self, action: Action, result: Result) -> Calls[Result]:
        """See a call through any fault or renaming, given its first result."""
        app = str(action.app)
        while True:
            sent = self._current(app, action)
            self._hear(app, result)
            if result.get("outcome") == "unknown" and "error" in result and self.last_read:
                reply = (yield from self._send(self.last_read))["late_replies"][-1]
                if reply["went_through"]:
                    return dict(reply["result"])
            stale = result.get("error") == "unknown_field" and self._current(app, action) != sent
            if not stale and result.get("error") not in TRANSIENT_ERRORS:
                if action.kind == "read" and "error" not in result:
                    self.last_read = action
                return result
            result = yield self._current(app, action)

    def _current(self, app: str, action: Action) -> Action:
        if not isinstance(action, FieldWrite):
            return action
        return action.model_copy(update={"fields": renamed(action.fields, self._names[app])})

    def _hear(self, app: str, result: Result) -> None:
        self._learn(app, result.get("valid_fields") or result.get("columns") or result)
        for notice in result.get("notices", ()):
            self._learn(app, re.findall(r"is now (\w+)", notice))
            self.limits |= {
                rule: value
                for rule in self.limits
                for value in (rule.options or [rule.changed] if rule.affects else ())
                if rule.wording(value) in notice
            }

    def _learn(self, app: str, names: Iterable[str]) -> None:
        """Recognise fields under new names, as a reader knows that a severity is a priority."""
        known = self._first_names[app]
        self._names[app] |= {known[name]: name for name in names if name in known}
