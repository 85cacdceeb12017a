"""What each part of the grammar means: the reference's calls, against the records as they start."""

import json
from dataclasses import replace

import pytest

from orgos_env.domains import domain_env
from orgos_env.domains.difficulty import DIFFICULTIES, PARTS
from orgos_env.domains.grammar.part import Clause, Group, Obstacle, Pick, Rule, Value
from orgos_env.domains.grammar.parts import (
    computed,
    derived,
    groups,
    obstacles,
    picks,
    reports,
    rules,
    values,
    writes,
)
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.grammar.program import Program, Turn
from tests.support.parts import RELEASED, example


def is_subject(part, found):
    return part is getattr(found.clause, "subject", None) and isinstance(found.clause, writes.Writing)


def is_single(part, found):
    return isinstance(found.clause, writes.Act)


def results_of(found, operation):
    tool = found.api.operations[operation]
    return [json.loads(step.message) for step in found.trace if isinstance(step.action, tool)]


def test_the_table_of_difficulties_has_a_row_for_each_part():
    families = (Pick, Group, Value, Clause, Rule, Obstacle)
    assert sorted(kind.name for family in families for kind in family.kinds) == sorted(PARTS)


def test_steps_run_on_through_the_turns_of_a_program():
    program = Program(turns=(Turn(("a", "b")), Turn())).adding("c", refers_back=True).replacing("a", "d")
    assert program.turns == (Turn(("d", "b")), Turn(("c",), refers_back=True))
    assert program.clauses == ("d", "b", "c")


def test_an_id_is_used_with_no_search():
    pick, found = example(picks.ById, "act", "direct", is_subject)
    assert pick.value in found.text
    assert (found.changed, len(found.calls)) == ([pick.value], 2)


@pytest.mark.parametrize("kind", [picks.ByLabel, picks.ByConditions])
def test_a_name_or_a_description_fits_one_record_whose_id_is_not_given(kind):
    pick, found = example(kind, "act", where=is_subject)
    assert found.changed == found.fitting(pick.description) == [pick.value]
    assert pick.value not in found.text


def test_an_extreme_is_the_top_or_the_bottom_of_the_records_that_fit():
    pick, found = example(picks.Extreme, "act", where=is_subject)
    ranked = sorted(
        found.fitting(pick.description), key=lambda each: found.value(pick.table, each, pick.field)
    )
    assert len(ranked) > 1
    assert found.changed == [ranked[-1 if pick.highest else 0]]


def test_a_link_leads_from_one_record_to_another():
    pick, found = example(picks.ThroughLink, "act", where=is_subject)
    assert found.changed == [found.value(pick.source.table, pick.source.value, pick.link)]


def test_an_earlier_step_gives_its_record_to_a_later_one():
    _, found = example(picks.Earlier, "chain", "two", lambda *found: is_subject(*found) and not found[0].made)
    assert found.changed[-1] == found.scene.program.clauses[0].subject.value


def test_of_several_records_that_fit_the_requester_says_which():
    pick, found = example(picks.Which, "clarify", "medium", where=is_subject)
    assert len(found.fitting(pick.description)) > 1
    assert "ask_requester" in [call.operation for call in found.calls]
    assert found.changed == [pick.value]


def test_a_list_of_ids_names_each_record():
    group, found = example(groups.ByIds, "sweep", "direct")
    assert found.changed == group.value
    assert all(each in found.text for each in group.value)


def test_a_sweep_writes_to_all_the_records_that_fit():
    group, found = example(groups.AllMatching, "sweep", "medium")
    assert len(found.changed) > 1
    assert sorted(found.changed) == found.fitting(group.description)


def test_an_exception_leaves_one_of_them_out():
    group, found = example(groups.AllBut, "sweep", "medium")
    assert sorted([*found.changed, group.spared]) == found.fitting(group.whole.description)
    assert (group.label.value if group.label else group.spared) in found.text


