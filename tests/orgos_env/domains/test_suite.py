"""What holds of the built-in domains as a whole. `make audit` audits them all."""

import tomllib
from collections import Counter
from functools import cache
from itertools import combinations

import pytest

from orgos_env.audit import audit
from orgos_env.domains import COMMON_TOOLS, DIFFICULTIES, domain_env, list_domains
from orgos_env.domains.library import built_in
from tests.support.domains import solved, started

NAMES = list_domains()
MOST_SHARED = 0.5


def structure(text):
    """Its tables, verbs and lookups, with every name and wording left out."""
    file = tomllib.loads(text)
    tables = {name: table["fields"] for name, table in file.get("tables", {}).items()}

    def types(fields, names=None):
        return tuple(
            sorted(fields[name.rstrip("?")]["type"] for name in (fields if names is None else names))
        )

    def table(name):
        return types(tables[name]), tuple(
            sorted(types(tables[each["to"]]) for each in tables[name].values() if "to" in each)
        )

    def verb(spec):
        fields = tables[target := spec.get("on") or spec["creates"]]
        return (
            table(target),
            "on" in spec,
            "adds" in spec,
            *(types(fields, spec.get(key, ())) for key in ("takes", "sets", "only_if")),
        )

    lookups = [
        (types(spec.get("takes", {})), spec["gives"]["type"]) for spec in file.get("lookups", {}).values()
    ]
    return Counter([*map(table, tables), *map(verb, file.get("verbs", {}).values()), *lookups])


def shared(one, other):
    return (one & other).total() / (one | other).total()


@cache
def own_tools(name):
    """Each tool's name and arguments, whatever its style of spelling."""

    def plain(word):
        return word.replace("_", "").lower()

    catalog = domain_env(name).simulator.catalog
    return {
        (plain(tool), frozenset(map(plain, catalog[tool].model_fields)))
        for tool in catalog
        if tool not in COMMON_TOOLS
    }


def test_there_are_100_domains_with_1500_tools_and_20_are_held_out():
    assert len(list_domains(held_out=False)) >= 80
    assert len(list_domains(held_out=True)) >= 20
    assert sum(len(own_tools(name)) for name in NAMES) >= 1500


def test_a_files_name_and_folder_agree_with_what_it_says():
    assert len(set(NAMES)) == len(NAMES)
    for held_out in (False, True):
        for name in list_domains(held_out):
            assert (domain_env(name).simulator.name, domain_env(name).held_out) == (name, held_out)


def test_no_two_domains_have_the_same_structure_under_other_names():
    structures = {name: structure(built_in(name).read_text(encoding="utf-8")) for name in NAMES}
    assert [pair for pair in combinations(NAMES, 2) if shared(*map(structures.get, pair)) > MOST_SHARED] == []


def test_a_renamed_copy_would_be_found():
    hotel = built_in("hotel").read_text(encoding="utf-8")
    assert shared(structure(hotel), structure(hotel.replace("guest", "camper").replace("room", "pitch"))) == 1


def test_no_held_out_tool_has_the_name_and_arguments_of_a_training_one():
    training, held_out = (set().union(*map(own_tools, list_domains(each))) for each in (False, True))
    assert training & held_out == set()


@pytest.mark.parametrize("name", NAMES)
def test_each_domain_is_solved_at_direct_and_at_a_further_difficulty(name):
    seed, tasks = NAMES.index(name), domain_env(name).simulator.tasks
    level, task = list(DIFFICULTIES)[1 + seed % 4], list(tasks)[seed % 6]
    assert solved(started(name, "act", "direct", seed)).grade().score == 1
    cell = (task, level) if tasks[task].offers(level) else ("answer", "easy")
    assert solved(started(name, *cell, seed, "transfer")).grade().score == 1


@pytest.mark.parametrize("name", NAMES[3::17])
def test_a_sample_passes_the_strict_audit(name):
    report = audit(domain_env(name), difficulties="medium", episodes=2, strict=True)
    assert report.passed, report
