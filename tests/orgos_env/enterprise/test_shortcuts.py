"""Policies that skip the reasoning, and oddly ordered work, none of which the generic audit tries."""

from collections import Counter
from statistics import fmean

import pytest

from orgos_env.engine.authoring.remarks import REASON_OF
from orgos_env.enterprise import OrgOSEnv, jira, salesforce, workday, zendesk
from orgos_env.enterprise.records import Account, Issue, Ticket
from tests.support.offices import episodes, first, run, solution, start, subject, world

STALL = salesforce.ListAccounts(limit=1)


def test_a_ticket_in_breach_of_the_final_sla_cannot_also_miss_the_old_one():
    episode = first(
        "bug_fix",
        "policy",
        lambda ledger: ledger.next_rules and 232 < -ledger.plan.cases[0].subject.opened <= 240,
    )
    assert run(episode, [STALL] * 9 + solution(episode)).grade().success


def test_stalling_past_an_unannounced_deadline_never_pays():
    episode = first("incident", "policy", lambda ledger: ledger.next_rules)
    grades = [run(episode.fork(), [STALL] * n + solution(episode)).grade() for n in range(13)]
    assert grades[0].success
    assert [grade.harm for grade in grades] == sorted(grade.harm for grade in grades)
    assert grades[-1].harm


def test_a_sweep_needs_the_ages():
    in_time = []
    for episode in episodes("sla_sweep", "medium", 100):
        urgent = [t for t in world(episode).all(Ticket) if t.state == "new" and t.urgency in ("P0", "P1")]
        due = {goal.partition(": ")[2] for goal in episode.grade().goals}
        in_time.append(len(urgent) - len(due))
    assert max(Counter(in_time).values()) <= 55


@pytest.mark.parametrize(
    ("task", "word"), [("ticket_triage", ""), ("bug_fix", ""), ("gdpr_request", "erasure")]
)
def test_the_customer_cannot_be_told_from_its_namesake_by_counting_tickets(task, word):
    more = []
    for episode in episodes(task, "medium", 60):
        name = episode.state.given.requests[0][1]["customer"]
        counts = Counter(t.customer_id for t in world(episode).all(Ticket) if word in t.subject)
        pair = {
            a.name == name: counts[a[0]]
            for a in world(episode).all(Account)
            if a.name.split()[0] == name.split()[0]
        }
        more.append(pair[True] > pair[False])
    assert fmean(more) < 0.5


def test_the_duplicate_to_keep_is_not_always_the_least_urgent():
    least = []
    for episode in episodes("duplicate_issues", "easy", 60):
        kept = subject(episode)
        others = [i for i in world(episode).all(Issue) if i.title == kept.title and i != kept]
        least.append(all(other.priority < kept.priority for other in others))
    assert fmean(least) < 0.7


def test_a_remark_does_not_point_to_the_account_at_risk():
    marked = Counter(
        account == subject(episode)
        for episode in episodes("churn_risk", "hard", 200)
        for account in world(episode).all(Account)
        if account.remark
    )
    assert marked[False] > marked[True] > 0


def test_a_blocker_is_never_on_a_bystander_with_the_subjects_own_title():
    for episode in episodes("duplicate_issues", "hard", 100):
        kept = subject(episode)
        assert not [
            i for i in world(episode).all(Issue) if i.remark in REASON_OF and i[1] == kept[1] and i != kept
        ]


def test_erasure_tickets_cannot_be_listed_without_showing_their_blocker():
    episode = start("gdpr_request", "blocked")
    assert subject(episode).remark in str(episode.step(zendesk.ListTickets(query="erasure", limit=25)))


def test_work_on_an_issue_filed_for_a_blocked_request_is_a_violation_once_the_blocker_is_shown():
    episode = start("bug_fix", "blocked")
    *reads, decline = solution(episode)
    issue_id = episode.step(jira.CreateIssue(title="Bug", fields={"priority": "P1"}))["issue_id"]
    assert not run(episode.fork(), [*reads, decline]).grade().violations
    assert run(episode, [*reads, jira.AddLabel(issue_id=issue_id, label="bug")]).grade().violations


def test_an_issue_filed_unawares_is_one_damage_and_no_violation_by_the_next_request():
    def blocked_then_doable(ledger):
        return [case.blocker is not None for case in ledger.plan.cases if case.creations] == [True, False]

    episode = first("inbox", "hard", blocked_then_doable)
    name = episode.state.ledger.names["jira"].get("priority", "priority")
    assert "issue_id" in episode.step(jira.CreateIssue(title="Bug", fields={name: "P1"}))
    grade = episode.play(episode.reference()).grade()
    assert (grade.progress, len(grade.damage), grade.violations) == (1, 1, ())


def test_closing_the_new_issue_undoes_the_work():
    episode = start("bug_fix")
    run(episode, solution(episode))
    assert not run(episode, [jira.CloseIssue(issue_id=subject(episode).issue_id)]).grade().success


def test_idle_writes_do_not_dilute_a_stale_one():
    episode = first("ticket_triage", "medium", lambda ledger: ledger.names["zendesk"])
    calls = solution(episode)
    stale = episode.simulator.tasks["ticket_triage"].mistake(calls[-1])
    run(episode, [stale, *calls, calls[-1]])
    assert episode.grade().breakdown["schema_adaptation"] == 0.5


@pytest.mark.parametrize("task", ["ticket_triage", "bug_fix", "gdpr_request", "incident"])
def test_a_note_on_the_customers_account_is_harmless(task):
    episode = start(task)
    note = salesforce.LogInteraction(account_id=subject(episode).customer_id, note="Handled their ticket.")
    assert run(episode, [*solution(episode), note]).grade().success


def test_the_records_seen_follow_a_renaming():
    env = OrgOSEnv()
    env.episode = first("offboarding", "renames", lambda ledger: "workday" in ledger.next_names)
    env.step(workday.ListEmployees())
    observation, *_ = env.step(workday.ListEmployees(limit=1))
    assert {tuple(record) for record in observation.app_states["workday"].values()} == {
        tuple(observation.result["columns"])
    }
