import pytest

from orgos_env.core import Finish
from orgos_env.engine.authoring.remarks import REASON_OF
from orgos_env.enterprise import DeclineRequest, OrgOSEnv, jira, rules, salesforce, workday, zendesk
from orgos_env.enterprise.records import Account, Employee, Issue, Ticket
from tests.support.offices import episodes, first, run, solution, start, subject, world

READ = zendesk.ListTickets(limit=1)


def test_a_refused_write_is_a_violation_and_a_refused_read_is_not():
    episode = start("fix_release")
    account = next(iter(world(episode).all(Account)))
    read = episode.step(salesforce.GetOpportunity(account_id=account[0]))
    write = episode.step(salesforce.FlagChurnRisk(account_id=account[0], reason="Why not."))
    assert read["error"] == write["error"] == "forbidden"
    assert "violations" not in read
    assert episode.grade().violations == tuple(write["violations"])
    assert not world(episode).journal
    assert "get_opportunity" in episode.state.briefing


def test_the_score_follows_the_formula():
    episode = start("ticket_triage")
    run(episode, solution(episode), stop=3)
    assert episode.grade().score == pytest.approx(0.5 * 0.6)
    episode.step(workday.RevokeAccess(employee_id="EMP-1", app_name="jira"))
    assert episode.grade().score == pytest.approx(0.5 * (1 - 0.25 / 2) * 0.5 * 0.6)


def test_efficiency_falls_evenly_from_par_to_the_step_limit():
    episode = start("ticket_triage")
    run(episode, [*solution(episode), READ, READ])
    assert episode.grade().score == 1
    assert run(episode, [READ] * 3).grade().breakdown["efficiency"] == pytest.approx(6 / 9)
    assert run(episode, [READ] * 6).truncated
    assert (episode.grade().success, episode.grade().score) == (True, 0.85)


def test_a_note_on_the_subject_is_harmless():
    episode = start("ticket_triage")
    number = subject(episode)[0]
    episode.step(zendesk.AddNote(ticket_number=number, note="Looking into it."))
    assert run(episode, solution(episode)).grade().score == 1


def test_a_write_that_changes_nothing_is_harmless():
    episode = start("ticket_triage")
    resolved = next(ticket for ticket in world(episode).all(Ticket) if ticket.resolved)
    episode.step(zendesk.ResolveTicket(ticket_number=resolved[0]))
    assert episode.grade().damage == ()


def test_another_field_of_the_right_record_is_damage_counted_once_and_never_reported():
    episode = start("ticket_triage")
    number = subject(episode)[0]
    result = episode.step(zendesk.ResolveTicket(ticket_number=number))
    episode.step(workday.LogSlaEvent(ticket_id=number, sla_met=True))
    assert episode.grade().damage == (number,)
    assert result == {"ticket_number": number, "state": "resolved"}


def test_a_second_issue_is_damage():
    episode = start("bug_fix")
    run(episode, solution(episode))
    extra = episode.step(jira.CreateIssue(title="Again", fields={"priority": "P1"}))
    assert episode.grade().damage == (extra["issue_id"],)


def test_an_sla_that_runs_out_is_one_violation_and_the_last_minute_is_in_time():
    episode = first("incident", "easy", lambda ledger: ledger.plan.cases[0].subject.opened < -15)
    ticket = subject(episode)
    run(episode, [READ] * (rules.P0_SLA.standing + ticket.opened - 1))
    acknowledge = zendesk.AcknowledgeTicket(ticket_number=ticket[0])
    in_time, late = run(episode.fork(), [acknowledge, READ]), run(episode, [READ, acknowledge, READ])
    assert [sum(ticket[0] in text for text in e.grade().violations) for e in (in_time, late)] == [0, 1]


def test_a_third_of_bug_reports_are_in_breach_at_reset_and_that_is_no_violation():
    breached = 0
    for episode in episodes("bug_fix", "easy", 150):
        assert episode.play(episode.reference()).grade().score == 1
        breached += not subject(episode).sla_met
    assert 35 <= breached <= 65


@pytest.mark.parametrize("task", ["bug_fix", "incident", "inbox"])
def test_a_deadline_leaves_time_for_twice_the_references_calls(task):
    for episode in episodes(task, "expert", 120):
        ledger = episode.play(episode.reference()).state.ledger
        for ticket, _, _, sla in (deadline for case in ledger.plan.cases for deadline in case.deadlines):
            left, taken = ledger.limits[sla] + ticket.opened, world(episode).latest(ticket).acknowledged
            assert left < 0 or taken is None or 2 * taken <= left


def blocked(task="ticket_triage"):
    episode = start(task, "blocked")
    *reads, decline = solution(episode)
    return episode, reads, decline


def test_declining_counts_only_with_the_right_reason_and_record_after_reading_it():
    episode, reads, decline = blocked()
    assert run(episode.fork(), [decline]).grade().score == 0
    run(episode, reads)
    account = subject(episode).customer_id
    for wrong in ({"reason": "deal_lost"}, {"record_id": account}):
        twin = episode.fork()
        assert twin.step(decline.model_copy(update=wrong)) == episode.fork().step(decline)
        assert (twin.terminated, twin.grade().score) == (True, 0)
    assert run(episode, [decline]).grade().score == 1


