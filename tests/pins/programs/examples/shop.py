"""Your own functions as a simulator: orgos audit --env examples.shop:ShopEnv --strict"""

import tool_envs
from orgos_env import Problem, from_functions


def find_orders(shop, customer: str) -> list[dict]:
    """List a customer's orders.

    Args:
        customer: The customer's name.
    """
    return [order for order in shop["orders"].values() if order["customer"] == customer]


def refund(shop, order_id: str) -> dict:
    """Refund an order in full.

    Args:
        order_id: The order's id.
    """
    if order_id not in shop["orders"]:
        raise ValueError("No such order.")
    shop["orders"][order_id]["status"] = "refunded"
    return shop["orders"][order_id]


def build(rng):
    customers, orders = rng.sample(["Ada", "Bo", "Chen", "Dara", "Eli", "Femi"], 3), {}
    for customer in customers:
        for damaged in rng.sample([True, False, False, False], 4):
            order = {"order_id": f"O-{rng.randrange(10**8)}", "customer": customer, "damaged": damaged}
            orders[order["order_id"]] = order | {"status": "paid"}
    customer = rng.choice(customers)
    return Problem({"orders": orders}, f"Refund {customer}'s damaged order.", given={"customer": customer})


def solve(tools, given):
    for order in tools.find_orders(customer=given["customer"]):
        if order["damaged"]:
            tools.refund(order_id=order["order_id"])


ShopEnv = from_functions("shop", [find_orders, refund], build, solve)
ShopTools = tool_envs.factory(ShopEnv)
