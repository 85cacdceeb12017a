"""A whole draft, in which every tool has been tried."""

from collections import Counter
from typing import Any

from orgos_env.domains.errors import DomainError
from orgos_env.domains.files.building import build_domain
from orgos_env.domains.files.reading import parse
from orgos_env.domains.spec import FORMAT, SIZE_LIMIT, TABLE_LIMIT, VERB_LIMIT
from orgos_env.toollist import ToolList
from orgos_env.toollist.meaning.roles import SCOPES
from orgos_env.toollist.reading.entries import LeftOut
from orgos_env.toollist.tool import KnownTool
from tool_envs.drafting.fields import Keys, Unplaced, name_from, samples
from tool_envs.drafting.placing import ToolPlacement
from tool_envs.drafting.toml import as_toml

_HEADER = """\
# A first draft, guessed from the tools' names. docs/domains.md and docs/own_api.md explain every key.
# Correct `about`, each table's `ids` and `fields`, and each verb's `sets` and `says`. Then run `orgos check`.
# An argument's `is` says what it stands for. With `is = false` it is shown, but not simulated.
"""
_STYLE = {"naming": "verb_noun", "results": "objects", "money": "decimal", "dates": "iso"}
_SOME_FIELD = {"status": {"type": "choice", "of": ["active", "paused", "archived"]}}
_LABELS, _FEWEST_LABELS = ("name", "title", "subject", "email"), 10


class DomainDraft:
    """
    Attributes:
        unplaced: The tools that it does without, each with the reason.
    """

    def __init__(self, name: str, tools: ToolList) -> None:
        self._name, self._constants = name, _constants(tools)
        self._tables: dict[str, Keys] = {}
        self._verbs: dict[str, Keys] = {}
        self.placed, self.unplaced = list[str](), [*tools.left_out]
        for tool in sorted(tools.tools, key=_turn):
            try:
                self._place(tool)
            except Unplaced as reason:
                self.unplaced.append(LeftOut(tool.name, str(reason)))

    def text(self) -> str:
        return self._text(self._tables, self._verbs)

    def _place(self, tool: KnownTool) -> None:
        placing = ToolPlacement(tool, self._tables, self._constants)
        tables, verb = placing.tables, {}
        # Those that are placed already need not be tried again.
        alone = {name: table | {"list": False, "read": False} for name, table in tables.items()}
        if placing.kind == "verb":
            name = name_from([tool.name])
            if name in self._verbs:
                name = name_from([name[:30], str(len(self._verbs))])
            verb[name] = placing.keys
        else:
            tables[placing.table][placing.kind] = alone[placing.table][placing.kind] = placing.keys
        verbs = self._verbs | verb
        if len(tables) > TABLE_LIMIT or len(verbs) > VERB_LIMIT:
            raise Unplaced(f"A file has room for {TABLE_LIMIT} tables and {VERB_LIMIT} verbs.")
        if len(self._text(tables, verbs)) > SIZE_LIMIT:
            raise Unplaced(f"A file has room for {SIZE_LIMIT // 1024} KiB.")
        try:
            build_domain(parse(self._text(alone, verb)))
        except DomainError as error:
            raise Unplaced(f"Its draft was refused at {error}") from None
        self._tables, self._verbs = tables, verbs
        self.placed.append(tool.name)

    def _text(self, tables: dict[str, Keys], verbs: dict[str, Keys]) -> str:
        top = {"format": FORMAT, "name": self._name, "about": "a company", "style": _STYLE}
        whole = {name: self._completed(table) for name, table in tables.items()}
        return _HEADER + as_toml(
            top | {"constants": self._constants or None, "tables": whole, "verbs": verbs}
        )

    def _completed(self, table: Keys) -> Keys:
        """With a guess at what no tool has told."""
        fields = table["fields"] or _SOME_FIELD
        labels = [name for name in _LABELS if name in fields and _can_label(fields[name])]
        label = {"label": labels[0]} if labels else {}
        return {"app": self._name, "ids": "{digits:6}", **label, **table, "fields": fields}


def _turn(tool: KnownTool) -> tuple[int, ...]:
    """Writes tell most about the fields. Of a table's lists, the one that requires least is of most use."""
    return tool.reads, tool.reads * sum(slot.required for slot in tool.slots if slot.role.key not in SCOPES)


def _can_label(field: Keys) -> bool:
    is_varied = field["type"] == "text" and len(field["of"]) >= _FEWEST_LABELS
    return is_varied or field["type"] in ("person", "company", "email")


def _constants(tools: ToolList) -> dict[str, Any]:
    """The places that most tools require, such as an owner and a repository."""
    scopes = [
        (tool, slot)
        for tool in tools.tools
        for slot in tool.slots
        if slot.required and slot.role.key in SCOPES and not slot.listing
    ]
    counts = Counter(slot.name for _, slot in scopes)
    common = {slot.name: (tool, slot) for tool, slot in scopes if 2 * counts[slot.name] > len(tools.tools)}
    return {name: samples(tool.jobs[0], slot)[0] for name, (tool, slot) in common.items()}
