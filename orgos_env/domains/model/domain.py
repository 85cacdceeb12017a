"""Tables, verbs, lookups and the domain that holds them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from orgos_env.domains.model.english import plain, sounds_standard
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import Option
from orgos_env.domains.model.quantities import Day, Money, Quantity
from orgos_env.domains.model.several import Tags
from orgos_env.domains.model.style import Style
from orgos_env.domains.model.wording import Wording
from orgos_env.domains.model.words import Choice
from orgos_env.domains.spec import FieldSpec

PAGE = 10
_ENDING = re.compile(
    r"(?i)(?<![a-z])(cancel|void|delete|waive|remove|withdraw|reject|revoke|archive|refund|retire|discard|scrap|decline"
    r"|drop|dump|terminate|retract|decommission|write_off|abandon)"
)


class _Caching:
    """It gives cached properties a `__dict__`. Fields stay in slots, since that would make them slow to read."""


@dataclass(eq=False, repr=False, slots=True)
class Table(_Caching):
    """A kind of record. A record is a named tuple of `kind`: its id, and then its fields.

    Attributes:
        key: The name of its id in the API.
        columns: The fields that lists show.
        filters: Those that a list can be narrowed by.
        endings: The values that mark a record as called off, so that nobody would ask for more work on it.
    """

    name: str
    app: str
    prefix: str
    rows: int
    noun: str
    plural: str
    key: str
    kind: Any = None
    fields: dict[str, Field] = field(default_factory=dict)
    label: Field | None = None
    columns: Sequence[Field] = ()
    filters: Sequence[Field] = ()
    endings: dict[Field, set[Any]] = field(default_factory=dict)

    @cached_property
    def searched(self) -> Sequence[Field]:
        return [each for each in self.columns if each.searchable]

    @cached_property
    def links(self) -> Sequence["Link"]:
        return [each for each in self.fields.values() if isinstance(each, Link)]

    def twins(self, link: Field) -> Sequence["Link"]:
        """A link's fellows that lead to the same table."""
        if not isinstance(link, Link):
            return ()
        return [each for each in self.links if each.to is link.to and each is not link]

    @cached_property
    def governed(self) -> Sequence[Field]:
        return [each for each in self.fields.values() if each.governor]

    @cached_property
    def owner(self) -> Field | None:
        """Its label, if that names someone whose email addresses follow from it."""
        return self.label if self.label and self.label.spec.type in ("person", "company") else None

    @cached_property
    def note(self) -> Field | None:
        return next((each for each in self.fields.values() if not each.graded), None)


class Link(Field):
    """Another record's id."""

    filterable = True
    suffix = "id"
    to: Table

    @classmethod
    @cache
    def of(cls, table: Table, style: Style) -> "Link":
        """For an answer that is an id."""
        self = cls("id", FieldSpec(type="link", to=table.name), style)
        self.to = table
        return self

    @cached_property
    def pool(self) -> Sequence[str]:
        """An id that no record has. Only a world knows the real ones."""
        return (f"{self.to.prefix}-0000",)

    def _name_in_words(self) -> str:
        return plain(self.name).removesuffix(" id")

    def written(self, value: Any) -> Any:
        raise ValueError("A link has no fixed values, since each episode draws its own ids.")

    def decode(self, sent: str, today: int) -> str:
        return sent.upper()


@cache
def is_standard(field: Field) -> bool:
    """Whether a handbook could set it."""
    if not isinstance(field, Choice | Quantity | Tags) or isinstance(field, Day) or field.governor:
        return False
    likely = sounds_standard(field.says, None if isinstance(field, Money) else field.spec.unit)
    return likely if field.spec.standard is None else field.spec.standard


class Facet(NamedTuple):
    """A field of a record, or of one that it links to."""

    via: Link | None
    field: Field


class Effect(NamedTuple):
    """A value that a verb gives a field: of its record, or of the one that a link names after the call."""

    via: Link | None
    field: Field
    value: Any


@dataclass(eq=False, repr=False, kw_only=True, slots=True)
class Operation(_Caching):
    """What a verb and a lookup share.

    Attributes:
        takes: Its arguments, apart from the record that it works on and its `options`.
        optional: The names of those that may be left out.
    """

    name: str
    app: str
    does: str
    takes: Mapping[str, Field]
    optional: frozenset[str] = frozenset()
    options: Sequence[Option] = ()
    says: Sequence[Wording]

    @cached_property
    def required(self) -> Mapping[str, Field]:
        return {name: field for name, field in self.takes.items() if name not in self.optional}

    @cached_property
    def droppable(self) -> Sequence[Field]:
        """The required arguments that some wording can do without."""
        fixed = frozenset.intersection(*(wording.fixed for wording in self.says))
        return [field for name, field in self.required.items() if name not in fixed]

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
        facets: What its rules may test.
        after: The verbs that a rule may require first.
    """

    table: Table
    creates: bool = False
    effects: Sequence[Effect] = ()
    adds: Field | None = None
    only_if: Mapping[Field, tuple[Any, ...]] = field(default_factory=dict)
    facets: Sequence[Facet] = ()
    after: Sequence["Verb"] = ()

    def adds_to(self, argument: Field) -> bool:
        return self.adds is not None and self.adds.name == argument.name

    @cached_property
    def sets(self) -> Mapping[Field, Any]:
        """Its effects on its own record."""
        return {each.field: each.value for each in self.effects if not each.via}

    @cached_property
    def ends(self) -> bool:
        """Whether it calls a record off, going by its name or its first word."""
        return not self.creates and bool(_ENDING.search(self.name) or _ENDING.match(self.does))

    @cached_property
    def changes(self) -> frozenset[Field]:
        """The fields that it writes, in any record."""
        taken = (self.table.fields[name] for name in self.takes)
        return frozenset([*taken, *(each.field for each in self.effects)])

    @cached_property
    def graded(self) -> Sequence[Field]:
        """The graded fields that it gives a value, in their table's order."""
        graded = [each for each in self.table.fields.values() if each.graded]
        return [each for each in graded if self.creates or each in self.changes]


@dataclass(eq=False, repr=False, kw_only=True, slots=True)
class Lookup(Operation):
    defaults: Mapping[str, Any]
    gives: Field


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Domain(_Caching):
    """
    Attributes:
        verbs, lookups: Those that are on offer as tools.
        visible: The tables whose list and read tools are on offer.
        impossible: The changes that no verb makes.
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
    withheld: Sequence[Verb | Lookup] = ()

    @cached_property
    def requestable(self) -> Sequence[Verb]:
        """The verbs that change something graded."""
        return [verb for verb in self.verbs if verb.creates or verb.graded]
