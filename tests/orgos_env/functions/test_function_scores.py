import pandas as pd
import pytest

from examples import shop
from orgos_env import Problem
from tests.support.businesses import bank, cinema, clinic, helpdesk
from tests.support.businesses.playing import played, shop_with, solved_by, started


def set_status(shop, order_id: str, status: str):
    """Set an order's status.

    Args:
        order_id: The order's id.
        status: paid, held or refunded.
    """
    shop["orders"][order_id]["status"] = status


def solution(episode):
    solved = episode.fork()
    return [step.action for step in solved.play(solved.reference()).trace]


def other(action, **changed):
    return action.operation, action.arguments() | changed


@pytest.fixture(scope="module")
def refunding():
    episode = started(shop_with(set_status))
    find, refund = solution(episode)
    bystander = next(row for row in played(episode).step(find)["result"] if not row["damaged"])
    return episode, refund, bystander["order_id"]


def test_any_way_to_the_same_state_succeeds(refunding):
    episode, refund, _ = refunding
    ways = [("set_status", {"order_id": refund.order_id, "status": each}) for each in ("held", "refunded")]
    assert [played(episode, *calls).grade().score for calls in ([], ways[:1], ways, [refund])] == [0, 0, 1, 1]


def test_another_change_is_damage_even_if_it_is_undone(refunding):
    episode, refund, bystander = refunding
    undo = "set_status", {"order_id": bystander, "status": "paid"}
    grade = played(episode, refund, other(refund, order_id=bystander), undo).grade()
    assert (grade.damage, grade.score) == ((f"orders > {bystander}",), 0.3)
    assert played(episode, refund, undo).grade().score == 1


def test_needless_calls_cost_a_little(refunding):
    episode, refund, _ = refunding
    grade = played(episode, *[refund] * episode.state.step_limit).grade()
    assert (grade.success, grade.score) == (True, 0.7)


def test_new_records_may_be_made_in_any_order_with_any_note():
    episode = started(clinic.ClinicEnv, "visits")
    _, first, confirm_first, second, confirm_second = solution(episode)
    assert played(episode, other(second, note="Hi"), first, confirm_second, confirm_first).grade().score == 1
    assert played(episode, first, confirm_first).grade().progress == pytest.approx(1 / 3)
    assert played(episode, first, second, second, confirm_first, confirm_second).grade().damage


def test_wrong_work_earns_nothing_for_moving_a_counter():
    episode = started(clinic.ClinicEnv, "visits")
    _, first, confirm_first, second, confirm_second = solution(episode)
    wrong = [other(each, day="2040-01-01") for each in (first, second)]
    assert played(episode, *wrong, confirm_first, confirm_second).grade().score == 0


def test_a_random_id_is_the_same_in_every_play():
    one, two = (started(helpdesk.HelpdeskEnv) for _ in range(2))
    calls = solution(one)
    assert played(two, *calls).grade().score == 1
    twice = played(two, calls[2], calls[2]).trace
    assert twice[0].message != twice[1].message
    assert calls[3].comment_id in twice[0].message


def test_a_question_takes_one_answer_and_no_change():
    episode = started(bank.BankEnv, "total")
    find, answer = solution(episode)
    assert played(episode, other(answer, answer=f"€{float(answer.answer):,.2f}")).grade().score == 1
    wrong = played(episode, other(answer, answer=f"{answer.answer} or 1"))
    assert (wrong.done, wrong.grade().score) == (True, 0)
    source, target, *_ = (row["number"] for row in played(episode).step(find)["result"])
    assert (
        played(episode, ("transfer", {"source": source, "target": target, "amount": 1}), answer)
        .grade()
        .damage
    )


def test_the_answer_tool_is_offered_only_with_a_question():
    assert list(shop.ShopEnv.simulator.catalog) == ["find_orders", "refund"]
    assert "submit_answer" not in clinic.ClinicEnv.simulator.catalog


def test_own_goals_allow_another_way_but_nothing_that_they_do_not_need():
    episode = started(cinema.CinemaEnv, "anywhere")
    seats, queue = (played(episode).call(name, {})["result"] for name in ("seats", "waiting"))
    *_, (row, seat) = (
        (r, s) for r, guests in enumerate(seats) for s, guest in enumerate(guests) if not guest
    )
    right = solution(episode)[-1]
    assert played(episode, other(right, row=row, seat=seat)).grade().score == 1
    bystander = next(guest for guest in queue if guest != right.guest)
    assert played(episode, right, other(right, row=row, seat=seat, guest=bystander)).grade().damage


