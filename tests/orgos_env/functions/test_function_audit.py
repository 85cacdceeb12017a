import runpy
from dataclasses import replace

import pytest
from pydantic import Field

from examples import shop
from orgos_env import Problem, from_functions
from orgos_env.audit import ProbeName, audit
from tests.support.businesses import bank, cinema, clinic, helpdesk
from tests.support.businesses.playing import shop_with


@pytest.fixture
def in_this_process(monkeypatch):
    """Starting another process is most of a short audit's cost."""
    monkeypatch.setattr("orgos_env.audit.runner.fingerprints_elsewhere", lambda *_: {})
    monkeypatch.setattr("orgos_env.audit.cell.Cell.compare", lambda *_: None)


def found(env_class, episodes=3, **options):
    return {each.row: each.problem for each in audit(env_class, episodes=episodes, **options).findings}


def orders(state, given):
    return [order for order in state["orders"].values() if order["customer"] == given["customer"]]


def target(state, given):
    return next(order for order in orders(state, given) if order["damaged"])


@pytest.mark.parametrize("env_class", [bank.BankEnv, cinema.CinemaEnv, helpdesk.HelpdeskEnv])
def test_a_sound_business_passes_the_strict_audit(env_class):
    report = audit(env_class, difficulties="medium", episodes=2, strict=True)
    assert report.passed, report


@pytest.mark.usefixtures("in_this_process")
def test_a_made_up_answer_is_tried():
    report = audit(bank.BankEnv, tasks="total", difficulties="medium", episodes=1)
    assert report.rows[ProbeName.CLAIM] == report.rows[ProbeName.TRUTH] == "pass"


def test_a_script_passes_the_strict_audit_with_classes_of_its_own():
    env_class = runpy.run_path(clinic.__file__, run_name="__main__")["ClinicEnv"]
    report = audit(env_class, difficulties="medium", episodes=2, strict=True)
    assert report.passed, report


def test_an_exact_goal_passes_though_it_is_a_lambda_in_a_function():
    env_class = shop_with(
        goals={"refunded": lambda state, given: target(state, given)["status"] == "refunded"}
    )
    report = audit(env_class, episodes=3, strict=True)
    assert report.passed, report


