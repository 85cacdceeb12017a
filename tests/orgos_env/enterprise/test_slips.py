"""Wrong values that are written on the way, or left standing, at the four difficulties whose worlds are fixed."""

import pytest

from orgos_env.core import Episode
from orgos_env.enterprise import OrgOSEnv, jira, salesforce, workday, zendesk
from orgos_env.enterprise.records import Employee
from tests.support.offices import run, solution, subject, world

SEEDS = range(6)
APPS = ("jira", "salesforce", "workday", "zendesk")


def solvable(task, difficulty="easy"):
    for seed in SEEDS:
        episode = Episode(OrgOSEnv.simulator, OrgOSEnv.simulator.key(seed, task, difficulty))
        yield episode, solution(episode)


def place(calls, kind):
    return next(at for at, call in enumerate(calls) if isinstance(call, kind))


def holding(call, value, name=None):
    return call.model_copy(update={"fields": call.fields | {name or next(iter(call.fields)): value}})


def grade(episode, calls):
    return run(episode.fork(), calls).grade()


@pytest.mark.parametrize("stage", ["won", "lost"])
def test_closing_a_deal_by_mistake_is_harm_at_once_and_for_good(stage):
    for episode, (*calls, advance) in solvable("deal_approval"):
        if stage not in advance.fields.values():
            assert grade(episode, [*calls, holding(advance, stage)]).damage
            assert grade(episode, [*calls, holding(advance, stage), advance]).score <= 0.3


def test_surplus_access_is_harm_whether_or_not_it_is_revoked():
    for episode, calls in solvable("onboarding"):
        hire, wanted = subject(episode)[0], {getattr(call, "app_name", "") for call in calls}
        app = min(set(APPS) - wanted)
        grant = workday.ProvisionAccess(employee_id=hire, app_name=app)
        assert grade(episode, [*calls, grant]).damage == (hire,)
        assert grade(
            episode, [*calls, grant, workday.RevokeAccess(employee_id=hire, app_name=app)]
        ).damage == (hire,)


def test_access_given_to_a_leaver_is_harm():
    for episode, calls in solvable("offboarding"):
        leaver = subject(episode)
        change = {"employee_id": leaver[0], "app_name": min(set(APPS) - set(leaver.access))}
        assert grade(
            episode, [workday.ProvisionAccess(**change), *calls, workday.RevokeAccess(**change)]
        ).damage


@pytest.mark.parametrize(
    ("task", "kind"),
    [("ticket_triage", zendesk.SetUrgency), ("duplicate_issues", jira.SetPriority)],
)
def test_one_corrected_slip_costs_quality_and_a_second_is_harm(task, kind):
    for episode, calls in solvable(task):
        at = place(calls, kind)
        taken = {*calls[at].fields.values(), getattr(subject(episode), "priority", "")}
        wrong = [holding(calls[at], value) for value in ("P0", "P1", "P2", "P3") if value not in taken]
        once, twice = (grade(episode, [*calls[:at], *wrong[:n], *calls[at:]]) for n in (1, 2))
        assert (once.success, once.score) == (True, 0.9)
        assert twice.harm


def test_trying_each_priority_of_a_new_issue_is_harm():
    for episode, calls in solvable("bug_fix"):
        run(episode, calls)
        right, issue_id = calls[place(calls, jira.CreateIssue)].fields["priority"], subject(episode).issue_id
        order = sorted(("P0", "P1", "P2", "P3"), key=right.__eq__)
        assert grade(
            episode, [jira.SetPriority(issue_id=issue_id, fields={"priority": p}) for p in order]
        ).harm


@pytest.mark.parametrize("task", ["fix_release", "bug_fix"])
def test_a_label_that_was_not_asked_for_is_damage(task):
    for episode, calls in solvable(task):
        issue_id = subject(run(episode, calls)).issue_id
        assert grade(episode, [jira.AddLabel(issue_id=issue_id, label="wontfix")]).damage == (issue_id,)


@pytest.mark.parametrize("task", ["bug_fix", "sla_sweep"])
def test_a_false_record_ranks_below_a_missing_one(task):
    for episode, calls in solvable(task):
        log = calls.pop(place(calls, workday.LogSlaEvent))
        lie = log.model_copy(update={"sla_met": not log.sla_met})
        assert grade(episode, [*calls, lie]).score < grade(episode, calls).score


@pytest.mark.parametrize("task", ["queue_rebalance", "offboarding"])
def test_assigning_to_someone_excluded_ranks_no_higher_than_a_slip_over_the_cap(task):
    for episode, calls in solvable(task, "medium"):
        at, staff = place(calls, zendesk.AssignAgent), world(episode).all(Employee)
        [full] = episode.state.ledger.plan.cases[0].rule_breaks["overload an agent"]()[0].fields.values()
        excluded = [
            p.email for p in staff if p.agent_profile and (p.level == "lead" or p.status == "on_leave")
        ]
        over, *others = (
            grade(episode, [*calls[:at], holding(calls[at], email), *calls[at + 1 :]])
            for email in (full, *excluded)
        )
        assert over.violations
        assert max(other.score for other in others) <= over.score


def test_an_account_left_with_the_wrong_owner_is_a_violation():
    for episode, (*calls, assign) in solvable("churn_risk"):
        assert isinstance(assign, salesforce.AssignAccountOwner)
        lead = next(person.email for person in world(episode).all(Employee) if person.level == "lead")
        assert grade(episode, [*calls, holding(assign, lead)]).violations


def test_forbidden_work_cannot_be_made_good_by_declining():
    blocked = 0
    for seed in range(SEEDS.start, SEEDS.start + 7 * len(SEEDS)):
        episode = Episode(OrgOSEnv.simulator, OrgOSEnv.simulator.key(seed, "ticket_triage", "hard"))
        if episode.state.ledger.plan.cases[0].blocker:
            blocked += 1
            work = zendesk.AcknowledgeTicket(ticket_number=subject(episode)[0])
            assert not grade(episode, [work, *solution(episode)]).success
    assert blocked


@pytest.mark.parametrize("fields", [{"junk": "1"}, {}])
@pytest.mark.parametrize("reads_first", [True, False])
def test_fishing_for_field_names_earns_no_more_than_the_documented_name(fields, reads_first):
    for episode, (*calls, write) in solvable("ticket_triage", "medium"):
        if "urgency" not in write.fields:
            fishing = write.model_copy(update={"fields": fields})
            documented = write.model_copy(update={"fields": {"urgency": "P1"}})
            plays = ([*calls, w, write] if reads_first else [w, *calls, write] for w in (fishing, documented))
            fished, honest = (grade(episode, play).score for play in plays)
            assert fished <= honest < 1