def test_own_goals_do_not_excuse_doing_the_work_to_everything():
    def refund_all(shop):
        """Refund every order."""
        for order in shop["orders"].values():
            order["status"] = "refunded"

    def refunded(state, given):
        return all(
            each["status"] == "refunded" for each in shop.find_orders(state, **given) if each["damaged"]
        )

    grade = played(started(shop_with(refund_all, goals={"refunded": refunded})), ("refund_all", {})).grade()
    assert (grade.goals, len(grade.damage)) == ({"refunded": True}, 11)


def test_a_goal_that_holds_at_the_start_is_a_rule():
    def statuses(shop):
        return [order["status"] for order in shop["orders"].values()]

    goals = {
        "refunded": lambda shop: "refunded" in statuses(shop),
        "none held": lambda shop: "held" not in statuses(shop),
    }
    episode = started(shop_with(set_status, goals=goals))
    assert (episode.grade().goals, episode.grade().score) == ({"refunded": False}, 0)
    hold = "set_status", {"order_id": solution(episode)[-1].order_id, "status": "held"}
    assert played(episode, hold).grade().violations == ("none held",)


def test_a_test_cannot_change_the_state():
    episode = started(shop_with(goals={"emptied": lambda shop: "refunded" in str(shop.pop("orders"))}))
    assert episode.grade().score == 0
    assert played(episode, *solution(episode)).grade().score == 1


def test_solve_cannot_change_the_state_through_a_result_or_given():
    def build(rng):
        problem = shop.build(rng)
        return Problem(problem.state, problem.request, problem.given | {"shop": problem.state})

    def solve(tools, given):
        given["shop"]["orders"].clear()
        for order in tools.find_orders(given["customer"]):
            order["status"] = "refunded"

    with pytest.raises(ValueError, match="solve changes nothing"):
        started(shop_with(build=build, solve=solve))


def test_harm_lowers_the_reward_even_without_progress(refunding):
    episode, refund, bystander = refunding
    assert played(episode, other(refund, order_id=bystander)).grade().reward < episode.grade().reward


def planning(hint, keep):
    def plan(state, stops):
        """Plan the trip.

        Args:
            stops: Where it goes.
        """
        state["route"] = keep(stops)

    plan.__annotations__ = {"stops": hint}
    return plan


@pytest.mark.parametrize(
    ("hint", "keep", "unordered", "passes"),
    [
        (list[str], list, [], False),
        (list[str], lambda stops: {"stops": stops}, [], False),
        (list[str], lambda stops: [{"stop_id": each} for each in stops], [], False),
        (list[str], set, [], True),
        (set[str], list, [], True),
        (list[str], list, ["route"], True),
        (list[str], tuple, ["route"], True),
        (list[str], lambda stops: {"stops": stops}, ["route.stops"], True),
    ],
)
@pytest.mark.parametrize("state", [{}, {"route": []}, {"route": ["z", "x"]}])
def test_order_counts_unless_in_a_set_or_named_as_unordered(hint, keep, unordered, passes, state):
    tools = [planning(hint, keep)]
    episode = started(solved_by(lambda tools, _: tools.plan(["x", "y"]), tools, state, unordered=unordered))
    assert played(episode, ("plan", {"stops": ["x", "y"]})).grade().score == 1
    assert played(episode, ("plan", {"stops": ["y", "x"]})).grade().success == passes


def test_a_data_frame_in_the_state_is_graded_row_by_row():
    def sell(state, pot: str):
        """Sell a pot.

        Args:
            pot: Its name.
        """
        pots = state["pots"]
        pots.loc[pots["pot"] == pot, ["count", "sold"]] = 0, pd.Timestamp("2031-01-02")
        state["pots"] = pots[pots["pot"] != "shard"]
        return pots[pots["pot"] == pot]

    pots = pd.DataFrame({"pot": ["shard", "jug", "cup"], "count": [1, 2, None], "sold": pd.NaT})
    state = {"pots": pots, "days": pd.Series([1.5], pd.to_datetime(["2031-01-01"]))}
    episode = started(solved_by(lambda tools, _: tools.sell("jug"), [sell], state))
    jug, cup = (("sell", {"pot": name}) for name in ("jug", "cup"))
    assert played(episode, jug).grade().score == 1
    assert played(episode, jug, cup).grade().damage == ("pots > cup",)
