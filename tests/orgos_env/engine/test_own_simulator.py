import gc
import re
import weakref
from pathlib import Path

import pytest

from orgos_env import engine
from orgos_env.audit import audit
from orgos_env.core import Episode
from tests.support.library import LibraryEnv, Reshelve


def start(env=LibraryEnv, difficulty="easy"):
    return Episode(env.simulator, env.simulator.key(0, None, difficulty))


@pytest.mark.parametrize("split", ["train", "transfer"])
def test_a_simulator_with_one_app_and_its_own_roles_passes_the_audit(split):
    report = audit(LibraryEnv, split=split, episodes=8)
    assert report.passed, report


def test_it_has_nothing_of_orgos():
    assert set(LibraryEnv.simulator.catalog) == {"list_books", "move_book", "decline_request"}
    observation, _ = LibraryEnv().reset(seed=0)
    assert observation.briefing.startswith("You are a librarian.")
    assert observation.app_states == {"catalogue": {}}


def test_the_engine_names_no_app():
    for path in Path(engine.__file__).parent.rglob("*.py"):
        assert not re.findall(r"jira|zendesk|salesforce|workday|ticket", path.read_text(), re.IGNORECASE), (
            path
        )


@pytest.mark.parametrize(
    ("role", "roles", "message"),
    [
        ("porter", LibraryEnv.roles, "has the role 'porter', which is not in Env.roles"),
        ("visitor", LibraryEnv.roles, "uses move_book, which catalogue does not grant to visitor"),
        (
            "librarian",
            {"librarian": "a librarian"},
            "grants operations to 'visitor', which is not in Env.roles",
        ),
    ],
)
def test_a_role_that_does_not_fit_is_named(role, roles, message):
    workflow = type("Chore", (Reshelve,), {"role": role, "__doc__": "A chore."})
    with pytest.raises(ValueError, match=message):
        type("Env", (LibraryEnv,), {"roles": roles, "workflows": (workflow(),)})


def test_a_workflow_is_freed_with_its_simulator():
    env = type("Env", (LibraryEnv,), {"workflows": (Reshelve(),)})
    workflow = weakref.ref(env.workflows[0])
    start(env)
    del env
    gc.collect()
    assert workflow() is None
