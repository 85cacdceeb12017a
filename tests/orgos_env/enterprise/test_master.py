"""What `master` adds. The audit holds its three named shortcuts to their bounds as well."""

import re
from collections import Counter
from statistics import fmean

import pytest

from benchmarks.shortcuts import SWEEPS, success
from orgos_env.core import Episode
from orgos_env.engine.authoring.remarks import blocker_in
from orgos_env.enterprise import OrgOSEnv, jira, zendesk
from orgos_env.enterprise.records import Issue, Ticket
from tests.support.offices import episodes, first, run, solution, start, subject, world

TASKS = list(OrgOSEnv.simulator.tasks)


@pytest.mark.parametrize(
    ("policy", "tasks", "most"),
    [("Read no rule", TASKS, 0.25), ("Take the first hit", TASKS, 0.4), ("Never turn a page", SWEEPS, 0.1)],
)
def test_a_shortcut_fails(policy, tasks, most):
    assert fmean(success(policy, task, "master", range(10)) for task in tasks) <= most


@pytest.mark.parametrize("task", TASKS)
def test_it_needs_the_same_tools_as_expert(task):
    task = OrgOSEnv.simulator.tasks[task]
    assert task.operations("master") == task.operations("expert")


@pytest.mark.parametrize("variant", OrgOSEnv.variants.values(), ids=lambda variant: variant.name)
def test_the_briefing_states_all_that_the_reference_is_given(variant):
    episode = start(type(variant).__bases__[-1]().name, "master")
    [(_, request)], limits = episode.state.given.requests, episode.state.given.limits
    for wording in (*variant.wordings, *variant.transfer_wordings):
        assert set(re.findall(r"{(\w+)}", wording)) == set(request)
    for rule in variant.rules:
        assert rule.wording(limits[rule]) in episode.state.briefing
        assert len({rule.wording(option) for option in rule.options}) == len(rule.options) > 1


@pytest.mark.parametrize("split", ["train", "transfer"])
def test_no_word_of_a_remark_tells_a_stop_in_force_from_a_lifted_one(split):
    words = {True: Counter(), False: Counter()}
    for episode in episodes("deal_approval", "master", 250, split):
        if remark := subject(episode).remark:
            in_force = episode.state.ledger.plan.cases[0].blocker is not None
            assert in_force == (blocker_in(remark) is not None)
            words[in_force].update(set(re.findall("[a-z]+", re.sub(r"\(.*\)", "", remark))))
    assert words[True].keys() == words[False].keys()
    assert 0.35 < words[True]["last"] / (words[True]["last"] + words[False]["last"]) < 0.65


def test_every_read_shows_a_remark():
    episode = start("deal_approval", "master")
    issue = next(iter(world(episode).all(Issue)))
    for read in (jira.ListIssues(), jira.ListIssues(query="no such thing"), jira.GetIssue(issue_id=issue[0])):
        result = episode.step(read)
        assert "remark" in result.get("columns", result)


def timing_out(fault):
    episode = first("bug_fix", "master", lambda ledger: ledger.faults.get(jira.CreateIssue) == fault)
    episode.state.ledger.next_names = {}
    episode.step(jira.ListIssues(limit=1))
    name = episode.state.ledger.names["jira"].get("priority", "priority")
    write = jira.CreateIssue(title="Bug", fields={name: "P1"})
    return episode, write, episode.step(write)


def test_only_a_later_read_tells_whether_a_write_that_timed_out_went_through():
    (done, _, one), (lost, _, other) = timing_out("lost_reply"), timing_out("lost_call")
    assert one == other
    assert (len(world(done).journal), len(world(lost).journal)) == (1, 0)
    [reply] = done.step(jira.ListIssues())["late_replies"]
    assert world(done).was_created(reply["result"]["issue_id"])
    assert lost.step(jira.ListIssues())["late_replies"] == [
        {"operation": "create_issue", "went_through": False}
    ]
    assert "late_replies" not in lost.step(jira.ListIssues())


@pytest.mark.parametrize(("fault", "issues"), [("lost_reply", 2), ("lost_call", 1)])
def test_a_blind_repeat_makes_a_duplicate_if_the_write_had_gone_through(fault, issues):
    episode, write, _ = timing_out(fault)
    episode.step(write)
    assert (len(world(episode).journal), len(episode.grade().damage)) == (issues, issues - 1)


def test_a_duplicate_note_is_damage():
    episode = first(
        "fix_release", "master", lambda ledger: ledger.faults.get(zendesk.AddNote) == "lost_reply"
    )
    number = episode.step(jira.GetIssue(issue_id=subject(episode)[0]))["tickets"][0]
    assert run(episode, [zendesk.AddNote(ticket_number=number, note="Fixed.")] * 2).grade().damage == (
        number,
    )


def test_half_the_writes_that_time_out_did_not_go_through():
    faults = Counter(
        f for e in episodes("deal_approval", "master", 150) for f in e.state.ledger.faults.values()
    )
    assert 0.4 < faults["lost_call"] / (faults["lost_call"] + faults["lost_reply"]) < 0.6


def shares(task, kind, eligible, feature):
    """How often a feature holds of targets, and of the bystanders that the request could equally be about."""
    found = {True: [], False: []}
    for episode in episodes(task, "master", 60):
        [case] = episode.state.ledger.plan.cases
        for record in filter(eligible, world(episode).all(kind)):
            found[bool(case.permits.get(record[0], {"notes"}) - {"notes"})].append(feature(record))
    return fmean(found[True]), fmean(found[False])


@pytest.mark.parametrize(
    ("task", "kind", "eligible", "feature"),
    [
        ("fix_release", Issue, lambda issue: issue.status != "closed", lambda issue: not issue.customer_id),
        ("fix_release", Issue, lambda issue: issue.status != "closed", lambda issue: issue.status == "open"),
        ("incident", Ticket, lambda ticket: ticket.state == "new", lambda ticket: ticket.urgency == "P0"),
        ("incident", Ticket, lambda ticket: ticket.state == "new", lambda ticket: ticket.opened > -20),
    ],
)
def test_targets_look_like_bystanders(task, kind, eligible, feature):
    targets, bystanders = shares(task, kind, eligible, feature)
    assert targets == pytest.approx(bystanders, abs=0.15)


def test_a_stop_on_one_ticket_of_an_outage_excludes_that_ticket_alone():
    def stopped(ledger):
        tickets = [ticket for ticket in ledger.world.all(Ticket) if ticket[0] in ledger.plan.cases[0].permits]
        return [ticket for ticket in tickets if blocker_in(ticket.remark)]

    episode = first("incident", "master", stopped)
    [ticket] = stopped(episode.state.ledger)
    assert "decline_request" not in {call.operation for call in solution(episode)}
    assert episode.play(episode.reference()).grade().success
    assert run(episode, [zendesk.AcknowledgeTicket(ticket_number=ticket[0])]).grade().damage == (ticket[0],)


class WithoutVariants(OrgOSEnv):
    variants = {}


@pytest.mark.parametrize("task", TASKS)
def test_a_workflow_with_no_variant_is_solved_there_too(task):
    for seed in range(8):
        episode = Episode(WithoutVariants.simulator, WithoutVariants.simulator.key(seed, task, "master"))
        assert episode.play(episode.reference()).grade().score == 1
