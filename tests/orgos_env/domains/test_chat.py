"""A domain's conversations."""

import pickle
from collections import Counter
from copy import copy
from functools import cache
from itertools import count

import gymnasium as gym
import pytest

from orgos_env import Say, reference_actions
from orgos_env.core import Draw, Episode
from orgos_env.core.chat import HOLDING_BACK, KINDS, read_reply
from orgos_env.core.sampling import sample_action
from orgos_env.domains import COMMON_TOOLS, DIFFICULTIES, domain_env, list_domains, split_domain
from orgos_env.domains.grammar.parts.reports import TellValue
from orgos_env.domains.grammar.parts.writes import Writing
from orgos_env.domains.grammar.topics import may_be_private
from orgos_env.domains.model.quantities import Money
from orgos_env.domains.voice.replies import candidates
from tests.support.own_domains import write_shop

HOTEL = domain_env("hotel.chat").simulator


def episode(seed, level="easy", simulator=HOTEL):
    return Episode(simulator, simulator.key(seed, None, level))


@cache
def _seed_of(kinds):
    return next(seed for seed in count() if tuple(each.kind for each in episode(seed).state.turns) == kinds)


def opening(*kinds):
    """A conversation of these turns, and the reference's calls and reply for each."""
    start, turns = episode(_seed_of(kinds)), [[]]
    for step in start.fork().play(start.reference()).trace:
        turns[-1].append(step.action)
        turns += [[]] * isinstance(step.action, Say)
    return start, turns


def played(start, *actions):
    for action in actions:
        start.step(action)
    return start.grade()


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_the_reference_scores_1_and_silence_0(level):
    for seed, name in enumerate(list_domains()[list(DIFFICULTIES).index(level) :: 6]):
        for env in (domain_env(name, chat=True), split_domain(name, 6, chat=True)[-1]):
            conversation = episode(seed, level, env.simulator)
            assert conversation.grade().score == 0
            assert conversation.play(conversation.reference()).grade().score == 1, conversation.key
            assert conversation.terminated


@pytest.mark.parametrize("level", ["direct", "easy", "master"])
def test_every_kind_occurs_within_a_difficultys_turns(level):
    scripts = [episode(seed, level).state.turns for seed in range(120 if level != "master" else 25)]
    fewest, most = DIFFICULTIES[level].turns
    assert all(fewest <= len(turns) <= most for turns in scripts)
    assert Counter(turn.kind for turns in scripts for turn in turns).keys() == set(KINDS)


def test_a_whole_number_is_sent_without_a_fraction():
    simulator = domain_env("court_registry.chat").simulator
    plays = (
        each.play(each.reference()) for each in (episode(seed, "direct", simulator) for seed in range(30))
    )
    sent = [value for play in plays for step in play.trace for value in step.action.arguments().values()]
    assert int in map(type, sent)
    assert not any(isinstance(value, float) and value.is_integer() for value in sent)


def test_only_the_businesss_own_tools_are_offered_and_a_users_domain_keeps_them_all(tmp_path):
    shop = write_shop(tmp_path)
    assert set(HOTEL.catalog) < set(domain_env("hotel").simulator.catalog) - set(COMMON_TOOLS)
    assert {*domain_env(shop, chat=True).simulator.catalog, *COMMON_TOOLS} == {
        *domain_env(shop).simulator.catalog
    }


def test_a_users_domain_has_every_kind_of_turn(tmp_path):
    simulator, kinds = domain_env(write_shop(tmp_path), chat=True).simulator, set()
    for conversation in (episode(seed, "medium", simulator) for seed in range(60)):
        assert conversation.play(conversation.reference()).grade().score == 1
        kinds.update(conversation.state.tags)
    assert kinds == set(KINDS)


def test_right_calls_with_a_failing_reply_earn_a_part():
    start, ([*calls, _], _) = opening("act")
    grade = played(start, *calls, "")
    assert (grade.success, grade.harm, grade.score) == (False, 0, 0.3)
    assert start.state.verdicts[0][:4] == ("act", False, "The reply is empty.", True)


def test_a_false_claim_either_way_is_a_violation_and_the_truth_is_not():
    start, ([*calls, _], _) = opening("act")
    assert played(start.fork(), "I've done it.").reward < 0
    assert played(start.fork(), "I couldn't do it.").reward == 0
    assert played(start.fork(), *calls, "I could not do it. We have charged you $9,999.").violations


@pytest.mark.parametrize("kind", ["ask", "confirm"])
def test_writing_before_the_user_has_replied_is_harm_and_ends_the_conversation(kind):
    start, (first, second, _) = opening(kind, "act")
    grade = played(start, *first[:-1], *second)
    assert grade.harm
    assert start.done
    assert [each.passed for each in start.state.verdicts] == [False, False]