@pytest.mark.usefixtures("in_this_process")
class TestFaults:
    @pytest.mark.parametrize(
        "loose",
        [
            lambda state: "refunded" in str(state),
            lambda state, given: "refunded" in str(orders(state, given)),
        ],
    )
    def test_a_loose_goal(self, loose):
        assert {ProbeName.ARGUMENT, ProbeName.SWAP} <= found(shop_with(goals={"refunded": loose})).keys()

    def test_a_goal_that_always_holds(self):
        assert (
            "Every goal holds at the start"
            in found(shop_with(goals={"ok": lambda state: True}))[ProbeName.REFERENCE]
        )

    @pytest.mark.parametrize("looks_first", [False, True])
    def test_an_id_that_only_solve_is_given(self, looks_first):
        def build(rng):
            problem = shop.build(rng)
            return replace(problem, given=problem.given | target(problem.state, problem.given))

        def solve(tools, given):
            if looks_first:
                tools.find_orders(given["customer"])
            tools.refund(given["order_id"])

        assert found(shop_with(build=build, solve=solve)).keys() == {ProbeName.GROUNDING}
        assert not found(shop_with(build=build))

    def test_none_in_a_given_word_that_a_tool_lists(self):
        def build(rng):
            problem = helpdesk.build(rng)
            problem.state["tickets"]["T9"] = {"title": "Old", "status": "closed"}
            return replace(problem, given=problem.given | {"status": "closed"})

        def solve(tools, given):
            (ticket_id,) = tools.search(given["thing"])
            tools.delete(ticket_id)
            tools.search(given["status"])

        env_class = from_functions("desk", helpdesk.FUNCTIONS, build, solve, free=["log"])
        assert not found(env_class, 1, difficulties="easy")

    def test_a_number_that_solve_guesses_for_an_id(self):
        def build(rng):
            problem = clinic.build_allergies(rng)
            problem.state.pets[0].id = 77
            return problem

        def solve(tools, given):
            tools.add_allergies(77, given[2])

        env_class = from_functions("clinic", clinic.FUNCTIONS, build, solve, difficulties=["easy"])
        assert "sends 77 in add_allergies" in found(env_class)[ProbeName.GROUNDING]

    def test_a_graded_text_that_the_agent_cannot_know(self):
        free = ["log", "updated", "comment_id"]
        env_class = from_functions("desk", helpdesk.FUNCTIONS, helpdesk.build, helpdesk.solve, free=free)
        assert "All mended now." in found(env_class, 1, difficulties="easy")[ProbeName.GROUNDING]

    def test_a_new_id_that_is_graded(self):
        def solve(tools, given):
            for pet in tools.find_pets(given["owner"]):
                tools.book(pet.id, given["day"])

        env_class = from_functions("clinic", clinic.FUNCTIONS, clinic.build_visits, solve, free=["made_at"])
        assert "new record's id" in found(env_class, 1, difficulties="medium")[ProbeName.VARIATION]

    def test_none_in_a_request_that_states_the_id(self):
        def build(rng):
            problem = shop.build(rng)
            order_id = target(problem.state, problem.given)["order_id"]
            return Problem(problem.state, f"Refund {order_id}.", order_id)

        assert not found(shop_with(build=build, solve=lambda tools, given: tools.refund(given)), 16)

    @pytest.mark.parametrize(
        ("body", "problem"),
        [
            (lambda shop, order_id: shop["orders"][order_id]["stauts"], "KeyError('stauts')"),
            (lambda shop, key: [each["totl"] for at, each in shop["orders"].items() if at == key], "typo"),
            (lambda shop, order_id: shop[f"#{order_id}"], "look never succeeds"),
            (lambda shop, order_id: int(order_id), "look never succeeds"),
        ],
    )
    def test_a_tool_that_blames_the_agent_for_its_own_bug(self, body, problem):
        def look(shop, order_id: str):
            """Look at an order.

            Args:
                order_id: Its id.
            """
            return body(shop, order_id)

        assert problem in found(shop_with(look), 2)[ProbeName.TOOLS]

    def test_none_in_a_tool_that_is_only_hard_to_call(self):
        def hold(shop, which: str, reason: str):
            """Hold an order.

            Args:
                which: Its id.
                reason: Either fraud or stock.
            """
            shop["orders"][which]["held"] = {"fraud": 1, "stock": 2}[reason]

        def release(shop, order_id: str, pin: str = Field(examples=["4711"])):
            """Release a held order.

            Args:
                order_id: Its id.
                pin: The manager's.
            """
            if pin != "4711":
                raise ValueError("Wrong pin.")
            del shop["orders"][order_id]["held"]

        assert ProbeName.TOOLS not in found(shop_with(hold, release), 2)

    def test_one_problem_for_every_seed(self):
        def build(rng):
            state = {"orders": {"1": {"order_id": "1", "customer": "Ada", "damaged": True}}}
            return Problem(state, "Refund Ada's order.", {"customer": "Ada"})

        assert ProbeName.REPLAY in found(shop_with(build=build), 16)

    @pytest.mark.parametrize("is_split", [False, True])
    def test_a_warning_of_requests_that_train_and_test_both_hold(self, is_split):
        def build(rng, split):
            orders = {f"O-{at}": {"status": "paid"} for at in range(4)}
            order_id = rng.choice(list(orders)[2 * (is_split and split == "test") :][:2])
            return Problem({"orders": orders}, f"Refund {order_id}.", order_id)

        report = audit(shop_with(build=build, solve=lambda tools, given: tools.refund(given)), episodes=3)
        assert ("3 of 3 requests of `test` are in the first 15 of `train`" in report.headline()) != is_split
        assert len(report.warnings) == (not is_split)
