"""A large state is split into records, and behaves as the whole would."""

import copy
import dataclasses
import heapq
import json
import pickle
from collections import Counter

import pytest
from pydantic import BaseModel

from orgos_env import Problem, from_functions
from orgos_env.audit import audit
from orgos_env.functions.snapshot import contents, snapshot
from orgos_env.functions.store import Store
from tests.support.businesses.playing import offering, played, started

COPIES = Counter()


class Item:
    """Counts how often it is copied."""

    def __init__(self, number):
        self.item_id, self.tags, self.text = f"I{number}", ["new"], f"{number}" * 300

    def __setstate__(self, fields):
        COPIES[fields["item_id"]] += 1
        vars(self).update(fields)


def large():
    def rows(prefix):
        return [{"id": f"{prefix}{at}", "n": at, "tags": ["a"], "text": f"{at}" * 300} for at in range(40)]

    return {"map": {row["id"]: row for row in rows("M")}, "list": rows("L"), "pinned": None}


def bump(*rows):
    for row in rows:
        row["tags"].append("bumped")


def share_tags(state):
    state["map"]["M1"].update(tags=state["list"][2]["tags"], n=-1)


EDITS = [
    lambda s: bump(s["map"]["M1"], s["map"].get("M2"), s["map"].setdefault("M3", {})),
    lambda s: bump(*s["map"].values(), *s["list"]),
    lambda s: bump(dict(s["map"])["M1"]),
    lambda s: bump({**s["map"]}["M1"]),
    lambda s: bump(s["map"].copy()["M1"], s["list"].copy()[1]),
    lambda s: bump(copy.copy(s["map"])["M1"], copy.copy(s["list"])[1]),
    lambda s: bump(copy.deepcopy(s)["map"]["M1"]),
    lambda s: bump((s["map"] | {})["M1"], (s["list"] + [])[1]),
    lambda s: bump(({} | s["map"])["M1"], ([] + s["list"])[1]),
    lambda s: bump(s["list"][-1], *s["list"][3:5], next(reversed(s["list"]))),
    lambda s: bump(s["map"].popitem()[1], s["list"].pop(), s["list"].pop(0)),
    lambda s: s["list"].append(s["map"].pop("M9", None)),
    lambda s: s["list"].insert(2, s["map"]["M1"]),
    lambda s: s["list"].sort(key=lambda row: -row["n"] if row else 0),
    lambda s: s["list"].reverse(),
    lambda s: s["map"].update(M1=s["map"].pop("M1"), new={"id": "new", "tags": []}),
    lambda s: s.update(pinned=s["map"]["M1"]),
    lambda s: s.update(pinned=s["list"]),
    lambda s: s.update(map={key: row for key, row in s["map"].items() if key != "M7"}),
    lambda s: s.update(pinned=len(json.dumps(s))),
    share_tags,
]


@pytest.mark.parametrize("edit", EDITS)
def test_a_split_state_changes_as_the_whole_does_and_keeps_what_is_shared(edit):
    whole = large()
    stored = start = Store().put(whole)
    assert start.outline == {"map": {}, "list": [], "pinned": None}
    for step in (edit, lambda s: bump(s["map"]["M1"], s["list"][2])):
        step(whole)
        step((opened := stored.open()).state)
        stored = stored.after(opened)
        assert json.dumps(stored.open().state) == json.dumps(whole)
        assert stored.snapshot == snapshot(whole)
        assert stored.contents | start.contents == contents([snapshot(whole), snapshot(large())])
    assert pickle.loads(pickle.dumps(stored)).open().state == whole
    assert dict(dict.items(start.open().state["map"])) == large()["map"]
    assert list.copy(start.open().state["list"]) == large()["list"]


class Base(BaseModel):
    rows: dict[str, dict]


@dataclasses.dataclass(slots=True)
class Holder:
    base: Base


def test_a_table_is_found_inside_objects_and_pydantic_can_read_it():
    stored = Store().put(Holder(Base(rows=large()["map"] | {"x": {"a": "x" * 9000}})))
    assert stored.outline == {"base": {"rows": {}}}
    assert stored.open().state.base.model_dump()["rows"]["M3"]["n"] == 3


