"""Writes that a model sent in one turn, before it could read a renaming's notice."""

from orgos_env.enterprise import zendesk
from tests.support.offices import episodes, run, solution

COUNT = 12


def across_a_notice():
    """Episodes whose first assignment will bring the notice, with the assignments under the old and new names."""
    for episode in episodes("queue_rebalance", "renames", COUNT):
        if "zendesk" in episode.state.ledger.next_names:
            old = episode.state.ledger.names["zendesk"].get("agent_email", "agent_email")
            new = [call for call in solution(episode) if call.kind == "write"]
            yield (
                episode,
                [call.model_copy(update={"fields": {old: next(iter(call.fields.values()))}}) for call in new],
                new,
            )


def test_stale_names_are_free_in_the_run_of_writes_after_the_notice():
    assert {run(episode, [*old, *new]).grade().score for episode, old, new in across_a_notice()} == {1}


def test_they_cost_once_a_refused_write_is_repeated_or_a_read_breaks_the_run():
    for episode, old, new in across_a_notice():
        for calls in ([old[0], old[0]], [*old, old[-1]], [old[0], zendesk.ListTickets(limit=1), old[1]]):
            grade = run(episode.fork(), [*calls, *new]).grade()
            assert grade.success
            assert grade.breakdown["schema_adaptation"] < 1
