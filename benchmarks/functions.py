"""What a simulator of plain functions costs when its state is a shop's whole database."""

import json
import random
import time
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from benchmarks.measure import Row, seconds_per_call
from orgos_env import Problem, from_functions
from orgos_env.core import Episode

_ORDERS, _CUSTOMERS = 4200, 1000


class Line(BaseModel):
    sku: str
    name: str
    price: float
    options: dict[str, str]


class Order(BaseModel):
    order_id: str
    customer_id: str
    status: str
    note: str
    lines: list[Line]


class Shop(BaseModel):
    customers: dict[str, dict[str, str]]
    orders: dict[str, Order]


def _database() -> str:
    rng = random.Random(0)

    def line() -> Line:
        options = {name: f"{name}-{rng.randrange(20)}" for name in ("colour", "size", "material")}
        sku, name = str(rng.randrange(10**10)), f"Product {rng.randrange(500)}"
        return Line(sku=sku, name=name, price=rng.randrange(10**5) / 100, options=options)

    customers = {f"C{at}": {"name": f"Name {at}", "email": f"c{at}@example.com"} for at in range(_CUSTOMERS)}
    orders = [
        Order(order_id=f"O{at}", customer_id=f"C{at % _CUSTOMERS}", status="paid", note="", lines=lines)
        for at, lines in enumerate([line() for _ in range(rng.randint(2, 7))] for _ in range(_ORDERS))
    ]
    return Shop(customers=customers, orders={each.order_id: each for each in orders}).model_dump_json()


def _fields(thing: Any) -> Any:
    return thing if isinstance(thing, dict) else vars(thing)


def find_customer(shop: Any, email: str) -> list[str]:
    """Find a customer's id.

    Args:
        email: Their address.
    """
    return [key for key, each in _fields(shop)["customers"].items() if each["email"] == email]


def get_order(shop: Any, order_id: str) -> Any:
    """Read an order.

    Args:
        order_id: Its id.
    """
    return _fields(shop)["orders"][order_id]


def count_orders(shop: Any, status: str) -> int:
    """Count the orders.

    Args:
        status: Which.
    """
    return sum(_fields(each)["status"] == status for each in _fields(shop)["orders"].values())


def cancel_order(shop: Any, order_id: str, note: str) -> Any:
    """Cancel an order.

    Args:
        order_id: Its id.
        note: Why.
    """
    _fields(get_order(shop, order_id)).update(status="cancelled", note=note)
    return get_order(shop, order_id)


def _solve(tools: Any, order_id: str) -> None:
    tools.find_customer("c1@example.com")
    tools.count_orders("cancelled")
    tools.get_order(order_id)
    tools.cancel_order(order_id, "Ordered by mistake")


def _rows(form: str, load: Callable[[], object]) -> list[Row]:
    def build(rng: random.Random) -> Problem:
        order_id = f"O{rng.randrange(_ORDERS)}"
        return Problem(load(), f"Cancel order {order_id}. It was ordered by mistake.", order_id)

    def calling(name: str, **arguments: str) -> Callable[[int], object]:
        def call(_: int) -> object:
            twin = episode.fork()
            if "error" in (result := twin.call(name, arguments)):
                raise RuntimeError(result)
            return twin.grade()

        return call

    start = time.thread_time()
    tools: list[Any] = [find_customer, get_order, count_orders, cancel_order]
    simulator = from_functions("shop", tools, build, _solve).simulator
    defining = time.thread_time() - start
    episode = Episode(simulator, simulator.key(0))
    calls = {
        "read": calling("get_order", order_id="O7"),
        "write": calling("cancel_order", order_id="O7", note="Too late"),
        "search": calling("find_customer", email="c9@example.com"),
        "scan": calling("count_orders", status="paid"),
    }
    ms = {name: 1000 * each for name, each in seconds_per_call(calls, 5, 5).items()}
    reset = seconds_per_call({"reset": lambda seed: Episode(simulator, simulator.key(seed))}, 1, 3)["reset"]
    return [
        Row(f"`from_functions` on {form}", f"{defining:.1f} s", "under 10 s", defining < 10),
        Row(
            f"On that, with the score: a read, a write, a search of {_CUSTOMERS:,} customers, and one of every order",
            ", ".join(f"{ms[name]:.1f} ms" for name in calls),
            "each under 20 ms",
            max(ms[name] for name in calls) < 20,
        ),
        Row("On that: a reset", f"{1000 * reset:.0f} ms"),
    ]


def run() -> list[Row]:
    text = _database()
    size, models = f"{len(text) / 1e6:.1f} MB", Shop.model_validate_json(text)
    return [
        *_rows(f"{size} of JSON, which each `build` parses", lambda: json.loads(text)),
        *_rows("the same as pydantic models, which each `build` passes on", lambda: models),
    ]
