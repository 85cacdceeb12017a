import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orgos_env.core import Draw
from orgos_env.enterprise import OrgOSEnv, jira, zendesk
from orgos_env.enterprise.records import Account, Employee, Issue, Ticket
from tests.support.offices import episodes, start, subject, world

TASKS = list(OrgOSEnv.simulator.tasks)


def assert_links_hold(company):
    ids = {kind: {record[0] for record in company.all(kind)} | {""} for kind in (Account, Employee, Issue)}
    emails = {person.email for person in company.all(Employee)} | {""}
    agents = {person.agent_profile for person in company.all(Employee)}
    assert len(emails) == len(ids[Employee])
    for ticket in company.all(Ticket):
        assert ticket.customer_id in ids[Account] - {""}
        assert {ticket.issue_id, ticket.waiting_on} <= ids[Issue]
        assert ticket.agent_email in agents
    for issue in company.all(Issue):
        assert issue.customer_id in ids[Account]
        assert issue.assignee in emails
    assert {account.owner for account in company.all(Account)} <= emails
    assert {person.manager_id for person in company.all(Employee)} <= ids[Employee]


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(st.sampled_from(TASKS), st.sampled_from(["easy", "medium", "hard", "expert"]), st.integers(0, 2**40))
def test_links_stay_consistent_under_random_calls(task, difficulty, seed):
    episode, draw = start(task, difficulty, seed), Draw(seed)
    assert_links_hold(world(episode))
    for listing in ("list_tickets", "list_issues", "list_accounts", "list_employees"):
        episode.call(listing, {})
    operations = set(episode.simulator.catalog) - {"decline_request"}
    while not episode.done:
        episode.step(episode.random_action(draw, operations))
    assert_links_hold(world(episode))


def test_a_company_has_its_stated_size():
    company = world(start("ticket_triage"))
    assert [len(company.all(kind)) for kind in (Issue, Ticket, Account, Employee)] == [50, 41, 31, 21]


def test_a_target_is_anywhere_in_a_list():
    places = []
    for episode in episodes("ticket_triage", "medium", 300):
        numbers = sorted(ticket[0] for ticket in world(episode).all(Ticket))
        shown = episode.step(zendesk.ListTickets())["rows"]
        assert [row[0] for row in shown] == numbers[:10]
        places.append(numbers.index(subject(episode)[0]) * 4 // len(numbers))
    assert all(50 <= places.count(quarter) <= 100 for quarter in range(4))


def test_a_query_matches_every_word_in_any_case_and_order():
    episode = start("ticket_triage")
    ticket = subject(episode)
    result = episode.step(zendesk.ListTickets(query=" ".join(reversed(ticket.subject.upper().split()))))
    assert [row[0] for row in result["rows"]] == [ticket.ticket_number]


def test_two_ways_to_the_same_state_are_equal():
    one, other = start("ticket_triage"), start("ticket_triage")
    number, (old, new, *_) = subject(one)[0], [issue[0] for issue in world(one).all(Issue)]
    one.step(jira.LinkZendeskTicket(issue_id=old, ticket_number=number))
    one.step(jira.LinkZendeskTicket(issue_id=new, ticket_number=number))
    one.step(jira.CloseIssue(issue_id=new))
    other.step(zendesk.EscalateToJira(ticket_number=number, issue_id=new))
    other.step(jira.UpdateStatus(issue_id=new, fields={"status": "closed"}))
    for kind in (Ticket, Issue):
        assert list(world(one).all(kind)) == list(world(other).all(kind))
    assert number in one.step(jira.GetIssue(issue_id=new))["tickets"]
    assert number not in one.step(jira.GetIssue(issue_id=old))["tickets"]


@pytest.mark.parametrize("workflow", OrgOSEnv.workflows[-1].members, ids=lambda workflow: workflow.name)
def test_every_wording_gives_the_reference_all_that_it_is_given(workflow):
    request = start(workflow.name).state.given.requests[0][1]
    assert len(set(workflow.wordings)) >= 4
    assert len(set(workflow.transfer_wordings) - set(workflow.wordings)) >= 2
    for wording in (*workflow.wordings, *workflow.transfer_wordings):
        assert set(re.findall(r"{(\w+)}", wording)) == set(request)


def test_an_inbox_holds_two_to_four_requests_of_one_role_on_separate_records():
    sizes = set()
    for episode in episodes("inbox", "medium", 150):
        cases = episode.state.ledger.plan.cases
        concerned = [record_id for case in cases for record_id in case.permits]
        assert len(concerned) == len(set(concerned))
        assert len({workflow.role for workflow, _ in episode.state.given.requests}) == 1
        sizes.add(len(cases))
    assert sizes == {2, 3, 4}


def test_the_aliases_name_their_tasks():
    assert [start(alias).key.task for alias in "ABC"] == ["bug_fix", "onboarding", "churn_risk"]


@pytest.mark.parametrize("word", ["GDPR", "erasure"])
def test_a_search_for_the_requests_own_words_finds_the_due_tickets(word):
    for episode in episodes("gdpr_request", "medium", 10):
        found = {row[0] for row in episode.step(zendesk.ListTickets(query=word))["rows"]}
        assert {goal.partition(": ")[2] for goal in episode.grade().goals} <= found


def test_no_other_request_of_an_inbox_can_put_a_ticket_past_its_sla_during_a_sweep():
    sweeps = 0
    for episode in episodes("inbox", "medium", 300):
        names = [workflow.name for workflow, _ in episode.state.given.requests]
        if "sla_sweep" in names:
            sweeps += 1
            for name, case in zip(names, episode.state.ledger.plan.cases, strict=True):
                touched = set().union(*case.permits.values())
                assert name == "sla_sweep" or not touched & {"urgency", "acknowledged"}
    assert sweeps
