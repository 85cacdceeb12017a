"""Files that exist only while work is in progress."""

from tool_envs.records.scratch import scratch


def test_two_users_of_one_file_may_overlap(tmp_path):
    with scratch(path := tmp_path / "lock"), scratch(path):
        path.touch()
    assert not path.exists()
