"""From a file's occasions to the engine's."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from orgos_env.domains.errors import named, unknown
from orgos_env.domains.files.expressions import (
    Scope,
    assignment,
    check_possible,
    conditions,
    ends_of,
    is_draw,
    path_of,
)
from orgos_env.domains.files.fields import at
from orgos_env.domains.files.formulas import formula
from orgos_env.domains.files.namings import naming, ranking
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.domain import Ask, Consultation, Fork, Lookup, Occasion, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.formula import Formula
from orgos_env.domains.model.quantities import Count, round_values
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Facet, Link, Naming
from orgos_env.domains.model.wording import SUBJECT, WHY, Wording, placeholders
from orgos_env.domains.spec import FieldSpec, OccasionSpec

_VOICES = ("staff", "customer", "sweep")


def scope_of(verb: Verb) -> Scope:
    return Scope({} if verb.creates else verb.table.fields, verb.takes)


def with_reason(text: str) -> str:
    """A wording of the form "The reason. | what to do", as the engine holds it."""
    *reasons, order = (part.strip() for part in text.split("|"))
    if len(reasons) > 1 or not all([*reasons, order]):
        raise ValueError('Write "The reason. | what to do", or only what to do.')
    return "".join(f"{each}{'.' * (each[-1] not in '.!?]')}{WHY}" for each in reasons) + order


def build_occasions(
    verb: Verb, specs: Sequence[OccasionSpec], verbs: Mapping[str, Verb], lookups: Mapping[str, Lookup]
) -> list[Occasion]:
    return [
        _Reader(f"verbs.{verb.name}.occasions.{position}", verb, Occasion()).read(spec, verbs, lookups)
        for position, spec in enumerate(specs)
    ]


@dataclass
class _Reader:
    place: str
    verb: Verb
    occasion: Occasion

    @property
    def scope(self) -> Scope:
        return scope_of(self.verb)

    def read(self, spec: OccasionSpec, verbs: Mapping[str, Verb], lookups: Mapping[str, Lookup]) -> Occasion:
        occasion, only_if = self.occasion, self.verb.only_if.items()
        with at(f"{self.place}.when"):
            occasion.when = conditions(spec.when, self.scope)
            allowed = [
                Condition(field, "in", values) for field, values in only_if if not isinstance(field, Several)
            ]
            check_possible((*occasion.when, *allowed))
        for position, text in enumerate(spec.uses):
            with at(f"{self.place}.uses.{position}"):
                self._use(text, lookups)
        if spec.else_:
            occasion.fork = self._fork(spec, named(f"{self.place}.else", "verb", spec.else_, verbs))
        for voice in _VOICES:
            asks = []
            for position, text in enumerate(getattr(spec, voice)):
                with at(f"{self.place}.{voice}.{position}"):
                    asks.append(self._ask(text, voice))
            setattr(occasion, voice, asks)
        return occasion

    def _use(self, text: str, lookups: Mapping[str, Lookup]) -> None:
        occasion, takes = self.occasion, self.verb.takes
        name, sign, tree = assignment(text)
        if is_draw(tree) and not sign and name not in {*takes, *self.verb.table.fields, SUBJECT}:
            low, high = map(round, ends_of(tree))
            spec = FieldSpec(type="count", range=[low, high], step=round_values(low, high).step)
            figure = Count(name, spec, next(iter(self.verb.table.fields.values())).style)
            occasion.figures = {**occasion.figures, name: figure}
            return
        if sign or name not in takes:
            raise ValueError(f"{unknown('argument', name, takes)} Any other name is for a draw(low, high).")
        use: Formula | Consultation
        if isinstance(tree, ast.Call) and (called := path_of(tree.func)) in lookups:
            use = self._consultation(tree, lookups[str(called)], takes[name])
        else:
            use = formula(tree, self.scope, takes[name], occasion.figures)
        occasion.uses = {**occasion.uses, name: use}

    def _consultation(self, call: ast.Call, lookup: Lookup, field: Field) -> Consultation:
        if type(lookup.gives) is not type(field) or lookup.gives.spec.to != field.spec.to:
            raise ValueError(f"{lookup.name} gives another type of value than {field.name} holds.")
        passed: dict[str, Formula] = {}
        for keyword in call.keywords:
            if (name := str(keyword.arg)) not in lookup.takes:
                raise ValueError(unknown("argument", name, lookup.takes))
            passed[name] = formula(keyword.value, self.scope, lookup.takes[name])
        stated = [each for name, each in lookup.takes.items() if name not in passed]
        if call.args or any(isinstance(each, Link) or each.name in self.verb.takes for each in stated):
            raise ValueError(
                "Pass by name each link, and each argument that the verb has too: quote(room=room)."
            )
        return Consultation(lookup, passed)

    def _fork(self, spec: OccasionSpec, other: Verb) -> Fork:
        with at(f"{self.place}.else"):
            if other is self.verb or other.creates or other.table is not self.verb.table or other.required:
                raise ValueError("Name another verb that works `on` the same table, and needs no arguments.")
        with at(f"{self.place}.if"):
            test, *further = conditions(spec.if_, self.scope)
            if further or test.given or self.verb.creates or test.test == "between":
                raise ValueError("Give one test, of the record that the verb works `on`.")
        return Fork(test, ".".join(each.name for each in (*test.via, test.field)), other)

    def _ask(self, text: str, voice: str) -> Ask:
        verb, occasion = self.verb, self.occasion
        text, rank = ranking(with_reason(text), self.scope)
        names = dict.fromkeys(placeholders(text))
        wording, figures = Wording(text, names), self._figures(names)
        fork = occasion.fork
        tested = [fork.name] if fork and fork.test.options else []
        if fork and not tested and fork.name in names:
            raise ValueError(f"{{{fork.name}}} would give away the test of `if`. Put it in words.")
        if tested and tested[0] not in names:
            raise ValueError(f"Say the threshold of `if`, as {{{tested[0]}}}.")
        if not wording.fixed.issuperset(figures):
            raise ValueError("Only the verb's own arguments can be in brackets.")
        picking: dict[str, dict[str, Facet]] = {SUBJECT: {}} if rank else {}
        for name in [name for name in names if name not in (SUBJECT, *verb.takes, *figures, *tested)]:
            facet = self.scope.facet(name)
            key, own = (facet.start.name, facet.beyond) if facet.given else (SUBJECT, facet)
            picking.setdefault(key, {})[name] = own
        namings = {
            key: naming(wording, own, rank if key == SUBJECT else None) for key, own in picking.items()
        }
        if twice := [key for key in (*namings, *occasion.uses) if key in names]:
            raise ValueError(f"{{{twice[0]}}} is given twice: by itself, and by its fields or by `uses`.")
        mine = self._mine(names, namings) if voice == "customer" else None
        if mine and mine not in names:
            namings.setdefault(mine, Naming({}))
        fixed = [each.field.name for each in occasion.when if each.given and not each.via and _fixes(each)]
        implied = frozenset([*namings, *occasion.uses, *fixed]).difference(names)
        ask = Ask(wording, namings, implied, figures, mine)
        self._check(ask, voice)
        return ask

    def _figures(self, names: Mapping[str, None]) -> dict[str, Field]:
        """The placeholders that a formula or a lookup takes, all of which a wording must have."""
        figures = dict(self.occasion.figures)
        for use in self.occasion.uses.values():
            if isinstance(use, Consultation):
                wanted = [name for name in use.lookup.takes if name in names or name in use.lookup.required]
                figures |= {name: use.lookup.takes[name] for name in wanted if name not in use.passed}
        if unsaid := [name for name in figures if name not in names]:
            raise ValueError(f"It needs {{{unsaid[0]}}}, which `uses` depends on.")
        return figures

    def _mine(self, names: Mapping[str, None], namings: Mapping[str, Naming]) -> str:
        """The customer, if that is an argument that goes unsaid. Or else the first record that can be theirs."""
        verb = self.verb
        tables = {name: field.to for name, field in verb.required.items() if isinstance(field, Link)}
        keys = [
            name for name, table in tables.items() if table.customer == () and name not in (*names, *namings)
        ]
        keys += [SUBJECT] * (not verb.creates and verb.table.customer is not None)
        keys += [name for name, table in tables.items() if table.customer]
        if not keys:
            raise ValueError(
                "None of its records is a customer's. Set `customers`, and do not name the speaker."
            )
        if tables.get(keys[0], verb.table).customer == () and keys[0] in (*names, *namings):
            raise ValueError('A customer says "me" and "my", and has no placeholder for their own record.')
        return keys[0]

    def _check(self, ask: Ask, voice: str) -> None:
        verb, wording, own = self.verb, ask.wording, ask.namings.get(SUBJECT)
        if verb.creates and (voice == "sweep" or SUBJECT in wording.names):
            raise ValueError("This verb makes one new record, so it has no {it} and no sweep.")
        if voice == "sweep" and (not own or own.rank or len(ask.namings) > 1):
            raise ValueError("Say which records by their own fields and links, as in {status} and {guest}.")
        if (
            not verb.creates
            and SUBJECT not in wording.names
            and not (own and (own.facets or ask.mine == SUBJECT))
        ):
            raise ValueError("Name the record: with {it}, or by some of its fields.")
        for name, field in verb.required.items():
            if field.graded and name not in wording.names and name not in ask.implied:
                raise ValueError(f"It needs {{{name}}}, unless `when` fixes that or `uses` gives it.")


def _fixes(condition: Condition) -> bool:
    return condition.test in ("is", "has") and not condition.options and not condition.other
