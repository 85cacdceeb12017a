"""The keys of a domain file, with their limits. The JSON Schema is derived from these classes."""

from datetime import date
from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    JsonValue,
    Tag,
    model_validator,
)

from orgos_env.core.result import UNSHOWABLE
from orgos_env.domains.errors import unknown

FORMAT = 1
SIZE_LIMIT = 256 * 1024
TABLE_LIMIT, VERB_LIMIT = 20, 60
ROW_LIMIT = 1000
FIELD_LIMIT = 30
NAME_LIMIT = 40
EXPRESSION_LIMIT = 400
DEPTH_LIMIT = 16
DAY_LIMIT = 60_000
RECORDS_SIZE_LIMIT, RECORD_LIMIT = 4 * 2**20, 20_000


def _ordered(ends: list[float]) -> list[float]:
    if ends[0] > ends[1]:
        raise ValueError("Give the lower end first.")
    return ends


def one_line(text: str) -> str:
    """A file's text with single spaces. Raises `ValueError` if it cannot be shown."""
    line = " ".join(text.split())
    if found := UNSHOWABLE.search(line):
        raise ValueError(f"It has the control character U+{ord(found[0]):04X}. Remove it.")
    return line


def _printable(text: str) -> str:
    if not (line := one_line(text)):
        raise ValueError("Give text that is not blank.")
    return line


def _identifier(name: str) -> str:
    if not (name.isascii() and name.isidentifier() and name[0].isalpha()):
        raise ValueError(
            "A name has only the letters A to Z, digits and underscores, and starts with a letter. "
            "Other words go in `says`."
        )
    return name


def _beside(file: str) -> str:
    """Whoever loads a domain file from elsewhere should not have it read their other files."""
    path = PureWindowsPath(file)  # It knows both kinds of slash.
    if path.anchor or ".." in path.parts or path.suffix.lower() not in (".csv", ".json"):
        raise ValueError("Name a .csv or .json file in the domain file's folder, or in one below it.")
    return file


Name = Annotated[str, Field(max_length=NAME_LIMIT), AfterValidator(_identifier)]
Phrase = Annotated[str, Field(max_length=120), AfterValidator(_printable)]
RecordsFile = Annotated[Phrase, AfterValidator(_beside)]
Sentence = Annotated[str, Field(max_length=600), AfterValidator(_printable)]
Phrases = Annotated[list[Phrase], Field(min_length=1, max_length=200)]
Expression = Annotated[str, Field(max_length=EXPRESSION_LIMIT), AfterValidator(_printable)]
Sentences = Annotated[list[Sentence], Field(max_length=20)]
Wordings = Annotated[list[Sentence], Field(min_length=1, max_length=20)]
_PAIR = Field(min_length=2, max_length=2)
Range = Annotated[list[Annotated[float, Field(ge=-1e12, le=1e12)]], _PAIR, AfterValidator(_ordered)]
Days = Annotated[list[Annotated[int, Field(ge=-DAY_LIMIT, le=DAY_LIMIT)]], _PAIR, AfterValidator(_ordered)]
Size = Annotated[list[Annotated[int, Field(ge=0, le=20)]], _PAIR, AfterValidator(_ordered)]

# For each type, the keys that it needs and those that it may have besides.
_KEYS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    **dict.fromkeys(("person", "company", "city", "email"), ((), ())),
    **dict.fromkeys(("title", "tags", "text"), (("of",), ())),
    **dict.fromkeys(("count", "money"), (("range",), ("when", "step", "additive", "risky"))),
    "number": (("range",), ("when", "step", "additive", "risky", "fraction")),
    "choice": (("of",), ("ordered", "risky")),
    "date": (("days",), ("when", "risky")),
    "flag": ((), ("words", "risky")),
    "link": (("to",), ("role",)),
    "list": (("of", "size"), ()),
    "object": (("fields",), ()),
    "note": ((), ("of",)),
}
_COMMON = ("type", "says", "with_", "unit", "measure", "standard", "default", "key", "column")
_OF_OPTIONS = ("does", "asks", "affirms")
_SIDES = {"flag": "true or false", "choice": "a list of its values"}


