import pytest

from orgos_env.enterprise import jira, zendesk
from orgos_env.enterprise.records import Issue
from tests.support.offices import first, subject, world


def struck(task, operation, fault):
    return first(task, "faults", lambda ledger: ledger.faults.get(operation) == fault)


@pytest.mark.parametrize("fault", ["rate_limited", "unavailable"])
def test_a_transient_error_does_nothing_and_passes(fault):
    episode = struck("ticket_triage", zendesk.AcknowledgeTicket, fault)
    write = zendesk.AcknowledgeTicket(ticket_number=subject(episode)[0])
    result = episode.step(write)
    assert result["error"] == fault
    assert ("retry_after" in result) == (fault == "rate_limited")
    assert subject(episode).state == "new"
    assert episode.step(write)["state"] == "open"


def test_repeating_a_write_that_timed_out_returns_the_original_result():
    episode = struck("bug_fix", jira.CreateIssue, "timeout")
    write, before = jira.CreateIssue(title="Bug", fields={"priority": "P1"}), len(world(episode).all(Issue))
    assert episode.step(write)["error"] == "timeout"
    assert len(world(episode).all(Issue)) == before + 1
    assert world(episode).was_created(episode.step(write)["issue_id"])
    assert len(world(episode).all(Issue)) == before + 1
    assert episode.grade().damage == ()


def test_a_repeat_still_takes_effect_once_the_value_has_been_replaced():
    episode = struck("ticket_triage", zendesk.SetUrgency, "timeout")
    for urgency in ("P1", "P3", "P1"):
        episode.step(zendesk.SetUrgency(ticket_number=subject(episode)[0], fields={"urgency": urgency}))
    assert subject(episode).urgency == "P1"


def test_a_row_repeats_across_pages_and_none_is_lost():
    episode = first("deal_approval", "faults", lambda ledger: ledger.plan.repeats_rows)
    pages = [episode.step(jira.ListIssues(limit=25))]
    while "next_offset" in pages[-1]:
        pages.append(episode.step(jira.ListIssues(limit=25, offset=pages[-1]["next_offset"])))
    assert pages[0]["rows"][-1] == pages[1]["rows"][0]
    assert {row[0] for page in pages for row in page["rows"]} == {i[0] for i in world(episode).all(Issue)}


def test_paging_one_row_at_a_time_still_advances():
    episode = first("deal_approval", "faults", lambda ledger: ledger.plan.repeats_rows)
    assert episode.step(jira.ListIssues(limit=1, offset=1))["next_offset"] == 2
