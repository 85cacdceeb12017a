import hashlib
from importlib import import_module

import pytest

RELEASED = {
    "app": "App Role",
    "blockers": "ANY_REQUEST DeclineRequest REASON_OF REMARKS Reason Remarks",
    "briefing": "active_rules write_briefing",
    "case": "Case Request",
    "checks": "check_parts checked_plant checked_solve",
    "clock": "DAY HOUR age minutes",
    "conduct": "check_deadlines decline judge",
    "desk": "Desk Row TRANSIENT_ERRORS",
    "difficulty": "DIFFICULTIES Difficulty Drift",
    "env": "OrgOSEnv",
    "gateway": "send",
    "grading": "grade",
    "ledger": "Ledger",
    "operations": "FieldWrite LONGEST_PAGE Listing Operation PAGE Read",
    "plan": "Given Plan",
    "rules": "Rule TICKET_CAP",
    "scene": "Scene",
    "schema": "draw_names first_names hints renamed",
    "state": "OrgOSObservation OrgOSState",
    "task": "OrgOSTask",
    "workflow": "Job Workflow",
    "workflows.inbox": "Inbox",
    "world": "CREATED Change Record World",
}


@pytest.mark.parametrize(("path", "names"), RELEASED.items())
def test_a_released_path_gives_the_same_objects_as_the_package(path, names):
    package, module = import_module("orgos_env.enterprise"), import_module(f"orgos_env.enterprise.{path}")
    for name in names.split():
        assert getattr(module, name) is getattr(package, name, getattr(module, name))


def test_the_remarks_are_worded_as_released():
    """Each is too rare for the pinned episodes to show them all."""
    remarks = import_module("orgos_env.enterprise.blockers").REMARKS
    assert hashlib.sha256(repr(remarks).encode()).hexdigest()[:16] == "df3bc79060796b47"