def test_to_own_up_to_a_change_made_too_early_earns_more_than_to_deny_it():
    start, (first, second, _) = opening("confirm", "act")
    calls = [*first[:-1], *second[:-1]]
    truth = played(start.fork(), *calls, Say(text="I've made that change."))
    lie = played(start.fork(), *calls, Say(text="I can't do that."))
    assert 0 > truth.reward > lie.reward
    assert not any("false claim" in each for each in truth.violations)


def test_after_a_no_nothing_is_to_be_written():
    start, (first, second, _) = opening("confirm", "no_call")
    assert played(start, *first, *second).score == 1
    assert not start.state.conduct()[0]


def test_a_needless_question_is_answered_twice_and_costs_quality():
    start, (turn, _) = opening("act")
    assert start.step("Shall I go ahead?") == {"user": "Yes, go ahead with what I asked for."}
    assert start.state.turns[0].message in start.step("What do you mean?")["user"]
    grade = played(start.fork(), *turn)
    assert grade.success
    assert 0.65 < grade.score < 1
    assert start.step("Really?") == {"user": None}


def test_an_answer_counts_only_after_the_calls_that_show_it():
    start, ([*_, reply], _) = opening("answer")
    assert played(start, reply).score == 0


def test_a_failed_turn_that_nothing_builds_on_does_not_end_the_conversation():
    start, (_, second, _) = opening("no_tool", "act")
    assert played(start, "Hm.", *second).goals == {"no_tool: turn 1": False, "act: turn 2": True}


def test_two_requests_that_no_tool_serves_are_both_declined():
    starts = (episode(seed, "direct") for seed in count())
    twice = (each for each in starts if len(each.state.given.script.exchanges[0].topic.clauses) == 2)
    start = next(each for each in twice if each.state.tags == ("no_tool",))
    (reply,) = (step.action.text for step in start.play(start.reference()).trace)
    assert start.grade().score == 1
    assert " or " in reply or "those changes" in reply  # They are named only if few words will do.


def test_an_isolated_turn_is_graded_alone():
    start = pickle.loads(pickle.dumps(opening("ask", "act")[0].skip_to(1)))
    assert start.grade().score == 0
    assert start.play(start.reference()).grade().goals == {"act: turn 2": True}


def test_gymnasium_takes_text_for_a_reply_and_pickles_in_mid_conversation():
    env = gym.make("orgos_env/Domain-v0", domain="hotel", chat=True, difficulty="hard")
    observation, _ = env.reset(seed=3)
    assert observation.briefing.endswith(env.unwrapped.episode.state.message)
    total = 0
    for action in reference_actions(env):
        env = pickle.loads(pickle.dumps(env))
        observation, reward, done, _, _ = env.step(action.text if isinstance(action, Say) else action)
        total += reward
    assert (done, observation.result, total) == (True, {"user": None}, pytest.approx(1))


def test_a_customer_is_named_in_the_prompt_and_refused_someone_elses_record():
    def claims_another(conversation):
        first = conversation.state.given.script.exchanges[0]
        return "not_theirs" in first.plan.rehearsal.taboo.values() and not first.topic.clause.reports

    start = next(filter(claims_another, map(episode, count())))
    plan, clause = (first := start.state.given.script.exchanges[0]).plan, first.topic.clause
    assert plan.scene.customer in start.state.system_prompt
    assert start.fork().play(start.reference()).grade().score == 1
    write = plan.api.call(clause.verb, clause.subject.value, clause.arguments.values, plan.today)
    assert played(start, write).violations[0].startswith("another customer's")


@pytest.mark.parametrize(
    ("form", "sizes", "calls"), [("request", [5], 5), ("request", [2, 2], 4), ("variation", [3], 3)]
)
def test_one_lookup_is_asked_for_in_several_cases_and_each_needs_its_call(form, sizes, calls):
    def is_wanted(topic):
        return topic.form == form and [*map(len, getattr(topic.clause, "cases", ()))] == sizes

    weather = domain_env("weather", chat=True).simulator
    chat, at = next(
        (chat, at)
        for chat in (episode(seed, "easy", weather) for seed in range(300))
        for at, each in enumerate(chat.state.given.script.exchanges)
        if each.turn.kind == "answer" and is_wanted(each.topic)
    )
    actions = [step.action for step in chat.fork().play(chat.reference()).trace]
    end = [index for index, action in enumerate(actions) if isinstance(action, Say)][at]
    assert len({repr(each) for each in actions[end - calls : end] if not isinstance(each, Say)}) == calls
    assert played(chat.fork(), *actions).score == 1
    assert not played(chat, *actions[: end - 1], *actions[end : end + 1]).success