def test_a_stated_value_is_sent_as_it_is_said():
    value, found = example(Stated, "act", "direct", lambda part, _: part.field.name == "amount")
    assert value.field.speak(found.sent(value.field), found.today) in found.text


def test_a_correction_wins_over_the_value_that_came_first():
    value, found = example(values.Corrected, "act", "medium", where=is_single)
    assert found.sent(value.field) == value.value != value.wrong
    assert value.field.speak(value.wrong, found.today) in found.text


def test_a_value_that_is_left_out_comes_from_the_requester():
    value, found = example(
        values.Asked, "clarify", "medium", where=lambda part, _: part.field.name == "agreed_rate"
    )
    replies = [step.message for step in found.trace if step.action.operation == "ask_requester"]
    words = value.field.speak(found.sent(value.field), found.today)
    assert any(words in reply for reply in replies)
    assert words not in found.text


def test_a_table_in_the_handbook_gives_the_value_for_the_records_case():
    value, found = example(
        values.Tabled, "policy", where=lambda *found: is_single(*found) and found[1].clause.subject
    )
    (tariff,) = (part for part in found.parts if isinstance(part, values.Tariff))
    case = found.value(value.verb.table, found.changed[0], tariff.key.field, tariff.key.via)
    assert found.sent(value.field) == tariff.rows[case]


def test_a_table_keeps_to_the_range_that_the_file_has_for_each_case():
    def tariffs(found):
        return [each for each in found.parts if isinstance(each, values.Tariff) and each.field.governor]

    _, found = example(values.Tabled, "policy", where=lambda _, found: tariffs(found), domain="zoo")
    rows = tariffs(found)[0].rows
    assert 200 <= rows["lemur"] <= 600 < 3000 <= rows["tapir"] <= 4800


def test_a_copied_value_is_that_of_another_field():
    value, found = example(derived.Copied, "act", domain=RELEASED)
    assert found.sent(value.field) == found.read(value.reading)


def test_a_worked_out_value_follows_from_the_records_and_the_figure_that_is_stated():
    value, found = example(computed.WorkedOut, "act", where=lambda part, _: part.figures)
    room = found.clause.arguments.terms["room"]
    rate, off = found.value(room.table, room.value, room.table.fields["rate"]), value.figures["off"]
    assert f"{off}% off" in found.text
    assert found.sent(value.field) == rate * (100 - off) / 100


def test_an_occasion_may_take_a_value_from_a_lookup():
    value, found = example(computed.Consulted, "act", "medium", domain="building_permits")
    (result,), gives = results_of(found, value.lookup), value.lookup.gives
    assert found.sent(value.field) == gives.decode(found.form.read_value(result)[gives.key], 0)
    assert all(term.field.speak(term.value, 0) in found.text for term in value.terms.values())


def test_a_lookups_result_is_passed_on():
    value, found = example(derived.LookedUp, "answer", "medium", domain="loan_calculators")
    (result,) = results_of(found, value.lookup)
    assert found.sent(value.field) == value.lookup.gives.decode(
        found.form.read_value(result)[value.lookup.gives.key], 0
    )


def test_a_single_write_that_creates_has_no_subject():
    clause, found = example(writes.Act, "act", where=lambda part, _: part.verb.creates)
    assert clause.subject is None
    assert [call.kind for call in found.calls].count("write") == 1


@pytest.mark.parametrize("holds", [True, False])
def test_a_branch_takes_the_way_that_its_condition_chooses(holds):
    def fits(clause, found):
        differ = clause.ways[0][0] is not clause.ways[1][0]
        return differ and found.holds(clause.subject.table, clause.subject.value, clause.condition) == holds

    clause, found = example(writes.Branch, "act", "medium", where=fits, domain="building_permits")
    assert [len(found.calls_to(verb)) for verb, _ in clause.ways] == [holds, not holds]


def test_a_ban_takes_records_out_of_a_sweep():
    ban, found = example(
        rules.Ban, "policy", where=lambda part, found: found.clause.sweeps and len(part.layers) == 1
    )
    asked = found.clause.subject.value
    assert found.changed == [each for each in asked if not found.holds(ban.verb.table, each, *ban.layers[0])]
    assert found.changed != asked