def _item_type(name: str) -> str:
    if name not in _KEYS:
        raise ValueError(
            'Give a list, such as ["open", "closed"], or for a list field the type of its items.'
        )
    return name


def _by_type(value: object) -> str:
    return "[own]" if isinstance(value, str | dict | BaseModel) else "[plain]"


_Own, _Plain = Tag("[own]"), Tag("[plain]")
_Numbers = Annotated[list[Annotated[int, Field(ge=1, le=10**15)]], _PAIR, AfterValidator(_ordered)]
IdForm = Annotated[Annotated[Phrase, _Own] | Annotated[_Numbers, _Plain], Discriminator(_by_type)]
Constant = Annotated[Annotated[Phrase, _Own] | Annotated[int, _Plain], Discriminator(_by_type)]
Column = Annotated[Annotated[Phrase, _Own] | Annotated[bool, _Plain], Discriminator(_by_type)]


class _Spec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in keys:
                raise ValueError(unknown("key", key, keys))
        return data


class FieldSpec(_Spec):
    """A field of a table, or a lookup's argument or value."""

    type: str = Field(json_schema_extra={"enum": [*sorted(_KEYS)]})
    says: Phrase | None = Field(default=None, description="Its name in a sentence.")
    with_: Phrase | None = Field(default=None, alias="with", description='Picks records by it: "from {}".')
    unit: Phrase | None = None
    measure: Phrase | None = Field(
        default=None, description="Fields of one measure can be copied and combined."
    )
    when: dict[str, dict[str, Range]] | None = Field(
        default=None, max_length=1, description="A range for each value of another field."
    )
    of: "Of | None" = None
    ordered: bool = False
    range: Range | None = None
    step: float | None = Field(default=None, gt=0, le=1e12, description="Drawn values are multiples of it.")
    additive: bool | None = Field(default=None, description="Whether a total over records makes sense.")
    fraction: bool = Field(default=False, description="Whether a lookup takes 8% as 0.08.")
    days: Days | None = Field(default=None, description="A range around today.")
    words: Annotated[list[Phrase], _PAIR] | None = Field(default=None, description="For true, and for false.")
    risky: Any = Field(
        default=None, description='What rules restrict: "high", "low", true, false, or some choices.'
    )
    standard: bool | None = Field(default=None, description="Whether a table in the handbook may set it.")
    to: Name | None = None
    role: Phrase | None = Field(default=None, description='Names the linked record: "the guest on {}".')
    size: Size | None = None
    fields: "Fields | None" = Field(default=None, min_length=1, description="The members of an object.")
    default: Any = Field(default=None, description="What an option or a lookup's argument is if left out.")
    key: Name | None = Field(default=None, description="Its exact name in results.")
    column: Column = Field(
        default=True, description="Its heading in the table's records, or false to draw it."
    )

    @model_validator(mode="after")
    def _keys_of_the_type(self) -> Self:
        if self.type not in _KEYS:
            raise ValueError(unknown("type", self.type, sorted(_KEYS)))
        needed, optional = _KEYS[self.type]
        if missing := [key for key in needed if getattr(self, key) is None]:
            raise ValueError(f"A field of type {self.type} needs `{missing[0]}`.")
        if extra := sorted(self.model_fields_set - {*needed, *optional, *_COMMON, *_OF_OPTIONS}):
            hint = f" It takes {', '.join(needed + optional)}." if needed + optional else ""
            raise ValueError(f"A field of type {self.type} cannot have `{extra[0]}`.{hint}")
        if self.with_ and self.type != "flag" and self.with_.count("{}") != 1:
            raise ValueError('`with` needs one {} for the value, as in "from {}".')
        if self.fraction and self.unit != "%":
            raise ValueError('`fraction` is for a number with unit = "%".')
        for name, member in (self.fields or {}).items():
            if member.type in ("list", "tags", "note") or member.model_fields_set & {"when", "default"}:
                raise ValueError(f"{name} must be a single value or a link, with no `when` and no `default`.")
        if self.risky is not None and not self._is_a_side(self.risky):
            sides = _SIDES.get(self.type, '"high" or "low"')
            raise ValueError(f"For a field of type {self.type}, `risky` must be {sides}.")
        return self

    def _is_a_side(self, side: object) -> bool:
        if self.type == "choice" and isinstance(self.of, list):
            return isinstance(side, list) and all(each in self.of for each in side)
        return isinstance(side, bool) if self.type == "flag" else side in ("high", "low")


