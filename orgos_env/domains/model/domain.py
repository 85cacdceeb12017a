"""Verbs with their occasions and rules, lookups, and the domain that holds them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from orgos_env.domains.model.condition import Condition, Layer
from orgos_env.domains.model.english import plain, stems
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.formula import Formula
from orgos_env.domains.model.option import NO_OPTIONS, Option, Options
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.style import Style
from orgos_env.domains.model.table import Caching, Facet, Naming, Table
from orgos_env.domains.model.tool import OwnTool
from orgos_env.domains.model.wording import Wording

_ENDING = re.compile(
    r"(?i)(?<![a-z])(cancel|void|delete|waive|remove|withdraw|reject|revoke|archive|refund|retire|discard|scrap|decline"
    r"|drop|dump|terminate|retract|decommission|write_off|abandon)"
)
_HALT = re.compile(
    r"(?i)(?<![a-z])(abort|block|close|condemn|defer|denied|disabl|disallow|discharg|dismiss|dispos|disput|drain|freez"
    r"|frozen|ground|held|hold|isolat|lock|lost|mute|pause|postpon|pull|quarantin|read_only|recall|return|revert|shut"
    r"|spike|stood_down|stop|suspend|trash|withh)"
)


class Effect(NamedTuple):
    """What a verb does to a field: of its record, or of a linked one.

    Attributes:
        value: A fixed one, or a `Formula`.
        sign: 1 if the value is added, -1 if it is taken away, and 0 if it replaces what was there.
    """

    target: Facet
    value: Any
    sign: int = 0

    @property
    def fixed(self) -> bool:
        return not self.sign and not isinstance(self.value, Formula)


class Prohibition(NamedTuple):
    """A rule that forbids a verb where its first layer holds. Each further layer is an exception to the one before.

    Attributes:
        fewest: How many of the layers every edition has. Without its exception, an author's rule is another rule.
    """

    layers: Sequence[Layer]
    why: str = ""
    fewest: int = 1


class Prerequisite(NamedTuple):
    """A rule that requires another verb `first`: on the same record, or on the one that `link` leads to.

    Attributes:
        values: What is true of the arguments of that first call.
    """

    first: "Verb"
    link: Facet | None
    when: Layer
    values: Layer = ()
    why: str = ""


class Standard(NamedTuple):
    """A rule that gives an argument a value for each of those of a `key`."""

    field: Field
    key: Facet
    why: str = ""


class Consultation(NamedTuple):
    """An argument's value as a lookup gives it. The request states those of its arguments that are not `passed`."""

    lookup: "Lookup"
    passed: Mapping[str, Formula]


@dataclass(eq=False)
class Ask:
    """One way to put an occasion into words.

    Attributes:
        namings: How its placeholders pick records: the verb's own under `SUBJECT`, and others by their arguments.
        implied: The arguments that it conveys without a placeholder of their own.
        figures: The placeholders whose values go into a formula or a lookup.
        mine: Where a customer speaks, which of the records is theirs.
    """

    wording: Wording
    namings: Mapping[str, Naming]
    implied: frozenset[str]
    figures: Mapping[str, Field]
    mine: str | None


class Fork(NamedTuple):
    """The verb is wanted if the `test` holds, and else the `other` one. `name` is the test's placeholder."""

    test: Condition
    name: str
    other: "Verb"


@dataclass(eq=False)
class Occasion:
    """A situation in which someone wants a verb.

    Attributes:
        when: What is then true of the record and the arguments.
        uses: The arguments that follow from something else, and `figures` the drawn numbers in their formulas.
    """

    when: Layer = ()
    uses: Mapping[str, Formula | Consultation] = field(default_factory=dict)
    figures: Mapping[str, Field] = field(default_factory=dict)
    fork: Fork | None = None
    staff: Sequence[Ask] = ()
    customer: Sequence[Ask] = ()
    sweep: Sequence[Ask] = ()


Way = Literal["value", "count", "sum", "ids"]


class Question(NamedTuple):
    """It asks for a field of one record, or for the number, a total or the ids of several."""

    table: Table
    way: Way
    field: Field | None
    when: Layer
    ask: Ask