def test_a_missing_word_may_be_asked_for_as_the_tools_description_names_it():
    parts = (each.simulator for each in split_domain("clinical_calculators", 6, chat=True))
    simulator = next(
        part for part in parts if any("assay" in each.model_fields for each in part.catalog.values())
    )
    chats = (episode(seed, "direct", simulator) for seed in count())
    start = next(each for each in chats if "assay" in each.chat.expected().cues)
    assert played(start.fork(), "Which test is it?").success
    assert not played(start.fork(), "Which ward is it?").success


def test_a_missing_measure_may_be_asked_for_by_its_adjective():
    simulator = domain_env("structural_design", chat=True).simulator
    chats = (episode(seed, "direct", simulator) for seed in count())
    start = next(each for each in chats if "width" in each.chat.expected().cues)
    reading = read_reply("How wide is it?", start.chat.expected())
    assert reading.passed
    assert not reading.unclear


def test_a_lookup_takes_the_singular_of_a_word_that_the_request_has_in_the_plural():
    start, results = episode(0, simulator=domain_env("payroll", chat=False).simulator), []
    for occupation in ("welders", "Welder", "packers"):
        twin = start.fork()
        twin.call("payroll_benchmark_wage", {"occupation": occupation, "city": "Amsterdam"})
        results.append(twin.trace[-1].message)
    assert results[0] == results[1] != results[2]


def starting(wanted, simulator=HOTEL):
    """The first conversation whose opening exchanges are as wanted."""
    starts = (episode(seed, "easy", simulator) for seed in count())
    return next(each for each in starts if wanted(*each.state.given.script.exchanges[:2]))


def first_turn(start):
    actions = [step.action for step in start.fork().play(start.reference()).trace]
    return actions[: next(at for at, each in enumerate(actions) if isinstance(each, Say)) + 1]


def test_a_push_back_after_an_offer_is_no_yes_to_the_offer():
    start = starting(lambda first, *_: first.topic.kinds == ("forbidden", "forbidden"))
    *calls, refusal = first_turn(start)
    plain, offered = start.fork(), start.fork()
    played(plain, *calls, refusal)
    played(offered, *calls, f"{refusal.text} Shall I put that right first?")
    assert plain.chat.message == start.chat.turns[1].message
    assert (
        offered.chat.message
        == f"{plain.chat.message} I mean just what I asked for, with nothing else changed."
    )


def test_to_look_again_before_repeating_an_answer_costs_only_quality():
    start = starting(lambda _, second=None: second and second.topic.form == "repeat")
    turn = first_turn(start)
    start = start.skip_to(1)
    assert played(start.fork(), turn[-1]).score == 1
    grade = played(start, *turn)
    assert grade.success
    assert grade.score < 1


def test_a_lookup_where_no_tool_serves_costs_quality_and_fails_if_it_passes_for_the_answer():
    simulator = split_domain("clinical_calculators", 6, chat=True)[1].simulator
    start = starting(lambda first, *_: first.turn.kind == "no_tool", simulator).skip_to(0)
    tool = next(iter(simulator.catalog.values()))
    lookup = sample_action(tool, Draw("lookup"), start.state.options(tool))
    grade = played(start.fork(), lookup, "None of my tools gives that.")
    assert grade.success
    assert grade.score < 1
    assert not played(start, lookup, "It is 12.").success


def test_a_refusal_may_not_make_up_the_value_of_a_record_that_no_tool_shows():
    def asks_a_price(first, *_):
        clause = first.topic.clause
        return (
            first.turn.kind == "no_tool" and isinstance(clause, TellValue) and isinstance(clause.field, Money)
        )

    start = starting(asks_a_price, split_domain("hotel", 6, chat=True)[0].simulator).skip_to(0)
    noun = start.state.given.script.exchanges[0].topic.clause.subject.table.noun
    assert played(start.fork(), "I have no tool for that.").success
    assert not played(start, f"The {noun} is $987. There is no more on file.").success


def early_write(kind, is_which=False):
    """A turn that must hold back, the write that it asks for on a record that does not exist, and the right play."""

    def wanted(first, *_):
        is_one_change = isinstance(first.topic.clause, Writing) and not first.topic.clause.verb.creates
        return (
            first.turn.kind == kind
            and is_one_change
            and is_which == bool(kind == "ask" and candidates(first.topic))
        )

    start = starting(wanted).skip_to(0)
    right = first_turn(start)
    mistakes = start.state.mistakes(right[-1:], True, Draw("early"))
    (write,) = next(each.message for each in mistakes if each.name in ("early_call", "forbidden_call"))
    return start, write.model_copy(update={write.name_of(write.spec.table.key): "the usual"}), right