def _form_of(of: object) -> str:
    if isinstance(of, list):
        return "[lists]" if of and isinstance(of[0], list) else "[phrases]"
    return "[field]" if isinstance(of, dict | FieldSpec) else "[type]"


# Only the form that was meant is tried, so that a mistake in it gets its own message.
Of = Annotated[
    Annotated[Phrases, Tag("[phrases]")]
    | Annotated[list[Phrases], Field(min_length=1, max_length=4), Tag("[lists]")]
    | Annotated[FieldSpec, Tag("[field]")]
    | Annotated[str, AfterValidator(_item_type), Tag("[type]")],
    Discriminator(_form_of),
]
Fields = Annotated[dict[Name, FieldSpec], Field(max_length=FIELD_LIMIT)]
FieldSpec.model_rebuild()


class OptionSpec(FieldSpec):
    """An optional argument that says how a call is made, such as a priority. No record holds it."""

    does: Phrase | None = Field(default=None, description="Its description.")
    asks: list[Phrase] = Field(
        default=[], max_length=20, description='Ways to set it: "at {} priority", or a whole sentence.'
    )
    affirms: list[Phrase] = Field(
        default=[], max_length=20, description="Ways to spell out a flag's default."
    )

    @model_validator(mode="after")
    def _can_be_asked_for(self) -> Self:
        if self.type in ("link", "list", "object", "note") or self.when:
            raise ValueError("An option cannot be a link, a list or a note, or have `when`.")
        if self.type == "flag" and any("{}" in each for each in (*self.asks, *self.affirms)):
            raise ValueError("A flag's `asks` have no {}: each asks for the opposite of its default.")
        if self.type != "flag" and self.affirms:
            raise ValueError("Only a flag has `affirms`. Another option's `asks` serve for every value.")
        if self.type != "flag" and any(each.count("{}") != 1 for each in self.asks):
            raise ValueError('Each of `asks` needs one {} for the value, as in "at {} priority".')
        return self


OptionSpecs = Annotated[dict[Name, OptionSpec], Field(max_length=FIELD_LIMIT)]


class QuestionSpec(_Spec):
    """Something that people ask about a table's records."""

    gives: Expression = Field(description="The answer: a field, sum(field), count() or ids().")
    when: Expression | None = Field(default=None, description="What is true of the records.")
    staff: Sentence | None = Field(default=None, description="How a colleague asks.")
    customer: Sentence | None = Field(default=None, description="How a customer asks.")

    @model_validator(mode="after")
    def _is_worded(self) -> Self:
        if not (self.staff or self.customer):
            raise ValueError("A question needs `staff` or `customer`.")
        return self


def _with_nulls(data: Any) -> Any:
    """TOML has no null, and JSON no nan, so the one stands for the other."""
    if isinstance(data, dict):
        return {key: _with_nulls(each) for key, each in data.items()}
    if isinstance(data, list):
        return [*map(_with_nulls, data)]
    return None if data != data else data


Schema = Annotated[dict[str, JsonValue], BeforeValidator(_with_nulls)]


class ToolSpec(_Spec):
    """A tool as a real API shows it. What is left out is derived. A name alone will do."""

    name: str
    description: str | None = None
    arguments: dict[str, Schema] | None = Field(
        default=None,
        max_length=100,
        description="All of them: each a JSON Schema, whose `is` says what it means.",
    )
    parameters: Schema = Field(default={}, description="Further keys of the schema, such as `required`.")

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


