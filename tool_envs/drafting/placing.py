"""What one tool is in a domain: a table's list or read, or a verb."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from orgos_env.core.english import one, participle
from orgos_env.core.result import UNSHOWABLE, echo
from orgos_env.core.schemas.forms import members
from orgos_env.domains.model.english import plain
from orgos_env.toollist.meaning.phrases import from_name
from orgos_env.toollist.meaning.roles import DATES
from orgos_env.toollist.meaning.slots import ArgumentSlot, slots_of
from orgos_env.toollist.meaning.words import sentences, stems, words_of
from orgos_env.toollist.tool import KnownTool
from tool_envs.drafting.fields import Keys, Unplaced, field_for, ids_for, is_link, name_from

_ROWS, _LONGEST_SENTENCE = 25, 300
_MAKING = "create add book file invite log make open place post record register request reserve schedule send submit"
_NO_FIELDS = ("unspoken", "page_size", "page", "limit", "offset", "direction", "sort", "fields")


class ToolPlacement:
    """It adds the tool to a copy of the tables so far, or raises `Unplaced`.

    Attributes:
        table: The name of the tool's table, and `kind` whether it is its "list", its "read" or a "verb".
        keys: What the file says of that list, read or verb.
    """

    def __init__(self, tool: KnownTool, tables: Mapping[str, Keys], constants: Mapping[str, Any]) -> None:
        if len(tool.jobs) > 1:
            raise Unplaced(f"It does several things, by its argument {echo(next(iter(tool.jobs[0].fixed)))}.")
        self._tool, self._job, self._constants = tool, tool.jobs[0], constants
        self.tables = {name: table | {"fields": {**table["fields"]}} for name, table in tables.items()}
        self._slots = [slot for slot in tool.slots if slot.name not in constants]
        self._meanings: dict[str, str] = {}
        self._words, self._subject = stems(tool.name), _subject_of(tool)
        if not self._subject:
            raise Unplaced("It does not say what it works on.")
        required = [slot for slot in self._slots if slot.required]
        ids = [slot for slot in required if is_link(slot) and not slot.listing]
        if not tool.reads:
            self.kind, self.keys = "verb", self._verb(ids)
        elif self._job.lists:
            self.kind, self.keys = "list", self._list()
        elif len(required) == len(ids) == 1 and self._is_subject(ids[0]):
            self.kind, self.keys = "read", self._read(ids[0])
        else:
            raise Unplaced("It gives neither a list nor one record by its id. It could be a lookup.")

    def _thing(self, slot: ArgumentSlot) -> list[str]:
        """The words for what an id names."""
        is_in_name = slot.noun and slot.words[1:] and not slot.lead
        return stems(" ".join(slot.words[:-1]) if is_in_name else slot.noun) or self._subject

    def _is_subject(self, slot: ArgumentSlot) -> bool:
        return self._thing(slot)[-1] == self._subject[-1]

    def _table(self, words: Sequence[str], slot: ArgumentSlot | None = None, lacking: str = "") -> str:
        """The table of pending orders is that of orders, if there is one, and it is `lacking` a list or a read."""
        names = [name_from(words[at:]) for at in range(len(words))]
        if taken := self.tables.get(names[0], {}).get(lacking):
            raise Unplaced(f"{echo(taken['name'])} does much the same, and a table has one such tool.")
        known = (name for name in names if name in self.tables and not self.tables[name].get(lacking))
        name = next(known, names[0])
        table = self.tables.setdefault(name, {"rows": _ROWS, "list": False, "read": False, "fields": {}})
        if slot and "ids" not in table:
            table["ids"] = ids_for(self._job, slot)
        return name

    def _linked(self, slot: ArgumentSlot) -> str:
        return self._table(self._thing(slot), slot)

    def _field(self, slot: ArgumentSlot) -> str:
        """Tools share a field if they agree on its type."""
        field, fields = field_for(self._job, slot, self._linked), self.tables[self.table]["fields"]
        is_one_id = field["type"] == "link" and slot.words[1:]
        name = name_from(slot.words[:-1] if is_one_id else [slot.name])
        field |= {"says": " ".join(words_of(name))} if not name.islower() else {}
        while not _agree(fields.setdefault(name, field), field):
            name = name_from(["other", name[-30:]] if len(name) < 30 else [name[:30], str(len(fields))])
        return name

    def _take(self, slot: ArgumentSlot) -> None:
        """An optional parameter that no field can hold is not simulated."""
        if slot.required:
            self._meanings[slot.name] = self._field(slot)
        elif slot.role.key not in _NO_FIELDS and not (is_link(slot) and not slot.noun):
            with suppress(Unplaced):
                self._meanings[slot.name] = self._field(slot)

    def _read(self, slot: ArgumentSlot) -> Keys:
        self.table, self._meanings[slot.name] = self._table(self._subject, slot, "read"), "it"
        for member in slots_of(self._tool.output, self._subject, {}):
            if not (is_link(member) or member.listing or member.name in self.tables[self.table]["fields"]):
                with suppress(Unplaced):
                    self._field(member)
        return self._shown()

    def _list(self) -> Keys:
        self.table = self._table(self._subject, lacking="list")
        for slot in self._slots:
            is_cursor = slot.role.key == "unspoken" and "cursor" in f"{slot.name} {slot.description}".lower()
            meaning, taken = "cursor" if is_cursor else slot.role.key, {*self._meanings.values()}
            turns = {"page", "offset", "cursor"}
            if meaning in ({"query"} - taken) | (turns if turns.isdisjoint(taken) else set()):
                self._meanings[slot.name] = meaning
            elif self._is_filter(slot):
                self._take(slot)
            elif slot.required:
                raise Unplaced(f"It requires {echo(slot.name)}, by which no list can be filtered.")
        return self._shown()

    def _is_filter(self, slot: ArgumentSlot) -> bool:
        """An optional text may mean anything, unless a write has shown it to be a field."""
        if slot.listing or slot.role.key in DATES:
            return False
        known = self.tables[self.table]["fields"].get(slot.name)
        if known and "enum" in slot.form and not {*known.get("of", ())} <= {*slot.form["enum"]}:
            return False  # A second field of that name would not follow the writes to the first.
        is_known = slot.required or bool(known)
        return (
            is_link(slot)
            or "enum" in slot.form
            or (is_known and slot.form.get("type") in ("string", "boolean"))
        )

    def _verb(self, ids: Sequence[ArgumentSlot]) -> Keys:
        phrase = self._job.phrase
        makes = phrase.verb in _MAKING.split() and not any(map(self._is_subject, ids))
        if makes or phrase.kind == "create":
            record, self.table = None, self._table(self._subject)
        elif ids:
            record = min(
                ids, key=lambda slot: [*self._words, self._thing(slot)[-1]].index(self._thing(slot)[-1])
            )
            self.table = self._linked(record)
        else:
            raise Unplaced("It neither makes a record nor requires the id of one.")
        slots = sorted(
            (slot for slot in self._slots if slot is not record), key=lambda slot: not slot.required
        )
        for slot in slots:
            self._take(slot)
        takes = {self._meanings[slot.name]: slot.required for slot in slots if slot.name in self._meanings}
        sentence = UNSHOWABLE.sub("", next(iter(sentences(self._tool.schema.description)), ""))
        keys: Keys = {
            "does": sentence[:_LONGEST_SENTENCE].strip() or plain(name_from([self._tool.name])),
            "on" if record else "creates": self.table,
            "takes": [name if required else f"{name}?" for name, required in takes.items()] or None,
        }
        order = f"{phrase.verb} {one(plain(self.table))}"
        if record:
            order, effect = self._effect(record, bool(takes))
            keys |= effect
        return keys | {"says": [order + self._stating([*takes])], "tool": self._shown()}

    def _effect(self, record: ArgumentSlot, takes_values: bool) -> tuple[str, Keys]:
        """How it is asked for, and what it sets. One that does more than give values marks the record."""
        self._meanings[record.name] = "it"
        phrase, is_whole = self._job.phrase, self._is_subject(record)
        named = from_name(self._tool.name) or phrase
        if takes_values and (phrase.kind in ("update", "add") or named.kind == "update"):
            return "update {it}", {}
        part = [] if is_whole else self._subject
        done = name_from([*part, participle(phrase.verb)])
        self.tables[self.table]["fields"].setdefault(done, {"type": "flag"})
        order = f"{phrase.verb} the {' '.join(part)} of {{it}}" if part else f"{phrase.verb} {{it}}"
        return order, {"sets": {done: True}, "only_if": None if takes_values else {done: False}}

    def _stating(self, names: Sequence[str]) -> str:
        """A flag among other values, and any value after the third, is left to a sentence of its own."""
        fields, parts = self.tables[self.table]["fields"], list[str]()
        for name in [name for name in names if fields[name]["type"] != "flag" or not names[1:]][:3]:
            words, item = " ".join(words_of(name)), fields[name].get("of")
            table = (item if isinstance(item, dict) else fields[name]).get("to")
            names_itself = table and stems(words.removesuffix(" ids")) == stems(table)
            value = f"{{{name}}}" if names_itself else f"{{{name}}} as the {words}"
            parts.append(f"[{' and' if parts else ' with'} {value}]")
        return "".join(parts)

    def _shown(self) -> Keys:
        parameters, arguments = self._tool.schema.parameters, {}
        for name, schema in members(parameters).items():
            meaning = {} if name in self._constants else {"is": self._meanings.get(name, False)}
            arguments[name] = meaning | (schema if isinstance(schema, dict) else {})
        rest = {key: each for key, each in parameters.items() if key not in ("type", "properties", "$defs")}
        if arguments.keys() & self._constants.keys():
            rest.setdefault("required", [])
        tool = {"name": self._tool.name, "description": self._tool.schema.description}
        return tool | {"parameters": rest or None, "arguments": arguments}


def _subject_of(tool: KnownTool) -> list[str]:
    """The words for what it is about, as far as its name has them."""
    described, words = tool.jobs[0].phrase.subject.stems, stems(tool.name)
    if described and described[-1] in words:
        return [word for word in described if word in words]
    named = from_name(tool.name)
    return (named and named.subject.stems) or described


def _agree(known: Keys, field: Keys) -> bool:
    if known["type"] == "choice" and field["type"] in ("choice", "text"):
        return field["type"] == "text" or {*known["of"]} <= {*field["of"]}
    is_plain = known["type"] not in ("link", "list", "tags")
    return known["type"] == field["type"] and (is_plain or known == field)
