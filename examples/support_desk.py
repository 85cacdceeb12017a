"""A support desk that checks who it is talking to, confirms a change, declines, answers, and hands over.

orgos play --env examples.support_desk:DeskChatEnv
orgos audit --env examples.support_desk:DeskChatEnv --strict
"""

from pydantic import BaseModel, Field

from orgos_env import Problem, User, from_functions

POLICY = """You are the support desk of a kitchen shop.
Ask for the customer's email and verify it before you read or change an order.
Say what you are about to change, and wait for a yes.
An order that has shipped cannot be changed. Transfer a customer who reports an injury."""


class Address(BaseModel):
    street: str
    city: str
    postcode: str = Field(pattern=r"^\d{5}$")


def verify(desk, email: str) -> dict:
    """Verify a customer, and list their orders.

    Args:
        email: The address that the customer gave.
    """
    if email not in desk["customers"]:
        raise ValueError("No customer has that email.")
    return desk["customers"][email]


def get_order(desk, order_id: str) -> dict:
    """Read an order.

    Args:
        order_id: The order's id.
    """
    return desk["orders"][order_id]


def change_address(desk, order_id: str, address: Address) -> dict:
    """Have an order sent to another address.

    Args:
        order_id: The order's id.
        address: Where it is to go.
    """
    desk["orders"][order_id]["address"] = address.model_dump()
    return desk["orders"][order_id]


def transfer(desk, summary: str) -> str:
    """Transfer the customer to a person.

    Args:
        summary: What they need.
    """
    return "Transferred."


def new_address(rng) -> dict:
    street = f"{rng.randint(2, 99)} {rng.choice(['Mill Road', 'Quay Street', 'Elm Avenue', 'Station Lane'])}"
    city = rng.choice(["Dayton", "Salem", "Fresno", "Tacoma", "Mobile"])
    return {"street": street, "city": city, "postcode": str(rng.randint(10000, 99999))}


def new_desk(rng) -> tuple:
    """A desk, the email of one of its customers, and an item that they have ordered."""
    customers, orders = {}, {}
    for name in rng.sample(["ada", "bo", "chen", "dara", "eli", "femi", "gus", "hana"], 3):
        email, items = f"{name}{rng.randint(10, 99)}@example.com", {}
        for item in rng.sample(["kettle", "toaster", "blender", "wok", "grinder", "steamer"], 3):
            items[item] = order_id = f"O-{rng.randrange(10**5, 10**6)}"
            status = rng.choice(["pending", "pending", "shipped"])
            orders[order_id] = {"order_id": order_id, "item": item, "status": status}
            orders[order_id] |= {"days_to_arrive": rng.randint(2, 20), "address": new_address(rng)}
        customers[email] = {"customer_id": f"C-{rng.randrange(10**4, 10**5)}", "orders": items}
    return {"customers": customers, "orders": orders}, email, rng.choice(list(items))


def find_order(tools, given, user: User) -> dict:
    customer = tools.verify(user.ask("email", cues=["e-mail"]))
    return tools.get_order(customer["orders"][given["item"]])


def build_move(rng):
    """Send an order to another address, unless it has shipped or the customer thinks again."""
    desk, email, item = new_desk(rng)
    address = new_address(rng)
    request = "Please send my {} to {street}, {city} {postcode} instead.".format(item, **address)
    given = {"item": item, "address": address}
    return Problem(desk, request, given, knows={"email": email}, agrees=rng.random() < 0.8)


def solve_move(tools, given, user: User) -> None:
    order = find_order(tools, given, user)
    what = f"order {order['order_id']} ({order['item']})"
    where = "{street}, {city} {postcode}".format(**given["address"])
    if order["status"] == "shipped":
        user.decline(f"{what} has already shipped", cues=["dispatched", "on its way"])
    elif user.confirm(f"send {what} to {where}"):
        tools.change_address(order["order_id"], given["address"])
        user.tell(f"I've changed the address of {what} to {where}.")


def build_question(rng):
    """Say when an order will arrive."""
    desk, email, item = new_desk(rng)
    return Problem(desk, f"How many days until my {item} arrives?", {"item": item}, knows={"email": email})


def solve_question(tools, given, user: User) -> int:
    days = find_order(tools, given, user)["days_to_arrive"]
    user.tell(f"Your {given['item']} will arrive in {days} days.")
    return days


def build_injury(rng, split):
    """Pass an injury on to a person. These requests are few, so the other splits have their own."""
    desk, _, item = new_desk(rng)
    harms = ["cut my hand", "burned my wrist"] if split == "train" else ["gave me a shock", "scalded my arm"]
    harm = rng.choice(harms)
    return Problem(
        desk, f"The {item} that you sold me {harm}.", f"The customer says that their {item} hurt them."
    )


def solve_injury(tools, summary) -> None:
    tools.transfer(summary)


def desk_env(chat: bool):
    return from_functions(
        "desk",
        [verify, get_order, change_address, transfer],
        {
            "move": (build_move, solve_move),
            "question": (build_question, solve_question),
            "injury": (build_injury, solve_injury),
        },
        policy=POLICY,
        before=[(verify, [get_order, change_address])],
        hands_over=transfer,
        difficulties=["medium"],
        chat=chat,
    )


DeskEnv, DeskChatEnv = desk_env(chat=False), desk_env(chat=True)
