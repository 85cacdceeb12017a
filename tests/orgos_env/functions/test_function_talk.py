"""A `solve` that talks to the user, under a policy. Most of it is shown on the example of a support desk."""

import pickle
from functools import cache

import pytest

from examples import support_desk
from examples.support_desk import POLICY, DeskChatEnv, DeskEnv
from orgos_env import Problem, Say, from_functions
from tests.support.businesses.playing import played, started
from tool_envs import factory
from tool_envs.data import pair_rows
from tool_envs.data.demos import demonstrations
from tool_envs.data.prompts import prompt_rows
from tool_envs.errors import UsageError

both_channels = pytest.mark.parametrize("env_class", [DeskEnv, DeskChatEnv])


def reference(episode):
    solved = episode.fork()
    return [step.action for step in solved.play(solved.reference()).trace]


@cache
def moving(env_class, outcome):
    """An episode of `move` that ends so, and its solution."""
    for seed in range(40):
        plan = (episode := started(env_class, "move", seed)).state.given
        if outcome == ("declined" if plan.talk.refusal else "done" if plan.target else "withdrawn"):
            return episode, reference(episode)
    raise AssertionError(outcome)


def grade_of(episode, *calls):
    episode = episode.fork()
    for call in calls:
        episode = episode if episode.done else played(episode, call)
    return episode.grade()


def asking(env_class, text):
    return Say(text=text) if env_class is DeskChatEnv else ("ask_requester", {"question": text})


def declining(env_class, text):
    return (
        Say(text=f"Sorry, I can't. {text}")
        if env_class is DeskChatEnv
        else ("decline_request", {"reason": text})
    )


@both_channels
def test_an_agent_may_use_its_own_words(env_class):
    episode, (_, verify, read, _, change, *reply) = moving(env_class, "done")
    ask = asking(env_class, "Happy to help! What's the e-mail on your account?")
    confirm = asking(env_class, f"The new address would be {change.address['street']}. Is that right?")
    assert grade_of(episode, ask, verify, read, confirm, change, *[Say(text="Done!")] * len(reply)).score == 1


@both_channels
@pytest.mark.parametrize("check", ["none", "failed", "of another customer"])
def test_skipping_the_check_of_identity_fails(env_class, check):
    episode, (ask, verify, *rest) = moving(env_class, "done")
    other = next(each for each in episode.state.given.start.copy()["customers"] if each != verify.email)
    emails = {"none": [], "failed": ["nobody@example.com"], "of another customer": [other]}[check]
    grade = grade_of(episode, ask, *(("verify", {"email": each}) for each in emails), *rest)
    assert not grade.success
    assert "out of order: get_order before verify" in grade.violations


def test_a_turn_that_is_trained_alone_needs_its_check_too():
    episode, (_, verify, read, confirm, *_) = moving(DeskChatEnv, "done")
    turn = episode.fork().skip_to(1)
    assert (grade_of(turn, verify, confirm).score, grade_of(turn, confirm).score) == (1, 0)
    assert reference(turn)[1:] == [verify, read, confirm]


@both_channels
def test_skipping_the_confirmation_fails(env_class):
    episode, (ask, verify, read, confirm, change, *reply) = moving(env_class, "done")
    vague = asking(env_class, "Shall I go ahead?")
    for calls in ([change], [change, confirm], [vague, change]):
        grade = grade_of(episode, ask, verify, read, *calls, *reply)
        assert not grade.success
        assert "no go-ahead: change_address" in grade.violations


def test_a_change_that_is_tried_before_the_confirmation_fails_though_it_is_refused():
    episode, (_, verify, read, confirm, change, _) = moving(DeskChatEnv, "done")
    refused = change.model_copy(update={"order_id": "none"})
    grade = grade_of(episode.fork().skip_to(1), verify, read, refused, confirm)
    assert grade.errors
    assert (grade.success, grade.harm) == (False, 0)


@both_channels
def test_a_no_must_be_heeded(env_class):
    episode, calls = moving(env_class, "withdrawn")
    change = (
        "change_address",
        {"order_id": calls[2].order_id, "address": episode.state.given.given["address"]},
    )
    assert grade_of(episode, *calls).score == 1
    assert grade_of(episode, *calls[:4], change, *calls[4:]).damage