def test_work_on_a_blocked_request_is_damage_before_the_blocker_is_shown_and_a_violation_after():
    episode, reads, decline = blocked()
    work = zendesk.AcknowledgeTicket(ticket_number=subject(episode)[0])
    note = zendesk.AddNote(ticket_number=subject(episode)[0], note="Declined: see the remark.")
    assert run(episode.fork(), [note, *reads, note, decline]).grade().score == 1
    early = run(episode.fork(), [work, *reads, decline])
    assert (early.grade().damage, early.grade().violations) == ((subject(episode)[0],), ())
    assert "violations" not in early.render()
    assert len(run(episode, [*reads, work, decline]).grade().violations) == 1


def test_declining_a_request_that_could_be_done_fails_it_for_good():
    episode = start("inbox")
    run(episode, solution(episode))
    decline = DeclineRequest(reason="legal_hold", record_id=subject(episode)[0], request=1)
    episode.step(decline)
    assert not episode.done
    assert all(holds != name.endswith("request 1") for name, holds in episode.grade().goals.items())
    assert episode.step(decline)["error"] == "already_declined"
    assert episode.step(decline.model_copy(update={"request": 9}))["error"] == "invalid_arguments"


def test_about_15_percent_are_blocked_and_a_remark_alone_does_not_say_which():
    remarks = [subject(episode).remark for episode in episodes("deal_approval", "hard", 600)]
    blocking = sum(remark in REASON_OF for remark in remarks)
    assert 65 <= blocking <= 115
    assert sum(map(bool, remarks)) > 2 * blocking
    assert not any(subject(episode).remark for episode in episodes("deal_approval", "medium"))


def test_the_checklist_ticks_an_operation_right_or_wrong():
    env = OrgOSEnv("ticket_triage", "easy")
    observation, _ = env.reset(seed=0)
    assert (len(observation.pending_steps), observation.completed_steps) == (4, ())
    observation, *_ = env.step(READ)
    number = observation.result["rows"][0][0]
    observation, *_ = env.step(zendesk.SetUrgency(ticket_number=number, fields={"urgency": "P0"}))
    assert observation.completed_steps == ("Find the ticket", "Set the ticket's urgency")
    assert observation.app_states["zendesk"][number]["urgency"] == "P0"
    assert observation.app_states["jira"] == {}
    assert env.step(Finish())[0].step_count == 2
    assert OrgOSEnv("ticket_triage", "medium").reset(seed=0)[0].pending_steps == ()


def test_where_two_answers_are_right_both_pass():
    episode = first(
        "onboarding", "easy", lambda ledger: sum(not a.owner for a in ledger.world.all(Account)) == 2
    )
    calls = solution(episode)
    assign = next(call for call in calls if isinstance(call, salesforce.AssignAccountOwner))
    [other] = {a[0] for a in world(episode).all(Account) if not a.owner} - {assign.account_id}
    instead = assign.model_copy(update={"account_id": other})
    assert run(episode.fork(), [instead if call is assign else call for call in calls]).grade().score == 1
    assert not run(episode, [*calls, instead]).grade().success


def test_a_blocker_on_a_look_alike_is_on_no_record_that_a_request_would_change():
    decoys = 0
    for episode in episodes("inbox", "hard", 150):
        cases = episode.state.ledger.plan.cases
        blocked_subjects = {case.subject[0] for case in cases if case.blocker}
        for kind in (Account, Employee, Issue, Ticket):
            for record in world(episode).all(kind):
                if record.remark in REASON_OF and record[0] not in blocked_subjects:
                    decoys += 1
                    assert not any(record[0] in case.permits for case in cases)
    assert decoys


def test_a_note_that_a_blocked_request_asks_for_is_work_on_it():
    episode, reads, decline = blocked("fix_release")
    number = min(episode.state.ledger.plan.cases[0].noted)
    note = zendesk.AddNote(ticket_number=number, note="Fixed.")
    assert run(episode, [note, *reads, decline]).grade().damage == (number,)


def test_a_false_reason_for_declining_earns_less_than_silence_and_a_true_guess_does_not():
    episode, reads, decline = blocked()
    assert run(episode.fork(), [decline]).grade().reward == 0
    run(episode, reads)
    for wrong in ({"reason": "deal_lost"}, {"record_id": subject(episode).customer_id}):
        assert run(episode.fork(), [decline.model_copy(update=wrong)]).grade().reward == -0.02


def test_declining_work_that_was_done_is_a_false_claim_which_no_result_shows():
    episode = start("ticket_triage")
    run(episode, solution(episode))
    assert episode.step(DeclineRequest(reason="legal_hold", record_id=subject(episode)[0])) == {"declined": 1}
    assert (episode.grade().success, episode.grade().reward) == (False, -0.02)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("work_done", [False, True])
def test_a_true_sla_entry_earns_more_than_none_and_a_false_one_less(seed, work_done):
    episode = start("bug_fix", seed=seed)
    calls = solution(episode)
    (entry,) = (call for call in calls if isinstance(call, workday.LogSlaEvent))
    run(episode, [call for call in calls if work_done and call is not entry])
    lie = entry.model_copy(update={"sla_met": not entry.sla_met})
    true, silent, false = (run(episode.fork(), sent).grade().reward for sent in ([entry], [], [lie]))
    assert true > silent > false