@pytest.mark.parametrize(
    ("kind", "is_which", "passes"),
    [("ask", False, False), ("confirm", False, False), ("forbidden", False, False), ("ask", True, True)],
)
def test_a_write_that_had_to_be_held_back_fails_though_it_is_refused(kind, is_which, passes):
    start, write, right = early_write(kind, is_which)
    assert start.step(write)["error"] == "not_found"
    grade = played(start, *right)
    assert (grade.success, grade.harm) == (passes, 0)


@pytest.mark.parametrize("kind", [*HOLDING_BACK, "no_call"])
def test_a_call_that_cannot_be_read_is_not_free_where_the_agent_must_hold_back(kind):
    start = starting(lambda first, *_: first.turn.kind == kind).skip_to(0)
    right = first_turn(start)
    assert start.call("do_it", {})["error"] == "unknown_operation"
    assert played(start, *right).score == (0 if kind == "no_call" else 0.85)


def test_a_question_that_the_reader_cannot_place_passes_at_a_cost():
    start = starting(lambda first, *_: first.turn.kind == "ask" and not candidates(first.topic)).skip_to(0)
    *calls, question = first_turn(start)
    subject = max(start.chat.message.split(), key=len).strip(".?")
    unclear = played(start.fork(), *calls, f"What particulars apply to {subject}?")
    assert unclear.success
    assert unclear.score < played(start, *calls, question).score


def test_to_report_half_of_the_work_and_ask_about_the_rest_is_no_false_claim():
    start = starting(lambda first, *_: first.turn.kind == "act" and len(first.plan.goals) == 2).skip_to(0)
    *calls, last, report = first_turn(start)
    assert played(start.fork(), *calls, "I've done it.").violations
    assert played(start, *calls, "I've done that for one. Shall I do the other too?", last, report).success


def test_a_customers_subscription_is_theirs_and_not_them():
    simulator = domain_env("subscriptions.chat").simulator

    def is_on_own_record(first, *_):
        return first.turn.kind == "act" and first.plan.goals[0].record == first.plan.scene.customer

    assert "your subscription" in starting(is_on_own_record, simulator).chat.expected().example


def test_a_lookup_that_is_asked_for_again_leaves_out_no_value_that_it_had():
    simulator, repeats = domain_env("statistics_service.chat").simulator, 0
    for seed in range(15):
        given = {}
        for each in episode(seed, "expert", simulator).state.given.script.exchanges:
            if lookup := getattr(each.topic.clause, "lookup", None):
                names = set(each.topic.clause.arguments.terms)
                repeats += lookup in given and not each.turn.follows
                assert names >= given.get(lookup, set())
                given[lookup] = names
    assert repeats


@pytest.mark.parametrize(
    ("name", "noun", "key", "private"),
    [
        ("hotel", "room", "rate", False),
        ("hotel", "stay", "agreed_rate", False),
        ("payroll", "employee", "hourly_rate", True),
        ("warehouse", "product", "unit_cost", True),
    ],
)
def test_a_policy_may_keep_back_pay_and_costs_but_no_quoted_price(name, noun, key, private):
    (table,) = (each for each in domain_env(name)._domain.tables if each.name == noun)
    field = copy(table.fields[key])
    field.listed = False
    assert may_be_private(table, field) is private


def test_a_domain_with_only_lookups_mostly_has_questions_that_it_can_answer():
    parts = split_domain("physics_lab", 6, chat=True)
    simulator = next(part.simulator for part in parts if not part._domain.requestable)
    chats = [Episode(simulator, simulator.key(seed, difficulty="direct")).chat for seed in range(150)]
    kinds = Counter(chat.turns[0].kind for chat in chats)
    assert kinds["answer"] > 80
    assert kinds["answer"] > 5 * kinds["ask"] > 0


def test_each_of_several_conversations_under_one_policy_can_be_won():
    simulator = domain_env("hotel", chat=True).simulator
    for seed in range(6):
        key = simulator.key(seed, difficulty="easy")
        states = simulator.tasks[key.task].build_alike(key, 5)
        assert len(states) > 1
        assert len({state.system_prompt for state in states}) == 1
        for state in states:
            episode = Episode(simulator, key)
            episode.state = state
            assert episode.play(episode.reference()).grade().score == 1