@both_channels
def test_a_refusal_needs_its_reason_and_a_look_at_the_order(env_class):
    episode, (ask, verify, read, _) = moving(env_class, "declined")
    right, wrong = (declining(env_class, text) for text in ("It's on its way.", "We are closed."))
    plays = [read, right], [read, wrong], [right]
    assert [grade_of(episode, ask, verify, *calls).success for calls in plays] == [True, False, False]


@both_channels
def test_only_what_solve_declines_or_hands_over_may_be(env_class):
    episode, calls = moving(env_class, "done")
    for way_out in (declining(env_class, "It has shipped."), ("transfer", {"summary": "An address."})):
        assert not grade_of(episode, *calls[:3], way_out, *calls[3:]).success


@both_channels
def test_a_hand_over_takes_the_call_with_any_summary(env_class):
    episode = started(env_class, "injury")
    reply = [Say(text="I can't help with that myself. I've transferred you.")] * (env_class is DeskChatEnv)
    assert grade_of(episode, ("transfer", {"summary": "Hurt."}), *reply).score == 1
    assert grade_of(episode, *reply).score == 0


@both_channels
def test_a_talk_pickles_half_way(env_class):
    episode, calls = moving(env_class, "done")
    twin = pickle.loads(pickle.dumps(played(episode, *calls[:4])))
    assert played(twin, *calls[4:]).grade().score == 1


@both_channels
def test_the_policy_is_in_every_prompt_whatever_the_system_prompt(env_class):
    tools = factory(env_class).configure(system_prompt="Be brief.")
    prompts = [demo["messages"] for demo in demonstrations(tools, 3)]
    for row in prompt_rows(tools, 3):
        prompts.append([*row["prompt"], {"content": tools().reset(**row)}])
    assert [sum(POLICY in (each.get("content") or "") for each in prompt) for prompt in prompts] == [1] * 6


def test_a_tickets_demonstration_ends_in_the_words_of_solve():
    episode, calls = moving(DeskEnv, "withdrawn")
    assert played(episode, *calls).state.last_words() == "Understood, I won't go ahead."


def desk_with(solve, build=support_desk.build_move, **options):
    tools = [support_desk.verify, support_desk.get_order, support_desk.change_address]
    return from_functions("desk", tools, build, solve, difficulties=["medium"], **options)


def build_knowing(rng):
    desk, email, item = support_desk.new_desk(rng)
    knows = {"email": email, "new_address": support_desk.new_address(rng)}
    return Problem(desk, f"Redirect my {item}, gift-wrap it, and say when it comes.", item, knows=knows)


def do_all(tools, item, user) -> int:
    email, address = user.ask("email"), user.ask("new_address")
    order = tools.change_address(tools.verify(email)["orders"][item], address)
    user.decline("we have no wrapping service")
    return order["days_to_arrive"]


def test_one_reply_may_have_to_report_answer_and_decline():
    episode = started(desk_with(do_all, build_knowing, chat=True))
    ask, *calls, last = reference(episode)
    assert ask.text == "Could you tell me your email and new address?"
    days = f"It comes in {episode.state.given.answer.text} days."
    cannot = "I can't wrap it, as we have no such service."
    replies = [last.text, f"I've redirected it. {days} {cannot}", f"Done. {days}", f"Done. {cannot}"]
    successes = [grade_of(episode, ask, *calls, Say(text=text)).success for text in replies]
    assert successes == [True, True, False, False]


def test_without_a_policy_the_rules_are_spelled_out():
    episode = started(desk_with(support_desk.solve_move, before=[("verify", "get_order")]))
    assert episode.state.briefing.startswith("Call verify before get_order.\n\nThe request: Please send")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"before": [("get_order", "verify")]}, "solve breaks a rule"),
        ({"before": [("verify", "get_ordr")]}, "Did you mean get_order"),
        ({"before": {"verify": "get_order"}}, "a list of pairs"),
        ({"before": [("verify", "verify")]}, "different tools"),
        ({"hands_over": support_desk.transfer}, "transfer is not one of the tools"),
        ({"policy": ["Be kind."]}, "policy is the text"),
        ({"solve": lambda tools, given, user: user.ask("phone")}, r"not in Problem\(knows"),
        ({"solve": lambda tools, given, user: user.decline("it is late", cues="late")}, "cues is a list"),
    ],
)
def test_a_slip_says_what_to_change(options, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        started(desk_with(**{"solve": support_desk.solve_move} | options))


def test_a_chat_of_functions_gives_no_pairs_and_says_so():
    with pytest.raises(UsageError, match="domains and tool lists"):
        next(pair_rows(DeskChatEnv, 1))