TableTool = Annotated[Annotated[ToolSpec, _Own] | Annotated[bool, _Plain], Discriminator(_by_type)]


class TableSpec(_Spec):
    """A kind of record."""

    app: Phrase
    prefix: str | None = Field(default=None, pattern=r"^[A-Za-z][A-Za-z0-9]{0,9}$", description="Of its ids.")
    ids: IdForm | None = Field(default=None, description='Their form: "ord_{hex:8}", or a range of integers.')
    key: Name | None = Field(default=None, description="The exact name of its id in results.")
    records: RecordsFile | None = Field(default=None, description="A CSV or JSON file to draw them from.")
    list_: TableTool = Field(default=True, alias="list", description="Its list tool, or false for none.")
    read: TableTool = Field(default=True, description="The tool that reads one, or false for none.")
    rows: int = Field(ge=1, le=ROW_LIMIT, description="About how many an episode has.")
    label: Name | None = Field(default=None, description="The field by which people name one.")
    says: Phrase | None = Field(default=None, description="Its name in a sentence.")
    plural: Phrase | None = None
    fields: Fields = Field(min_length=1)
    called: Sentences | None = Field(default=None, description='Ways to name one: "{guest}\'s stay".')
    questions: list[QuestionSpec] = Field(default=[], max_length=20)
    no_tool: Sentences = Field(default=[], description="Things that people ask for, and that no verb does.")

    @model_validator(mode="after")
    def _has_ids(self) -> Self:
        if (self.prefix is None) == (self.ids is None):
            raise ValueError("A table needs either `prefix` or `ids`.")
        return self


class OccasionSpec(_Spec):
    """A situation in which a verb is wanted. A wording is "The reason. | what to do"."""

    when: Expression | None = Field(default=None, description="What is true of the record and the arguments.")
    uses: list[Expression] = Field(
        default=[], max_length=FIELD_LIMIT, description='Arguments that are worked out: "fee = order.total".'
    )
    if_: Expression | None = Field(default=None, alias="if", description="A test that the agent must make.")
    else_: Name | None = Field(default=None, alias="else", description="The verb that is wanted if it fails.")
    staff: Sentences = Field(default=[], description="How a colleague asks.")
    customer: Sentences = Field(default=[], description="How a customer asks.")
    sweep: Sentences = Field(default=[], description="How a colleague asks for it on several records.")

    @model_validator(mode="after")
    def _forks_whole(self) -> Self:
        if (self.if_ is None) != (self.else_ is None):
            raise ValueError("`if` and `else` go together.")
        if self.if_ and (self.customer or self.sweep or not self.staff):
            raise ValueError("An occasion with `if` has `staff` wordings, and no others.")
        return self


# For each kind of rule, the keys that it may have besides its own.
_RULE_KEYS = {"forbids": ("unless", "but"), "first": ("when", "on", "with_"), "standard": ("by",)}


class RuleSpec(_Spec):
    """A rule that the handbook may have for a verb."""

    forbids: Expression | None = Field(default=None, description="When the verb is not allowed.")
    unless: Expression | None = Field(default=None, description="An exception.")
    but: Expression | None = Field(default=None, description="An exception to the exception.")
    first: Name | None = Field(default=None, description="A verb that must be used before this one.")
    when: Expression | None = Field(default=None, description="When that is required. By default, always.")
    on: Name | None = Field(default=None, description="The link to the record that it works on.")
    with_: Expression | None = Field(default=None, alias="with", description="What is true of its arguments.")
    standard: Name | None = Field(default=None, description="An argument that a table in the handbook sets.")
    by: Phrase | None = Field(default=None, description="The choice or flag that the table goes by.")
    why: Sentence = Field(default="", description="The reason, which is printed with it.")

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        if len(kinds := sorted(self.model_fields_set & _RULE_KEYS.keys())) != 1:
            raise ValueError("A rule needs exactly one of `forbids`, `first` and `standard`.")
        if extra := sorted(self.model_fields_set - {*kinds, *_RULE_KEYS[kinds[0]], "why"}):
            raise ValueError(f"A rule with `{kinds[0]}` cannot have `{extra[0].rstrip('_')}`.")
        if (self.but and not self.unless) or (self.standard and not self.by):
            raise ValueError("`but` needs `unless`." if self.but else "`standard` needs `by`.")
        return self


