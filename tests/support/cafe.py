"""A simulator from functions, with decimals in its arguments and two tools that can do the same thing."""

from typing import Literal

from orgos_env import Problem, from_functions


def get_order(cafe, order_id: str) -> dict:
    """Read an order.

    Args:
        order_id: Its id.
    """
    return cafe[order_id]


def cancel(cafe, order_id: str) -> dict:
    """Cancel an order.

    Args:
        order_id: Its id.
    """
    return set_status(cafe, order_id, "cancelled")


def set_status(cafe, order_id: str, status: Literal["open", "served", "cancelled"]) -> dict:
    """Set an order's status.

    Args:
        order_id: Its id.
        status: The new one.
    """
    cafe[order_id]["status"] = status
    return {"status": status}


def tip(cafe, order_id: str, amount: float) -> dict:
    """Put a tip on an order.

    Args:
        order_id: Its id.
        amount: In dollars.
    """
    cafe[order_id]["tip"] = amount
    return {"tipped": order_id}


def _orders(rng):
    ids = [f"O-{number}" for number in rng.sample(range(100, 1000), 3)]
    cafe = {each: {"status": "open", "tip": 0.0, "next": rng.choice(ids[1:])} for each in ids}
    return cafe, ids


def build_tips(rng):
    cafe, ids = _orders(rng)
    tips = {each: rng.choice([0.35, 1.25, 2.0, 12.1, 0.5, 3.75]) for each in ids[:2]}
    return Problem(cafe, f"Add these tips: {tips}.", given=tips)


def solve_tips(tools, given):
    for order_id, amount in given.items():
        tools.tip(order_id=order_id, amount=amount)


def build_cancel(rng):
    cafe, ids = _orders(rng)
    return Problem(cafe, f"Cancel the order after {ids[0]}.", given={"first": ids[0]})


def solve_cancel(tools, given):
    tools.cancel(order_id=tools.get_order(order_id=given["first"])["next"])


CafeEnv = from_functions(
    "cafe",
    [get_order, cancel, set_status, tip],
    {"tips": (build_tips, solve_tips), "cancel": (build_cancel, solve_cancel)},
)
CAFE = "tests.support.cafe:CafeEnv"
