from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orgos_env.functions.changes import Leeway, Mark, changes
from orgos_env.functions.snapshot import snapshot


def diff(old, new, *free):
    return changes(snapshot(old), snapshot(new), Leeway(free))


def rows(*ids):
    return [{"id": each, "paid": False} for each in ids]


@dataclass(slots=True)
class Slotted:
    count: int


class Basket:
    def __init__(self, prices):
        self.prices = prices

    @cached_property
    def total(self):
        return sum(self.prices)


TREES = st.recursive(
    st.integers(0, 2) | st.sampled_from("ab"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "x"]), inner) | st.tuples(inner)
    ),
    max_leaves=6,
)


def unordered(tree):
    if isinstance(tree, dict):
        return sorted((str(key), unordered(item)) for key, item in tree.items()).__repr__()
    return repr(sorted(map(unordered, tree)) if isinstance(tree, list) else tree)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TREES, TREES, TREES)
def test_two_states_have_the_same_changes_only_if_they_hold_the_same(start, one, two):
    assert not diff(start, start)
    if unordered(snapshot(one)) != unordered(snapshot(two)):
        assert diff(start, one) != diff(start, two)


@pytest.mark.parametrize(
    ("start", "one", "two"),
    [
        (rows(1), rows(1, 2, 3), rows(1, 3, 2)),
        (rows(1), rows(2, 3, 1), rows(3, 2, 1)),
        (set(), {"a", "b"}, {"b", "a"}),
        ([], [Decimal("nan"), numpy.float32("nan")], [Decimal("nan"), numpy.float32("nan")]),
        ({"sum": 0.0}, {"sum": 0.1 + 0.2 + 0.3}, {"sum": 0.3 + 0.2 + 0.1}),
        ({"sum": 0}, {"sum": Decimal("5.0")}, {"sum": Decimal("5.00")}),
        (defaultdict(list), defaultdict(list), defaultdict(list, seen=[])),
        ({"x": float("nan")}, {"x": float("nan")}, {"x": float("nan")}),
    ],
)
def test_what_differs_only_by_the_way_there_is_the_same(start, one, two):
    assert diff(start, one) == diff(start, two)


@pytest.mark.parametrize(
    ("start", "one", "two"),
    [
        (rows(1, 2, 3), rows(3, 1, 2), rows(3, 2, 1)),
        (rows(1, 2), rows(1, 9, 2), rows(1, 2, 9)),
        ([None] * 3, [None, "a", "b"], [None, "b", "a"]),
        ({"route": ()}, {"route": ("a", "b")}, {"route": ("b", "a")}),
        ([], ["a"], ["a", "a"]),
        (["a"], ["a", "b", "c"], ["a", "c", "b"]),
        ({}, {"trip": {"stops": ["a", "b"]}}, {"trip": {"stops": ["b", "a"]}}),
        ([], [{"city": "a"}, {"city": "b"}], [{"city": "b"}, {"city": "a"}]),
        (Slotted(0), Slotted(1), Slotted(2)),
        ([numpy.zeros(2)], [numpy.ones(2)], [numpy.arange(2.0)]),
    ],
)
def test_any_other_difference_counts(start, one, two):
    assert diff(start, one) != diff(start, two)


def test_a_record_in_a_list_is_known_by_its_id_and_not_its_position():
    found = diff(rows(1, 2, 3), [*rows(2), {"id": 3, "paid": True}])
    assert set(found) == {((1,), Mark.GONE), ((3, "paid"), True)}


def test_filling_a_cache_changes_nothing():
    basket = Basket([1, 2])
    assert basket.total == 3
    assert not diff(Basket([1, 2]), basket)


def test_records_that_all_know_each_other_are_compared_quickly():
    def friends(age):
        people = [{"id": at, "age": 1} for at in range(30)]
        for person in people:
            person["friends"] = list(people)
        people[4]["age"] = age
        return people

    assert set(diff(friends(1), friends(2))) == {((4, "age"), 2)}


def test_a_free_id_stands_for_its_record_wherever_it_is_named():
    def state(first, second, links):
        return {"orders": {first: {"item": "mug"}, second: {"item": "pen"}}, "ann": links[0], "bo": links[1]}

    start = {"orders": {}, "ann": None, "bo": None}
    right = diff(start, state("O1", "O2", ["O1", "O2"]), "order_id")
    assert right == diff(start, state("O2", "O1", ["O2", "O1"]), "order_id")
    assert right != diff(start, state("O1", "O2", ["O2", "O1"]), "order_id")


def test_a_dotted_name_frees_a_field_in_one_table_only():
    old, new = ({table: {"1": {"note": note}} for table in ("orders", "users")} for note in "ab")
    assert set(diff(old, new, "orders.note")) == {(("users", "1", "note"), "b")}
