import pytest

from orgos_env.enterprise import OrgOSEnv, rules, salesforce, zendesk
from orgos_env.enterprise.records import Ticket
from tests.support.offices import episodes, first, solution, start, subject, world


def renamed_urgency(difficulty):
    return first(
        "ticket_triage", difficulty, lambda ledger: ledger.names["zendesk"].get("urgency") == "priority"
    )


def set_urgency(episode, name):
    return episode.step(zendesk.SetUrgency(ticket_number=subject(episode)[0], fields={name: "P2"}))


def test_a_stale_name_is_refused_with_the_valid_ones_and_changes_no_record():
    episode = renamed_urgency("medium")
    before = list(world(episode).all(Ticket))
    result = set_urgency(episode, "urgency")
    assert (result["error"], result["valid_fields"]) == ("unknown_field", ["priority"])
    assert episode.state.steps == 1
    assert list(world(episode).all(Ticket)) == before
    assert set_urgency(episode, "priority")["priority"] == "P2"
    assert episode.grade().breakdown["schema_adaptation"] == 0.5


def test_a_stale_name_costs_quality_only_once_the_current_one_has_been_shown():
    blind, informed = renamed_urgency("unhinted"), renamed_urgency("unhinted")
    assert "Renamed" not in blind.state.briefing
    set_urgency(blind, "urgency")
    assert blind.grade().breakdown["schema_adaptation"] == 1
    set_urgency(blind, "urgency")
    assert blind.grade().breakdown["schema_adaptation"] == 0
    assert "priority" in informed.step(zendesk.ListTickets(state="new"))["columns"]
    set_urgency(informed, "urgency")
    assert informed.grade().breakdown["schema_adaptation"] == 0


@pytest.mark.parametrize(
    "arguments",
    [{"priority": "p2"}, {"fields": '{"Priority": " P2 "}'}, {"fields": {"urgency": None}, "priority": "P2"}],
)
def test_a_field_may_come_at_the_top_level_as_json_or_in_another_case(arguments):
    episode = renamed_urgency("medium")
    episode.call("set_urgency", {"ticket_number": subject(episode)[0].lower(), **arguments})
    assert subject(episode).urgency == "P2"


@pytest.mark.parametrize("fields", [{}, {"urgency": ""}, {"urgency": "urgent"}])
def test_a_missing_or_unknown_value_is_refused(fields):
    episode = start("ticket_triage")
    result = episode.step(zendesk.SetUrgency(ticket_number=subject(episode)[0], fields=fields))
    assert result["error"] == "invalid_arguments"
    assert not world(episode).journal


def test_fields_change_names_in_mid_episode_with_a_notice():
    episode = first("ticket_triage", "renames", lambda ledger: "zendesk" in ledger.next_names)
    before, after = (episode.step(zendesk.ListTickets()) for _ in range(2))
    old, new = before["columns"][4], after["columns"][4]
    assert "notices" not in before
    assert old != new
    assert f"{old} is now {new}" in after["notices"][0]
    assert set_urgency(episode, old)["error"] == "unknown_field"


def test_a_field_write_sent_before_the_notice_is_refused_with_it_at_no_cost():
    episode = first("ticket_triage", "renames", lambda ledger: "zendesk" in ledger.next_names)
    result = set_urgency(episode, "urgency")
    assert result["error"] == "notice"
    assert result["notices"]
    assert (episode.state.steps, world(episode).journal, episode.grade().quality) == (0, (), 1)


def test_writes_sent_in_one_turn_are_not_caught_out_by_a_renaming():
    episode = first("ticket_triage", "renames", lambda ledger: "zendesk" in ledger.next_names)
    name = episode.step(zendesk.ListTickets())["columns"][4]
    episode.step(zendesk.AcknowledgeTicket(ticket_number=subject(episode)[0]))
    assert set_urgency(episode, name)["error"] == "notice"
    assert episode.grade().quality == 1


def test_transfer_ends_on_names_that_train_never_shows():
    fourth = {names[-1] for app in OrgOSEnv.apps for names in app.renames.values()}
    for difficulty in ("easy", "medium", "hard", "expert"):
        for episode in episodes("bug_fix", difficulty, 10):
            shown = episode.play(episode.reference()).render()
            assert not any(f'"{name}"' in shown for name in fourth)
        for episode in episodes("bug_fix", difficulty, 10, split="transfer"):
            for write in solution(episode):
                assert set(getattr(write, "fields", ())) <= fourth


def deal_that_the_change_decides():
    def wanted(ledger):
        return ledger.next_rules and 5_000 < ledger.plan.cases[0].subject.amount <= 10_000

    return first("deal_approval", "policy", wanted)


def test_a_policy_change_comes_with_the_first_read_of_an_affected_record():
    episode = deal_that_the_change_decides()
    assert "$10,000" in episode.state.briefing
    assert "notices" not in episode.step(salesforce.ListAccounts())
    read = salesforce.GetOpportunity(account_id=subject(episode)[0])
    assert "$5,000" in episode.step(read)["notices"][0]
    assert "notices" not in episode.step(read)
    assert any("$5,000" in rule for rule in episode.state.view()["active_rules"])


def test_a_write_under_the_old_policy_is_held_back_once_and_then_is_a_violation():
    episode = deal_that_the_change_decides()
    advance = solution(episode)[-1]
    assert episode.step(advance)["error"] == "notice"
    assert (episode.state.steps, episode.grade().violations) == (0, ())
    assert "$5,000" in episode.step(advance)["violations"][0]
    assert episode.grade().breakdown["policy_drift_handling"] == 0


def test_an_empty_list_brings_no_notice():
    episode = first("gdpr_request", "policy", lambda ledger: ledger.next_rules)
    assert "notices" not in episode.step(zendesk.ListTickets(query="nothing like this"))
    assert "notices" in episode.step(zendesk.ListTickets())


@pytest.mark.parametrize("task", ["bug_fix", "deal_approval", "sla_sweep", "gdpr_request", "queue_rebalance"])
def test_a_policy_change_often_changes_the_right_answer(task):
    misled = []
    for episode in episodes(task, "medium", 80):
        given = episode.state.given
        if any(limit != rule.standing for rule, limit in given.limits.items()):
            stale = given._replace(limits={rule: rule.standing for rule in given.limits})
            misled.append(not episode.play(episode.simulator.tasks[task].solve(stale)).grade().success)
    assert sum(misled) >= 0.2 * len(misled) > 0


def test_a_briefing_states_only_the_rules_that_apply():
    episode = start("deal_approval")
    assert rules.DEAL_APPROVAL.wording(10_000) in episode.state.briefing
    assert "SLA" not in episode.state.briefing