@pytest.mark.parametrize("shared", ["part", "record", "state"])
def test_records_that_share_from_the_start_still_do(shared):
    state = large()
    first, second = state["map"]["M1"], state["list"][2]
    second["link"] = {"part": first["tags"], "record": first, "state": state}[shared]
    again = Store().put(state).open().state
    first = again["map"]["M1"]
    assert again["list"][2]["link"] is {"part": first["tags"], "record": first, "state": again}[shared]


def test_a_heap_is_not_split():
    stored = Store().put(large() | {"heap": [(at, {"done": False}) for at in range(40)]})
    heapq.heappop(stored.open().state["heap"])[1]["done"] = True
    assert heapq.heappop(stored.open().state["heap"])[1] == {"done": False}


def get_item(state, item_id: str):
    """Read an item.

    Args:
        item_id: Its id.
    """
    return state[item_id].tags


def tag_item(state, item_id: str, tag: str):
    """Tag an item.

    Args:
        item_id: Its id.
        tag: One word.
    """
    state[item_id].tags.append(tag)


def build(rng):
    item_id = f"I{rng.randrange(100)}"
    return Problem({f"I{at}": Item(at) for at in range(100)}, f"Tag {item_id} as old.", item_id)


def solve(tools, item_id):
    tools.get_item(item_id).append("Only in solve's copy.")
    tools.tag_item(item_id, "old")


StockEnv = from_functions("stock", [get_item, tag_item], build, solve, difficulties=["medium"])


def test_a_call_copies_only_the_records_that_it_reaches():
    episode = started(StockEnv)
    target = episode.state.given.given
    COPIES.clear()
    calls = ("get_item", {"item_id": "I3"}), ("tag_item", {"item_id": target, "tag": "old"})
    assert played(episode, *calls).grade().score == 1
    assert set(COPIES) <= {"I3", target}
    assert episode.call("get_item", {"item_id": target}) == {"result": ["new"]}
    assert played(episode, ("tag_item", {"item_id": "I3", "tag": "old"})).grade().damage == ("I3 > tags",)


def test_a_read_that_writes_after_all_leaves_no_trace_in_a_fork():
    def touch(state, really: bool):
        """Look at every row.

        Args:
            really: Whether to change one.
        """
        rows = list(state["mine"]["map"].values())
        bump(*rows[: int(really)])
        return rows[0]["tags"]

    episode = offering(touch, large())
    results = [episode.fork().call("touch", {"really": each})["result"] for each in (False, True, False)]
    assert results == [["a"], ["a", "bumped"], ["a"]]


class Line(BaseModel, validate_assignment=True):
    n: int


@dataclasses.dataclass
class Box:
    n: int


@pytest.mark.parametrize(
    ("part", "edit"),
    [
        (lambda: {"n": 1}, lambda part: part.update(m=part.pop("n"))),
        (lambda: ([{1}],), lambda part: part[0][0].add(2)),
        (lambda: Line(n=1), lambda part: setattr(part, "n", 2)),
        (lambda: Box(1), lambda part: setattr(part, "n", 2)),
        (lambda: bytearray(b"a"), lambda part: part.append(0)),
    ],
)
def test_a_scan_that_changes_one_late_record_is_seen_and_leaves_no_trace(part, edit):
    stored = Store().put({at: {"part": part(), "text": f"{at}" * 400} for at in range(60)})

    def scan(change):
        change([*(opened := stored.open()).state.values()])
        if (after := stored.after(opened, expects_writes=False)) is stored:
            opened.lender.take_back()
        return after

    assert scan(len) is scan(len) is stored
    assert scan(lambda rows: edit(rows[-1]["part"])).open().state[59]["part"] != part()
    assert stored.open().state[59]["part"] == part()


def test_a_scan_that_only_writes_equal_values_is_seen_too():
    stored = Store().put(large())
    for kind in (int, float):
        for row in (opened := stored.open()).state["list"]:
            row["n"] = kind(row["n"])
        if (after := stored.after(opened, expects_writes=False)) is stored:
            opened.lender.take_back()
    assert {type(row["n"]) for row in after.open().state["list"]} == {float}


def test_the_audit_finds_no_fault_in_a_large_state(monkeypatch):
    monkeypatch.setattr("orgos_env.audit.runner.fingerprints_elsewhere", lambda *_: {})
    monkeypatch.setattr("orgos_env.audit.cell.Cell.compare", lambda *_: None)
    assert not audit(StockEnv, episodes=2).findings