@dataclass(eq=False, repr=False, kw_only=True, slots=True)
class Operation(Caching):
    """What a verb and a lookup share.

    Attributes:
        takes: Its arguments, apart from the record that it works on and its `options`.
        optional: The names of those that may be left out.
        tool: Its own form in the API, if the file gives one.
    """

    name: str
    app: str
    does: str
    takes: Mapping[str, Field]
    optional: frozenset[str] = frozenset()
    options: Sequence[Option] = ()
    says: Sequence[Wording]
    tool: OwnTool | None = None

    @cached_property
    def required(self) -> Mapping[str, Field]:
        return {name: field for name, field in self.takes.items() if name not in self.optional}

    @cached_property
    def droppable(self) -> Sequence[Field]:
        """The required arguments that some wording can do without."""
        fixed = frozenset.intersection(*(wording.fixed for wording in self.says))
        return [field for name, field in self.required.items() if name not in fixed]

    @cached_property
    def own_words(self) -> set[str]:
        return stems(f"{plain(self.name)} {self.does}")

    def key(self, argument: Field) -> str:
        """What its tool calls an argument."""
        return self.tool.names[argument.key] if self.tool else argument.key

    def encode(
        self, record_id: str | None, values: Mapping[str, Any], today: int, options: Options = NO_OPTIONS
    ) -> dict[str, Any]:
        """A call's values as the API takes them, by their keys."""
        sent = {self.takes[name].key: self.takes[name].encode(each, today) for name, each in values.items()}
        sent |= {each.field.key: each.field.encode(value, today) for each, value in options.items()}
        if isinstance(self, Verb) and record_id:
            sent[self.table.key] = self.table.ids.kind(record_id)
        return sent

    def adds_to(self, argument: Field) -> bool:
        """Whether this argument is added to a field, and does not replace it."""
        return False

    def title(self, argument: Field) -> str:
        """What a sentence calls an argument."""
        added = self.adds_to(argument)
        if added and argument.ranked and not argument.title.startswith("number of "):
            return f"increase in {argument.title}"
        return f"{argument.title} to add" if added else argument.title


@dataclass(eq=False, repr=False, kw_only=True, slots=True)
class Verb(Operation):
    """
    Attributes:
        occasions: When it is wanted. With none, that is whenever it can be done.
        prohibitions, prerequisites, standards: Its rules, of which an episode puts some in force.
    """

    table: Table
    creates: bool = False
    effects: Sequence[Effect] = ()
    adds: Field | None = None
    only_if: Mapping[Field, tuple[Any, ...]] = field(default_factory=dict)
    occasions: Sequence[Occasion] = ()
    prohibitions: Sequence[Prohibition] = ()
    prerequisites: Sequence[Prerequisite] = ()
    standards: Sequence[Standard] = ()

    def adds_to(self, argument: Field) -> bool:
        return self.adds is not None and self.adds.name == argument.name

    @cached_property
    def sets(self) -> Mapping[Field, Any]:
        """The fixed values that it gives its own record."""
        return {each.target.field: each.value for each in self.effects if each.fixed and not each.target.via}

    @cached_property
    def ends(self) -> bool:
        """Whether it calls a record off, going by its name or its first word."""
        return not self.creates and bool(_ENDING.search(self.name) or _ENDING.match(self.does))

    @cached_property
    def halts(self) -> bool:
        """Whether it calls a record off or holds it up, going by its name and what it sets."""
        words = (field.name if value is True else str(value) for field, value in self.sets.items())
        alters = not self.creates and (self.sets or isinstance(self.adds, Day))
        return self.ends or bool(alters and _HALT.search(" ".join([self.name, *words])))

    @cached_property
    def changes(self) -> frozenset[Field]:
        """The fields that it writes, in any record."""
        taken = (self.table.fields[name] for name in self.takes)
        return frozenset([*taken, *(each.target.field for each in self.effects)])

    @cached_property
    def graded(self) -> Sequence[Field]:
        """The graded fields that it gives a value, in their table's order."""
        graded = [each for each in self.table.fields.values() if each.graded]
        return [each for each in graded if self.creates or each in self.changes]


@dataclass(eq=False, repr=False, kw_only=True, slots=True)
class Lookup(Operation):
    """
    Attributes:
        near_misses: What may be asked in its words, and no tool answers. These have no name.
    """

    defaults: Mapping[str, Any]
    gives: Field
    formula: Formula | None = None
    near_misses: Sequence["Lookup"] = ()


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Domain(Caching):
    """
    Attributes:
        verbs, lookups: Those that are on offer as tools.
        visible: The tables whose list and read tools are on offer.
        impossible: What may be asked for, and no verb does. These have no name.
        withheld: In a part of a domain, the work that only other parts have a tool for.
    """

    name: str
    about: str
    held_out: bool
    digest: str
    style: Style
    tables: Sequence[Table]
    visible: Sequence[Table]
    verbs: Sequence[Verb]
    lookups: Sequence[Lookup]
    impossible: Sequence[Verb]
    questions: Sequence[Question]
    withheld: Sequence[Verb | Lookup] = ()

    @cached_property
    def requestable(self) -> Sequence[Verb]:
        """The verbs that change something graded, or stand for what no tool does."""
        return [verb for verb in self.verbs if verb.creates or verb.graded or not verb.name]

    @cached_property
    def customers(self) -> Table | None:
        """The table of those outside the business who may write in."""
        return next((table for table in self.tables if table.customer == ()), None)