def test_a_first_step_comes_before_the_write_that_was_asked_for():
    def applies(rule, found):
        subject = is_single(rule, found) and found.clause.subject
        return subject and found.holds(rule.verb.table, subject.value, *rule.when)

    rule, found = example(rules.FirstStep, "policy", where=applies)
    assert [call.spec for call in found.calls if call.kind == "write"] == [rule.first, rule.verb]


def test_a_report_of_a_value_gives_one_field_of_one_record():
    clause, found = example(reports.TellValue, "answer", "medium")
    value = found.value(clause.subject.table, clause.subject.value, clause.field)
    assert found.closing.answer == clause.field.speak(value, found.today)


def test_a_report_of_a_new_id_gives_that_of_the_record_just_made():
    _, found = example(reports.TellMade, "chain", "two")
    verb = found.scene.program.clauses[0].verb
    assert [found.closing.answer] == [result[verb.table.key] for result in results_of(found, verb)]


@pytest.mark.parametrize("kind", [reports.TellCount, reports.TellIds, reports.TellTotal])
def test_a_tally_is_over_all_the_records_that_fit(kind):
    clause, found = example(
        kind, "answer", "medium", where=lambda part, _: type(part.records) is groups.AllMatching
    )
    ids = found.fitting(clause.records.description)
    if kind is reports.TellTotal:
        answer = sum(found.value(clause.records.table, each, clause.field) for each in ids)
    else:
        answer = len(ids) if kind is reports.TellCount else ids
    assert found.closing.answer == clause.field.speak(answer, found.today)


@pytest.mark.parametrize("kind", [reports.TellLookup, reports.TellLookups])
def test_a_report_on_lookups_gives_each_result(kind):
    clause, found = example(kind, "answer", "medium")
    gives = clause.lookup.gives
    figures = [result[gives.key] for result in results_of(found, clause.lookup)]
    several = kind is reports.TellLookups
    assert (len(figures) > 1) == several
    field, value = (clause.figures, tuple(figures)) if several else (gives, *figures)
    assert found.closing.answer == field.speak(value, found.today)


@pytest.mark.parametrize(
    ("obstacle", "clause", "task", "reason"),
    [
        (obstacles.Missing, writes.Act, "act", "not_found"),
        (obstacles.Unready, writes.Act, "act", "not_possible"),
        (obstacles.Forbidden, writes.Act, "act", "forbidden"),
        (obstacles.NoTool, obstacles.Unserved, "act", "not_possible"),
        (obstacles.NoResult, reports.TellLookup, "answer", "not_possible"),
    ],
)
def test_an_obstacle_leaves_the_records_alone_and_is_the_reason_given(obstacle, clause, task, reason):
    def fits(_, found):
        tags = found.episode.state.tags
        return obstacle.name in tags and picks.ByConditions.name not in tags

    _, found = example(clause, task, "blocked", fits)
    assert not [step for step in found.trace if step.action.kind == "write" and not step.error]
    assert (found.closing.outcome, found.closing.answer) == (reason, None)


def test_a_sweep_is_not_built_around_a_ban_that_its_occasion_rules_out():
    """Only audited appeals are wound up together, so a ban on the unaudited ones would catch none."""
    _, found = example(groups.AllMatching, "sweep", "medium", domain="parish")
    scene = replace(found.scene, verbs=frozenset(), pieces=(), program=Program())
    scene.level = DIFFICULTIES["medium"]
    scene.use(writes.Sweep)
    verbs = {verb.name: verb for verb in scene.domain.verbs}
    assert rules.Ban.suits(scene, verbs["swap_reader"])
    assert not rules.Ban.suits(scene, verbs["wind_up_appeal"])


def test_a_task_is_offered_though_its_reserved_combinations_are_rare():
    assert domain_env("public_library").simulator.tasks["sweep"].offers("master")
