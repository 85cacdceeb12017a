"""Worlds and scores change only as a simulator's revision allows."""

from dataclasses import replace

import pytest

from orgos_env import Grade, OrgOSEnv, WorkloadEnv
from scripts.pins import episodes
from tests.support.conformance import label

PIN = {"released": 1, "world": "w", "scores": "s"}


@pytest.mark.parametrize("env_class", episodes.PINNED, ids=label)
def test_the_episodes_are_as_pinned(env_class):
    old = episodes.read(env_class.simulator.name)
    new = episodes.current(env_class, old)
    assert episodes.breaks(env_class.simulator, old, new) == []
    assert new == old, "Run: python -m scripts.write_pins"


def test_every_built_in_domain_is_as_pinned():
    old = episodes.read(episodes.DOMAINS)
    assert episodes.of_domains(old) == old, "Run: python -m scripts.write_pins"


@pytest.mark.parametrize(
    ("env_class", "revision", "old", "change", "problem"),
    [
        (WorkloadEnv, 1, PIN, {"world": "x"}, "Raise the revision"),
        (WorkloadEnv, 1, PIN, {"scores": "x"}, "Raise the revision"),
        (WorkloadEnv, 2, PIN, {"world": "x", "scores": "x"}, None),
        (OrgOSEnv, 1, PIN, {"scores": "x"}, "Raise the revision"),
        (OrgOSEnv, 2, PIN, {"scores": "x"}, None),
        (OrgOSEnv, 2, PIN, {"world": "x"}, "no revision allows"),
        (OrgOSEnv, 2, PIN | {"released": None}, {"world": "x"}, None),
    ],
)
def test_what_a_revision_allows(env_class, revision, old, change, problem):
    simulator = replace(env_class.simulator, revision=revision)
    found = " ".join(episodes.breaks(simulator, {"task/easy": old}, {"task/easy": old | change}))
    assert problem in found if problem else not found


def test_no_revision_may_drop_a_released_task():
    assert episodes.breaks(replace(WorkloadEnv.simulator, revision=9), {"task/easy": PIN}, {})


def test_another_formula_changes_the_scores_and_no_world(monkeypatch):
    old = episodes.read(WorkloadEnv.simulator.name)
    monkeypatch.setattr(Grade, "score", property(lambda grade: grade.progress / 2))
    new = episodes.current(WorkloadEnv, old)
    assert [pin["world"] for pin in new.values()] == [pin["world"] for pin in old.values()]
    assert [pin.get("scores") for pin in new.values()] != [pin.get("scores") for pin in old.values()]