class VerbSpec(_Spec):
    """A write."""

    does: Sentence = Field(description="The tool's description.")
    tool: ToolSpec | None = None
    on: Name | None = None
    creates: Name | None = None
    takes: list[Phrase] = Field(default=[], max_length=FIELD_LIMIT, description='"memo?" may be left out.')
    options: OptionSpecs = {}
    sets: dict[str, Any] = {}
    also: list[Expression] = Field(
        default=[], max_length=FIELD_LIMIT, description='Further effects: "guest.points += nights * 50".'
    )
    adds: Name | None = None
    only_if: dict[str, Any] = {}
    governed_by: list[Phrase] | None = Field(default=None, description="The fields that its rules may test.")
    after: list[Name] | None = Field(default=None, description="The verbs that a rule may require first.")
    says: Wordings = Field(description="Ways to ask for it. A part in [brackets] can be dropped.")
    occasions: list[OccasionSpec] = Field(default=[], max_length=20)
    rules: list[RuleSpec] | None = Field(default=None, max_length=20)

    @model_validator(mode="after")
    def _has_an_effect(self) -> Self:
        if (self.on is None) == (self.creates is None):
            raise ValueError("A verb needs either `on` or `creates`.")
        if self.on and not (self.takes or self.sets or self.adds or self.also):
            raise ValueError("This verb changes nothing. Give it `takes`, `sets` or `adds`.")
        if self.creates and self.only_if:
            raise ValueError("`only_if` tests the record that a verb works `on`, and this one creates it.")
        return self


class LookupSpec(_Spec):
    """A tool that changes nothing and computes one value."""

    does: Sentence
    tool: ToolSpec | None = None
    app: Phrase | None = None
    takes: Fields = {}
    options: OptionSpecs = {}
    gives: FieldSpec
    formula: Expression | None = Field(
        default=None, description='Its value: "draw(15, 30) + 4 * passengers".'
    )
    says: Wordings
    no_tool: Sentences = Field(
        default=[], description="Questions that look like its own, and that no tool answers."
    )


class StyleSpec(_Spec):
    """How the API looks. A key that is left out is drawn from the domain's name."""

    naming: Literal["verb_noun", "app_verb_noun", "camel"] | None = None
    results: Literal["objects", "rows", "envelope"] | None = None
    paging: Literal["offset", "page", "cursor"] | None = None
    money: Literal["decimal", "cents"] | None = None
    dates: Literal["iso", "us"] | None = None


class DomainSpec(_Spec):
    """A domain of orgos-env."""

    format: int = Field(json_schema_extra={"const": FORMAT})
    name: str = Field(pattern=rf"^[A-Za-z][A-Za-z0-9_-]{{0,{NAME_LIMIT - 1}}}$")
    about: Sentence = Field(description='Completes "You work at ...".')
    held_out: bool = False
    customers: Name | None = Field(default=None, description="The table of those who may write in.")
    style: StyleSpec = StyleSpec()
    constants: dict[Phrase, Constant] = Field(
        default={},
        max_length=10,
        description="Arguments that have one value in every call, such as an account.",
    )
    as_of: date | None = Field(default=None, description="The day on which the tables' records were saved.")
    tables: dict[Name, TableSpec] = Field(default={}, max_length=TABLE_LIMIT)
    verbs: dict[Name, VerbSpec] = Field(default={}, max_length=VERB_LIMIT)
    lookups: dict[Name, LookupSpec] = Field(default={}, max_length=60)
